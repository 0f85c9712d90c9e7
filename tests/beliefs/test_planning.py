"""`beliefs plan`. Whether plans reach their precision is in warehouse/models/test_error_rates.py."""

import math

import pytest

from tests.support import cli, rows_of, value


def test_a_plan_gives_the_questions_and_their_cost_and_marks_the_cheapest(demo):
    printed = cli("plan", "--within", "0.02", "--study", demo)
    lines = printed[printed.index("persona: skeptic against none") :].splitlines()
    assert " ".join(lines[1].split()) == "Outcome Pilot 2 runs 3 runs 5 runs 15 runs"
    plans = rows_of(
        demo, "from study_plans where (level, outcome) = ('skeptic', 'position') order by n_runs"
    )
    sizes = [
        math.ceil(1.5 * 3.84 * (p["family_variance"] + p["run_variance"] / p["n_runs"]) / 0.02**2)
        + 2
        for p in plans
    ]
    questions = [math.ceil(n * plans[0]["questions_per_family"]) for n in sizes]
    assert lines[3].split()[2::2] == [f"{n:,}" for n in questions]
    costs = [f"${n * p['cost_per_family_usd']:,.2f}" for n, p in zip(sizes, plans, strict=True)]
    assert lines[4].split() == [costs[0], "*", *costs[1:]]
    assert "No plan for position. A pilot needs two runs at both levels on five" in printed


def test_the_pilots_own_size_costs_what_the_pilot_cost(demo):
    """The two differ a little, since some of the pilot's slots were never filled."""
    planned = """
        select cost_per_family_usd * n_pilot_families from study_plans
        where (level, outcome, n_runs) = ('2026-07', 'position', 15)
    """
    spent = "select sum(known_cost_usd) from costs where arm in ('main', 'round=2026-07')"
    assert value(demo, planned) == pytest.approx(value(demo, spent), rel=0.05)


def test_without_a_pilot_it_says_which_to_run(small, hostile):
    for study, reason in ((small, "on five quantities"), (hostile, "answered at two levels")):
        printed = cli("plan", "--study", study)
        assert reason in printed
        assert "Run a pilot of about 20 unrelated questions, with `runs = 3`" in printed


@pytest.mark.parametrize("within", ["0", "-1", "nan", "50"])
def test_a_precision_that_makes_no_sense_is_refused(study, within):
    assert "such as 0.05" in cli("plan", "--within", within, "--study", study, status=1)
