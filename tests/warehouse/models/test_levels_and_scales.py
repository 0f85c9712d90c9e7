"""Worked examples at other levels and on other scales, in one study of people and a model."""

import duckdb
import numpy as np
import pytest
from scipy import special

from tests.support import cli, query, rows_of, value, write_csv, write_lines

THREE, FIVE = ("p05", "p50", "p95"), ("p05", "p25", "p50", "p75", "p95")
CHANCES = [0, 0.05, 0.5, 0.95, 1]  # at the knots of a run with three levels
GAPS = 0.5081  # the length of its tails
QUANTITIES = {
    "alone": {"true_value": 7},
    "mixed": {"true_value": 7},
    "log": {"scale": "log", "true_value": 10},
    "floored": {"scale": "log", "true_value": 0},
    "chance": {"scale": "logit", "lower_support": 0, "upper_support": 1, "true_value": 2e-5},
    "tied": {},
    "counts": {"lower_support": 0, "true_value": -5},
    "slip": {},
    "wide": {},
    "late": {"true_value": 2, "resolved_on": "3 March 2027"},
    "twice": {},
    "coded": {},
    "sure": {},
    "share": {"scale": "logit", "lower_support": 0, "upper_support": 1},
    "cases": {"scale": "count", "true_value": 1},
    "capped": {"scale": "log", "lower_support": 0, "upper_support": 100},
}
ANSWERS = [
    ("ann", "alone", (1, 4, 13)),
    ("ann", "mixed", (1, 4, 13)),
    ("llm", "mixed", (2, 4, 5, 6, 10)),
    ("ann", "log", (1, 10, 100)),
    ("llm", "log", (-1, 2, 3, 4, 5)),
    ("ann", "floored", (0, 10, 100)),
    ("ann", "chance", (1e-5, 2e-5, 4e-5)),
    ("llm", "chance", (0, 1e-5, 3e-5, 0.5, 1)),
    ("llm", "tied", (3e-5, 3e-5, 4e-5, 5e-5, 7e-5)),
    ("llm", "counts", (0, 200, 400, 700, 1138)),
    *(
        (who, "slip", (x / 1.2, x, x * 1.2))
        for who, x in (("ann", 1.2), ("bo", 1.2), ("llm", 1.2e6))
    ),
    ("ann", "wide", (1, 100, 10_000)),
    ("ann", "late", (1, 2, 3)),
    ("ann", "cases", (0, 0, 1)),
    ("bo", "cases", (0.0002, 3, 9)),
    ("ann", "capped", (2, 20, 99)),
    ("ann", "coded", (10, 25, 50)),
    ("bo", "coded", (-99, -99, -99)),
    ("ann", "sure", (90, 98, 100)),
    ("bo", "sure", (99, 99, 99)),
    ("ann", "share", (10, 40, 70)),
    ("bo", "share", (0.1, 0.4, 0.7)),
    *[("bo", "twice", (1, 2, 3))] * 2,
]
CLAIMS = [
    "tiny,lowest_center:chance,5e-5",
    "close,lowest_center:chance,2e-5",
    'comma,lowest_center:slip,"1,20"',
    "wrong,n_runs,9",
]


@pytest.fixture(scope="module")
def panel(once):
    def make(folder):
        write_lines(folder / "study.toml", "runs = 1")  # its scores bring it the paper's tier
        write_lines(
            folder / "models.csv",
            "model_id,litellm_model,group,name",
            "ann,none,people,",
            "bo,none,people,",
            'llm,none,models,"Two\nlines"',
        )
        write_csv(
            folder / "quantities.csv",
            [
                {"quantity_id": k, "name": k, "definition": "none"} | v
                for k, v in QUANTITIES.items()
            ],
        )
        write_lines(folder / "claims.csv", "claim_id,fact_id,stated", *CLAIMS)
        write_lines(folder / "scores.csv", "release,model_id,score_id,score", "r,LLM,s,1")
        rows = [
            {"model_id": who, "quantity_id": key, "asked_at": "2027-03-03"}
            | dict(zip(THREE if len(values) == 3 else FIVE, values, strict=True))
            for who, key, values in ANSWERS
        ]
        cli("import", write_csv(folder / "answers.csv", rows), "--study", folder)
        return cli("build", cwd=folder) + cli("report", "--study", folder)

    return once("panel", make)


def one(study, mart, quantity, model="ann"):
    pooled = " and is_pooled" if mart == "calibration_scores" else ""
    [row] = rows_of(
        study, f"from {mart} where quantity_id = ? and model_id = ?{pooled}", quantity, model
    )
    return row


def test_three_levels_get_their_own_tails_and_scores(panel):
    stated = one(panel, "runs", "alone")
    assert (stated["levels"], stated["quantiles"], stated["is_interpolated"]) == (
        [0.05, 0.5, 0.95],
        [1, 4, 13],
        True,
    )
    knots = [1 - 3 * GAPS, 1, 4, 13, 13 + 9 * GAPS]
    assert stated["belief"]["knots"] == pytest.approx(knots, abs=5e-4)
    assert one(panel, "paper_runs", "alone")["belief"]["knots"] == pytest.approx(
        [2 / 3, 1, 4, 13, 14]
    )
    assert (stated["p25"], stated["p75"]) == pytest.approx((1 + 3 * 4 / 9, 9))
    scores = one(panel, "calibration_scores", "alone")
    x = np.linspace(knots[0], knots[-1], 200_001)
    crps = np.trapezoid((np.interp(x, knots, CHANCES) - (x >= 7)) ** 2, x)
    assert (scores["wis"], scores["crps"]) == pytest.approx((1.4, crps), abs=5e-4)
    assert (scores["is_covered_50"], scores["is_covered_90"]) == (None, True)


def test_other_levels_pool_exactly_and_are_scored_on_those_shared(panel):
    assert value(
        panel, "select pooled_p50 from panel_beliefs where quantity_id = 'mixed'"
    ) == pytest.approx(4.833, abs=5e-4)
    scores = one(panel, "calibration_scores", "mixed", "llm")
    assert (scores["levels"], scores["wis"]) == (
        [0.05, 0.5, 0.95],
        pytest.approx(2 * (0.25 + 1 + 0.15) / 3),
    )


def test_the_log_scale_and_its_floor(panel):
    for mart, gaps in (("runs", GAPS), ("paper_runs", 1 / 9)):
        knots = np.exp(one(panel, mart, "log")["belief"]["knots"])
        assert (knots[0], knots[-1]) == pytest.approx((10**-gaps, 100 * 10**gaps), rel=1e-3)
    means = dict(
        query(panel, "select quantity_id, pooled_mean(list(belief)) from paper_runs group by all")
    )
    assert (means["log"], means["floored"]) == pytest.approx((25.09, 26.53), abs=5e-3)
    floored = one(panel, "runs", "floored")
    assert (np.exp(floored["belief"]["lower_floor"]), floored["is_on_bound"]) == (
        pytest.approx(5),
        True,
    )
    assert one(panel, "cells", "floored")["pooled_p05"] == 0
    assert one(panel, "calibration_scores", "floored")["is_covered_90"]
    assert one(panel, "runs", "log", "llm")["unusable_reason"] == "outside_support"
    cdfs = "select [pooled_cdf(list(belief), x) for x in [-1, 0, 4, 10]] from runs where quantity_id = 'floored'"
    assert value(panel, cdfs) == pytest.approx([0, 0.05, 0.05, 0.5])


def test_a_count_needs_no_floor_and_its_tails_stop_at_zero(panel):
    assert one(panel, "calibration_scores", "cases")["wis"] == pytest.approx(0.254, abs=5e-4)
    assert one(panel, "runs", "cases", "bo")["belief"]["knots"][:3] == pytest.approx(
        np.log([1, 1.0002, 4])
    )
    pooled = """
        select pooled_quantile([belief], 0.01), pooled_cdf([belief], 0), pooled_mean([belief])
        from runs where (model_id, quantity_id) = ('ann', 'cases')
    """
    top = np.log(2) * (1 + GAPS)
    mean = 0.45 / np.log(2) + 0.05 * (np.exp(top) - 2) / (top - np.log(2)) - 0.5
    assert query(panel, pooled) == [pytest.approx((0, 0.5, mean), rel=1e-4)]


def test_a_log_scale_keeps_to_its_upper_bound(panel):
    highest = "select percentiles[99] from panel_beliefs where quantity_id = 'capped'"
    assert 99 < value(panel, highest) <= 100


def test_the_mean_on_the_logit_scale_is_the_integral_of_the_quantiles(panel):
    belief = one(panel, "runs", "chance")["belief"]
    quantiles = special.expit(
        np.interp((np.arange(10**5) + 0.5) / 10**5, belief["chances"], belief["knots"])
    )
    mean = (
        "select pooled_mean([belief]) from runs where (model_id, quantity_id) = ('ann', 'chance')"
    )
    assert value(panel, mean) == pytest.approx(quantiles.mean(), rel=1e-6)


def test_the_stored_macros_equal_the_marts_and_refuse_other_knots(panel):
    pooled = """
        select [pooled_quantile(list(belief), p, list(1 / n_runs)) for p in [0.05, 0.5, 0.9]],
            any_value([percentiles[5], percentiles[50], percentiles[90]])
        from runs join cells using (model_id, quantity_id) join panel_beliefs using (quantity_id)
        group by quantity_id
    """
    rows = query(panel, pooled)
    assert len(rows) == len(QUANTITIES)
    for ours, marts in rows:
        assert ours == pytest.approx(marts, rel=1e-9)
    for sql, message in (("list(knots)", "Use list.belief"), ("list(belief)", "different scales")):
        with pytest.raises(duckdb.Error, match=message):
            query(panel, f"select pooled_quantile({sql}, 0.5) from runs where is_usable")


def test_small_and_large_values_keep_their_size(panel):
    assert one(panel, "runs", "tied", "llm")["knots"][0] == pytest.approx(2e-5)
    assert 1138 < one(panel, "paper_cells", "counts", "llm")["reml_predictive_p95"] < 3 * 1138
    assert ",2e-05," in (panel / "exports/quantity-disagreement.csv").read_text()
    assert query(
        panel, "select claim_id from claim_checks where claim_verdict = 'holds' order by all"
    ) == [("close",), ("comma",)]
    assert value(panel, "select model_id from intermediate.int_scores_selected") == "llm"


def test_a_wrong_name_for_a_fact_gets_the_nearest_right_ones(panel):
    [line] = [line for line in (panel / "output.txt").read_text().splitlines() if "no fact" in line]
    assert line.startswith("claims.csv cites n_runs,")
    assert "n_runs_in_main_arm" in line and "n_runs_in_all_arms" in line


def test_the_data_issues_are_the_real_ones_alone(panel):
    assert query(
        panel,
        "select issue, quantity_id from data_issues order by all",
    ) == [
        ("asked_after_resolution", "late"),
        ("extra_runs", "twice"),
        ("far_from_others", "slip"),
        ("incomplete_cell", "coded"),
        ("incomplete_cell", "log"),
        ("incomplete_cell", "share"),
        ("levels_taken_away", "chance"),
        ("levels_taken_away", "mixed"),
        ("no_answer_code", "coded"),
        ("spans_magnitudes", "slip"),
        ("spans_magnitudes", "wide"),
        ("truth_outside_support", "counts"),
        ("zero_on_log", "floored"),
    ]
    assert value(panel, "select count(*) from calibration_scores where quantity_id = 'late'") == 0


def test_answers_outside_a_logits_bounds_have_their_cause_named(panel):
    detail = value(panel, "select detail from data_issues where quantity_id = 'share'")
    assert "usable. Answers outside what its logit scale allows (0 to 1): 1." in detail


def test_show_follows_the_scale_and_marks_what_was_not_stated(panel):
    lines = cli("show", "chance", "--study", panel).splitlines()
    assert [line.split("  ")[0] for line in lines if "●" in line and "[" in line] == [
        "ann ~",
        "Two lines",
        "Pool of 2 ~",
    ]
    assert "[0.00001, 0.00004]" in lines[4]
    assert any("logit scale" in line for line in lines)
