"""Other people's data, through `import` and `build`, against the results that they got.

All of it goes into one study, in which each source is a set of quantities.
"""

import shutil

import numpy as np
import pytest

from tests.support import (
    KEYS,
    build_marts,
    cli,
    query,
    read_csv,
    shared,
    value,
    write_csv,
    write_lines,
)
from udfs.mixture import mixture_quantiles

MARTS = "answers calibration calibration_scores panel_quantities expert_weights paper_flat_tax paper_study recalibration runs study"


def reference(name):
    return read_csv(shared(f"reference-data/{name}"))


def answers():
    """Yield each answer's set, model, question, true value and five quantiles."""
    for row in reference("cooke/assessments.csv"):
        yield (
            row["study"].lower(),
            row["expert"],
            row["item"],
            row["realization"],
            [row[key] for key in KEYS],
        )
    for row in reference("openestimate/runs.csv"):
        yield (
            row["domain"],
            row["model"],
            row["question_id"],
            row["true_value"],
            [row[key] for key in KEYS],
        )
    for row in reference("wis/forecasts.csv"):
        quantiles = [row[f"q0_{level}"] for level in ("050", "250", "500", "750", "950")]
        yield "wis", row["model"], row["forecast_id"], row["observed"], quantiles


@pytest.fixture(scope="module")
def outside(once):
    rows, quantities = [], {}
    for source, model, question, truth, quantiles in answers():
        key = f"{source}.{question}"
        rows.append(
            {"model_id": f"{source}.{model}", "quantity_id": key}
            | dict(zip(KEYS, quantiles, strict=True))
        )
        quantities[key] = {
            "quantity_id": key,
            "name": key,
            "definition": "none",
            "sets": source,
            "true_value": truth,
        }

    def make(folder):
        write_lines(folder / "study.toml", "paper_tables = true")
        write_csv(folder / "quantities.csv", list(quantities.values()))
        (folder / "models.csv").write_text("model_id,litellm_model\n")
        (folder / "sets.csv").write_text("set_id,role\narkansas,headline\nwis,appendix\n")
        cli("import", write_csv(folder / "answers.csv", rows), "--register", "--study", folder)
        hub = shutil.copytree(shared("reference-data/hub"), folder / "hub")
        (hub / "target-data").chmod(0o755)
        shutil.copy(shared("reference-data/options/oracle-output.csv"), hub / "target-data")
        cli("import", hub, "--register", "--study", folder)
        forecasts = shared("reference-data/wis/forecasts.csv")
        names = ("model_id=model", "quantity_id=forecast_id", "true_value=observed")
        cli(
            "import",
            forecasts,
            *(f"--column={name}" for name in names),
            "--register",
            "--study",
            folder,
        )
        units = shared("reference-data/microdata/cps_tax_units_2024.csv.gz")
        cli("import", "--microdata", units, "--study", folder)
        return build_marts(folder, MARTS.split())

    return once("outside", make)


def close_to(row, *columns):
    return pytest.approx([float(row[column]) for column in columns], rel=1e-7, abs=1e-12)


def test_cookes_scores_and_weights(outside):
    ours = {
        row[0]: row[1:]
        for row in query(
            outside,
            "select model_id, calibration_score, information_score, global_weight from expert_weights",
        )
    }
    expected = reference("cooke/expected_experts.csv")
    assert len(expected) == 23
    for row in expected:
        assert ours[f"{row['study'].lower()}.{row['expert']}"] == close_to(
            row, "calibration", "information", "weight_global"
        )


def test_the_weighted_interval_score(outside):
    ours = {
        row[0]: row[1:]
        for row in query(
            outside,
            "select quantity_id, wis, is_covered_50::int, is_covered_90::int from calibration_scores where is_pooled",
        )
    }
    expected = reference("wis/expected_per_forecast.csv")
    assert len(expected) == 887
    for row in expected:
        assert ours[f"wis.{row['forecast_id']}"] == close_to(
            row, "wis_5", "coverage_50", "coverage_90"
        )


def test_the_weighted_interval_score_at_23_levels(outside):
    ours = dict(
        query(
            outside,
            "select quantity_id, wis from calibration_scores where is_pooled and len(levels) = 23",
        )
    )
    expected = reference("wis/expected_per_forecast.csv")
    assert len(expected) == 887
    for row in expected:
        assert [ours[row["forecast_id"]]] == close_to(row, "wis_23")


def test_a_hub_gives_its_published_errors_and_coverage(outside):
    scores = """
        select model_id, location, avg(absolute_error), avg(is_covered_90::int)
        from calibration_scores join panel_quantities using (quantity_id)
        where is_pooled and location is not null group by all
    """
    ours = {row[:2]: row[2:] for row in query(outside, scores)}
    expected = reference("hub/expected/published_scores.csv")
    assert len(ours) == len(expected) == 6
    for row in expected:
        assert ours[row["model_id"], row["location"]] == close_to(
            row, "ae_median", "interval_coverage_90"
        )


def test_a_hubs_ordered_options_give_their_ranked_probability_scores(outside):
    scores = """
        select model_id, location, horizon, avg(brier)
        from answers where brier is not null group by all
    """
    ours = {row[:3]: row[3:] for row in query(outside, scores)}
    expected = reference("options/expected_scores.csv")
    assert len(ours) == len(expected) == 24
    for row in expected:
        assert ours[row["model_id"], row["location"], row["horizon"]] == close_to(row, "rps")


def test_openestimates_single_runs(outside):
    """The published figures include the runs that we leave out as slips."""
    scores = """
        select model_id, count(*), avg(is_covered_50::int), avg(is_covered_90::int), avg(wis)
        from calibration_scores where not is_pooled group by model_id
    """
    ours = {row[0]: row[1:] for row in query(outside, scores)}
    slipped = dict(
        query(
            outside,
            "select model_id, count(*) from runs where unusable_reason = 'unit_slip' group by all",
        )
    )
    expected = {
        f"{row['domain']}.{row['model']}": row
        for row in reference("openestimate/expected_by_model.csv")
    }
    assert len(expected.keys() & ours.keys() - slipped.keys()) >= 5
    for key in expected.keys() & ours.keys() - slipped.keys():
        assert ours[key] == close_to(expected[key], "n", "coverage_50", "coverage_90", "wis")
    assert value(outside, "select count(*) from runs where not is_usable") == 1 + sum(
        slipped.values()
    )


def test_recalibration_uses_only_other_questions(outside):
    model = "nhanes.gpt-4o"
    cells = query(
        outside,
        """
        select list(knots), any_value(pit), any_value(true_value)
        from runs join calibration_scores using (arm, model_id, quantity_id)
        where model_id = ? and is_pooled and is_usable group by quantity_id order by quantity_id
    """,
        model,
    )
    pits, folds, covered = np.array([cell[1] for cell in cells]), np.arange(len(cells)) % 10, []
    for (knots, _, truth), fold in zip(cells, folds, strict=True):
        low, high = mixture_quantiles(
            np.array(knots),
            np.quantile(pits[folds != fold], [0.25, 0.75], method="weibull"),
            np.array([1, 4, 5, 5, 4, 1]) / 20,
        )
        covered.append(low <= truth <= high)
    ours = value(
        outside, "select recalibrated_coverage_50 from recalibration where model_id = ?", model
    )
    assert ours == pytest.approx(np.mean(covered))


def test_microdata_give_the_pareto_tail_and_the_flat_tax(outside):
    [top] = [
        row for row in reference("microdata/expected_pareto.csv") if row["percentile"] == "0.99"
    ]
    assert query(outside, "select threshold_usd, tail_mean_usd, pareto_a from paper_study")[
        0
    ] == close_to(top, "threshold", "tail_mean", "pareto_a")
    ours = query(outside, "from paper_flat_tax order by flat_rate")
    for row, theirs in zip(ours, reference("microdata/expected_flat_tax.csv"), strict=True):
        assert row == close_to(theirs, "rate", "demogrant", "p10", "p50", "p90", "gini")
    [entry] = [
        row for row in read_csv(outside / "exports/index.csv") if row["mart"] == "paper_flat_tax"
    ]
    assert "cps_tax_units_2024.csv.gz" in entry["note"]
