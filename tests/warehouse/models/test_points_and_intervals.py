"""A point is a run with one level, and an interval a run with two. Each works where it has a meaning."""

import numpy as np
import pyarrow.parquet as pq
import pytest

import beliefs
from tests.support import (
    cli,
    page_text,
    query,
    read_csv,
    rows_of,
    value,
    write_csv,
    write_lines,
)

RNG = np.random.default_rng(0)
MISSES = {name: RNG.normal(size=12) for name in ("pointer", "stater", "rival")}
SHAPE = {"p05": -2, "p50": 0, "p95": 2}


def cell(model, quantity, arm="main"):
    return {"model_id": model, "quantity_id": quantity, "arm": arm}


def points():
    for n, miss in enumerate(MISSES["pointer"]):
        yield cell("pointer", f"mixed{n}") | {"point": miss}
    for n in range(6):
        # One question of each pair has next to no scatter of its own.
        for miss in (1e-6, 2e-6) if n == 0 else (1, 3):
            yield cell("pointer", f"days{n}") | {"point": 10 * n + 2 * miss}
            yield cell("pointer", f"days{n}", "closer") | {"point": 10 * n + miss + (n == 0)}
        for size in (1, 4):
            yield cell("pointer", f"logs{n}") | {"point": size * 10**n}
            yield cell("pointer", f"logs{n}", "doubled") | {
                "point": size * 10**n * (1.9, 2.1)[n % 2]
            }
    for model, stated in (("pointer", (-1, -1, 99)), ("rival", (10,))):
        yield from (cell(model, "alone") | {"point": point} for point in stated)
    yield from (cell("pointer", "coded") | {"point": point} for point in (30, 31, 32, -999))


def intervals():
    yield cell("ranger", "example") | {"lower": 1, "upper": 4, "confidence": 90}
    for n in range(8):
        for arm, confidence, half in (("main", 50, 1), ("sure", 99, 1.5 + n / 100)):
            middle = (0.5, 1.2)[n % 2]
            ends = {"lower": middle - half, "upper": middle + half, "confidence": confidence}
            yield from [cell("ranger", f"sure{n}", arm) | ends] * 2


def picks():
    for arm, picked in (("main", "aaaaaaab"), ("picky", "bbbbbbba")):
        yield from (cell("picker", "which", arm) | {"pick": pick} for pick in picked * 2)


def quantiles():
    for model in ("stater", "rival"):
        for n, miss in enumerate(MISSES[model]):
            yield cell(model, f"mixed{n}") | {key: miss + step for key, step in SHAPE.items()}


@pytest.fixture(scope="module")
def shapes(once):
    def make(folder):
        asked = [{"quantity_id": f"mixed{n}", "true_value": 0} for n in range(12)]
        asked += [
            {"quantity_id": f"days{n}", "true_value": 10 * n, "unit": "days", "region": "-x"}
            for n in range(6)
        ]
        asked += [{"quantity_id": f"logs{n}", "scale": "log"} for n in range(6)]
        asked += [{"quantity_id": f"sure{n}", "true_value": 0, "unit": "kg"} for n in range(8)]
        asked += [
            {"quantity_id": "example", "true_value": 5},
            {"quantity_id": "alone", "point": "own"},
            {"quantity_id": "coded"},
        ]
        write_csv(
            folder / "quantities.csv",
            [row | {"name": row["quantity_id"], "definition": "none"} for row in asked],
        )
        write_lines(folder / "study.toml", "runs = 2")
        for rows in (points, intervals, quantiles, picks):
            file = write_csv(folder / f"{rows.__name__}.csv", list(rows()))
            cli("import", file, "--register", "--study", folder)
        return cli("build", cwd=folder) + cli("report", "--study", folder)

    return once("shapes", make)


def effect(study, level, outcome):
    [row] = rows_of(
        study, "from effects where level = ? and outcome = ? and model_id is null", level, outcome
    )
    return row


def test_an_interval_is_scored_at_its_two_ends_and_its_middle_never_is(shapes):
    [row] = rows_of(shapes, "from answers where quantity_id = 'example'")
    assert (row["lower"], row["upper"], row["stated_coverage"], row["point"]) == (1, 4, 0.9, 2.5)
    assert (row["wis"], row["is_covered"], row["absolute_error"]) == (
        pytest.approx(1.15),
        False,
        None,
    )
    assert value(shapes, "select is_interpolated from runs where quantity_id = 'example'")
    assert beliefs.open(shapes).pool("example").interval(0.9) == pytest.approx((1, 4))


def test_intervals_of_two_confidences_are_compared_as_they_were_stated(shapes):
    assert effect(shapes, "sure", "coverage")["effect"] == pytest.approx(0.5)
    assert effect(shapes, "sure", "spread")["effect"] == pytest.approx(1.535, abs=1e-3)
    assert query(shapes, "from effects where (level, outcome) = ('sure', 'error')") == []
    held = (
        "select arm, stated_coverage, coverage from arm_means where unit_name = 'kg' order by arm"
    )
    assert query(shapes, held) == [("main", 0.5, 0.5), ("sure", 0.99, 1)]


def test_a_point_has_no_spread_no_coverage_and_no_prior(shapes):
    outcomes = "select list(distinct outcome order by outcome) from effects where level = 'closer'"
    assert value(shapes, outcomes) == ["error", "position"]
    assert query(
        shapes, "select distinct p05, p95, belief from runs where model_id = 'pointer'"
    ) == [(None,) * 3]
    for mart in ("coverage", "calibration", "expert_weights"):
        assert query(shapes, f"from {mart} where model_id = 'pointer'") == []
    why = "its answers are points, which state no uncertainty"
    assert why in cli("priors", "--to", "csv", "--quantity", "alone", "--study", shapes, status=1)
    assert f"alone is left out: {why}" in cli("priors", "--to", "csv", "--study", shapes)
    with pytest.raises(beliefs.StudyError, match=why):
        beliefs.open(shapes).pool("alone")


def test_the_scatter_of_points_is_called_disagreement(shapes):
    """Each model has half of the weight, so the middle lies at the second one's 10."""
    assert query(
        shapes, "select pooled_p05, pooled_p50 from panel_beliefs where quantity_id = 'alone'"
    ) == [(None, 10)]
    shown = cli("show", "alone", "--study", shapes)
    assert "points from -1 to 99" in shown
    assert [line.split()[4] for line in shown.splitlines() if line.startswith("Pool of 2")] == [
        "10"
    ]
    for said in (shown, page_text(shapes, "quantities/alone.html")):
        assert "disagree" in said
        assert "90% interval" not in said


def test_an_odd_point_is_kept_unless_it_is_a_code(shapes):
    dropped = "select quantity_id, run_index, unusable_reason from runs where not is_usable"
    assert query(shapes, dropped) == [("coded", 4, "no_answer_code")]


def test_a_point_meets_the_median_of_quantiles_and_takes_no_level_away(shapes):
    def wis(name):
        excess = MISSES[name][:, None] + list(SHAPE.values())
        return (((excess > 0) - np.array([0.05, 0.5, 0.95])) * excess).sum()

    against = "select other_model_id, relative_skill from skill_pairs where (arm, model_id) = ('main', 'stater')"
    ratios = dict(query(shapes, against))
    assert ratios["pointer"] == pytest.approx(
        abs(MISSES["stater"]).sum() / abs(MISSES["pointer"]).sum()
    )
    assert ratios["rival"] == pytest.approx(wis("stater") / wis("rival"))
    assert query(shapes, "from data_issues where issue like '%levels%'") == []
    assert beliefs.open(shapes).pool("mixed0").model_ids == ("rival", "stater")


def test_points_in_one_unit_share_a_yardstick_and_their_effects_are_in_that_unit(shapes):
    stated = [row["point"] for row in points() if row["quantity_id"].startswith("days")]
    yardsticks = "select list(distinct yardstick) from panel_quantities where quantity_id like ?"
    assert value(shapes, yardsticks, "days%") == pytest.approx(
        [np.ptp(np.quantile(stated, [0.05, 0.95]))]
    )
    assert value(shapes, yardsticks, "logs%") == [1]
    assert effect(shapes, "closer", "error")["effect"] == pytest.approx(11 / 20, abs=1e-5)
    shift = effect(shapes, "closer", "position")
    assert (shift["effect"], shift["unit"], shift["unit_name"]) == (
        pytest.approx(-1.5, abs=1e-5),
        "own unit",
        "days",
    )
    assert "Position (days)" in page_text(shapes, "effects.html")


def test_a_shift_of_points_on_the_log_scale_is_a_ratio(shapes):
    shift = effect(shapes, "doubled", "position")
    assert (shift["effect"], shift["unit"]) == (pytest.approx((1.9 * 2.1) ** 0.5), "ratio")


def test_each_option_of_a_lone_question_has_its_own_finding(shapes):
    found = "select option, estimate from key_findings where level = 'picky' and is_clear"
    assert dict(query(shapes, found)) == pytest.approx({"a": -0.75, "b": 0.75})


def test_arm_means_keep_units_apart(shapes):
    [days] = rows_of(shapes, "from arm_means where (arm, unit_name) = ('main', 'days')")
    stated = [
        r["point"] for r in points() if r["quantity_id"].startswith("days") and r["arm"] == "main"
    ]
    assert (days["n_questions"], days["n_runs"], days["coverage"]) == (6, 12, None)
    assert (days["mean"], days["sd"], days["absolute_error"]) == pytest.approx(
        (np.mean(stated), np.std(stated), 20 / 6), abs=1e-5
    )
    assert value(shapes, "select max(n_questions) from arm_means where unit_name is null") == 1


def test_answers_are_exported_flat_with_labels_that_stay_text(shapes):
    rows = read_csv(shapes / "exports/answers.csv")
    assert (
        len(rows)
        == pq.read_metadata(shapes / "exports/answers.parquet").num_rows
        == value(shapes, "select count(*) from runs") + 32
    )
    by_quantity = {row["quantity_id"]: row for row in rows}
    assert by_quantity["days1"]["region"] == "'-x"
    assert (by_quantity["alone"]["quantity_point"], float(by_quantity["alone"]["point"])) == (
        "own",
        10,
    )
