"""Slips, benchmarks and hindsight stay out of the results, and the results say so."""

import numpy as np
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

CUTOFFS = {"early": "2025-01-01", "middle": "2026-03-15", "late": "2026-09-01"}
N_RESOLVED, N_EVENTS = 24, 20
# Each case is a model's runs on a quantity of its own, and the reason that its last is unusable.
USUAL = [(30, 40, 50), (32, 41, 52), (28, 39, 49)]
CASES = {
    "thousands": ([*USUAL, (30_000, 40_000, 50_000)], "unit_slip"),
    "thousandths": ([*USUAL, (0.03, 0.04, 0.05)], "unit_slip"),
    "code": ([*USUAL, (-999, -999, -999)], "no_answer_code"),
    "code-at-one-end": ([*USUAL, (-999, 40, 50)], "no_answer_code"),
    "overlapping": ([*USUAL, (35, 40_000, 50_000)], None),
    "zero": ([*USUAL, (-0.1, 0, 0.1)], None),
    "two-runs": ([USUAL[0], (30_000, 40_000, 50_000)], None),
    "single-numbers": ([(40,) * 3, (41,) * 3, (39,) * 3, (40_000,) * 3], None),
}


def number(model, quantity, quantiles, **fields):
    cell = {"model_id": model, "quantity_id": quantity, "round": "june"}
    return cell | dict(zip(("p05", "p50", "p95"), quantiles, strict=True)) | fields


def numbers(rng):
    """The truths are 0. Half resolve in January and half in June, and whoever saw one recalls it."""
    for model, cutoff in CUTOFFS.items():
        for n in range(N_RESOLVED):
            size = 0.01 if cutoff >= resolved_on(n) else 1
            quantiles = size * (rng.normal() + np.array([-1.64, 0, 1.64]))
            yield from [number(model, f"past{n}", quantiles, asked_at="2026-12-01")] * 2
    for name, (runs, _) in CASES.items():
        yield from (number("early", name, quantiles) for quantiles in runs)
    for model, size in (("early", 1), ("middle", 1), ("late", 1000)):
        yield from (number(model, "dissent", size * np.array(run)) for run in USUAL)
    for name, shift in (("may", 0), ("june", 2)):
        yield number("early", "price", np.array([9, 10, 11]) + shift, round=name)
        yield number("market", "price", np.array([50, 100, 150]) * (1 + shift), round=name)
    yield number("market", "unasked", (1, 2, 3))


def events(rng):
    """The market closes on the truth. The best model, `late`, is not asked again in June."""
    for n in range(N_EVENTS):
        for model, doubt in (("early", 0.45), ("middle", 0.4), ("late", 0.1), ("market", 0)):
            for name in ("may",) if model == "late" else ("may", "june"):
                chance = abs(n % 2 - doubt * rng.uniform(0.7, 1.3))
                yield {
                    "model_id": model,
                    "quantity_id": f"e{n}",
                    "round": name,
                    "probability": chance,
                    "asked_at": "2026-06-01",
                }
    for model, chances in (("early", [0.1, 0.1, 0.4]), ("middle", [0.2]), ("market", [0.8])):
        for chance in chances:
            yield {"model_id": model, "quantity_id": "vote", "round": "june", "probability": chance}


def resolved_on(n):
    return "2026-01-10" if n % 2 else "2026-06-10"


@pytest.fixture(scope="module")
def panel(once):
    def make(folder):
        rng = np.random.default_rng(0)
        models = [
            {"model_id": k, "litellm_model": f"x/{k}", "training_cutoff": day}
            for k, day in CUTOFFS.items()
        ]
        write_csv(folder / "models.csv", [*models, {"model_id": "market", "litellm_model": "none"}])
        asked = [{"quantity_id": key} for key in ("price", "unasked", "dissent", *CASES)]
        asked += [
            {"quantity_id": f"past{n}", "true_value": 0, "resolved_on": resolved_on(n)}
            for n in range(N_RESOLVED)
        ]
        event = {"kind": "event", "resolved_on": "2026-08-01"}
        asked += [{"quantity_id": f"e{n}", "true_value": n % 2} | event for n in range(N_EVENTS)]
        asked.append({"quantity_id": "vote", "kind": "event"})
        write_csv(
            folder / "quantities.csv",
            [row | {"name": row["quantity_id"], "definition": "none"} for row in asked],
        )
        write_lines(folder / "rounds.csv", "round", "may", "june")
        for rows in (numbers, events):
            cli(
                "import",
                write_csv(folder / f"{rows.__name__}.csv", list(rows(rng))),
                "--study",
                folder,
            )
        return cli("build", cwd=folder) + cli("report", "--study", folder)

    return once("panel and market", make)


@pytest.mark.parametrize("name", CASES)
def test_a_run_is_a_slip_only_where_it_cannot_be_meant(panel, name):
    runs, reason = CASES[name]
    found = "select list(unusable_reason order by run_index) from runs where quantity_id = ?"
    assert value(panel, found, name) == [*[None] * (len(runs) - 1), reason]
    if reason:
        low, high = beliefs.open(panel).pool(name).interval(0.9)
        assert 25 < low < high < 55


def test_a_model_that_differs_from_the_others_keeps_its_runs(panel):
    assert value(panel, "select bool_and(is_usable) from runs where quantity_id = 'dissent'")


def test_slips_are_counted_wherever_results_are_shown(panel):
    assert "1 answer is left out as a slip" in cli("show", "code", "--study", panel)
    assert "which is a code for no answer" in page_text(panel, "quantities/code.html")
    notes = {row["mart"]: row["note"] for row in read_csv(panel / "exports/index.csv")}
    priors = cli("priors", "--to", "csv", "--study", panel)
    for said in (
        priors,
        notes["skill"],
        page_text(panel, "index.html"),
        page_text(panel, "rounds.html"),
    ):
        assert "4 answers are left out as slips" in said


def test_a_market_is_in_no_pool_or_prior_unless_it_is_asked_for(panel):
    study = beliefs.open(panel)
    assert query(
        panel, "select probability, model_ids from event_beliefs where quantity_id = 'vote'"
    ) == [(pytest.approx(0.2), ["early", "middle"])]
    assert study.probability("vote") == pytest.approx(0.2)
    assert study.probability("vote", where="is_benchmark") == pytest.approx(0.8)
    assert study.probability("vote", weights={"market": 1, "middle": 1}) == pytest.approx(0.5)
    assert (study.pool("price").model_ids, study.pool("price").ppf(0.5)) == (
        ("early",),
        pytest.approx(12),
    )
    priors = cli("priors", "--to", "csv", "--quantity", "vote", "--study", panel)
    assert float(priors.split("vote,,")[1].split()[0]) == pytest.approx(0.2)
    for said in (priors, cli("show", "vote", "--study", panel)):
        assert "In the pool: early, middle.\nBenchmarks, which are not in it: market." in said


def test_a_market_is_drawn_but_sets_no_yardstick_and_no_average_effect(panel):
    assert value(panel, "select yardstick from panel_quantities where quantity_id = 'price'") == 2
    shifts = "select model_id, effect from question_effects where (quantity_id, outcome) = ('price', 'position')"
    assert dict(query(panel, shifts)) == pytest.approx({None: 2, "early": 2, "market": 200})
    for name in ("price", "unasked", "vote"):
        assert "market (benchmark)" in page_text(panel, f"quantities/{name}.html")
        assert "market (benchmark)" in cli("show", name, "--study", panel)
    assert "The pool is of early and middle. The benchmark “market” is shown" in page_text(
        panel, "quantities/vote.html"
    )


def test_a_score_of_zero_takes_away_nobody_elses_interval(panel):
    may = "from skill where (round, kind) = ('may', 'event')"
    ends = dict(
        query(panel, f"select model_id, relative_skill_low > 0 {may} and model_id is not null")
    )
    assert ends == {"early": True, "middle": True, "late": True, "market": None}
    assert value(panel, f"select model_ids {may} and pool = 'linear'") == [
        "early",
        "late",
        "middle",
    ]


def test_a_ranking_names_whoever_it_lacks_and_compares_them_where_they_last_met(panel):
    said = page_text(panel, "calibration.html")
    assert "This ranking leaves out late" in said
    assert (
        "Where they last met (round may), late forecast clearly better on events than middle"
        in said
    )


def test_a_missing_cell_is_reported_once_though_numbers_and_events_have_other_plans(panel):
    missing = "select detail from data_issues where (issue, model_id, quantity_id) = ('incomplete_cell', 'middle', 'code')"
    assert len(query(panel, missing)) == 1


def test_a_backtest_scores_only_what_a_model_could_not_have_known(panel):
    scored = "select model_id, n_questions, is_forecast from skill where kind = 'number' and model_id is not null order by all"
    assert query(panel, scored) == [("early", 24, True), ("middle", 12, True)]
    [pair] = rows_of(
        panel,
        "from skill_pairs where (kind, model_id, other_model_id) = ('number', 'early', 'middle')",
    )
    assert (pair["n_questions"], pair["is_clear"]) == (12, False)
    assert "No respondent is clearly the best forecaster on numbers" in page_text(
        panel, "calibration.html"
    )
