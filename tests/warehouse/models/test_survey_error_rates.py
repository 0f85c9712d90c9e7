"""How often a survey's tests reject, with its compiled SQL run on simulated answers.

Each replication is a question or a level of its own. `pytest -s` prints the rates.
"""

import numpy as np
import pytest

from tests.warehouse.models.compiled import copy_of

N, N_PERSONAS = 600, 90
REJECTS = "p_value < 0.05"


@pytest.fixture
def warehouse(survey, tmp_path):
    with copy_of(survey, tmp_path) as copy:
        yield copy


def answers(case, rng, shape=(N, N_PERSONAS)):
    """Return two samples of answers with one mean, by replication and then persona."""
    own = {"alike": 0, "strongly different": 10}.get(case, 1) * rng.normal(size=shape)
    first, second = own + rng.normal(size=(2, *shape))
    if case == "one answer":
        first = np.zeros(shape)
    elif case == "skewed":
        first, second = np.exp(first / 2), np.exp(second / 2)
    elif case == "picks":
        first, second = (first > 1) * 1.0, (second > 1) * 1.0
    elif case == "other people":
        first[:, ::2], second[:, 1::2] = np.nan, np.nan
    return np.stack([first, second], axis=1)


def compare_with_people(warehouse, y):
    warehouse.load(["rep", "side", "persona"], y=y)
    warehouse.replace(
        "int_personas_answered",
        """select 'main' as arm, side::varchar as model_id, rep as quantity_id, y, '' as option,
            'p' || persona as persona_id, side = 1 as is_benchmark, 'number' as kind,
            false as is_picked from drawn""",
    )
    warehouse.rebuild("int_gaps_tested", "int_traits_tested")


CASES = ["alike", "strongly different", "one answer", "skewed", "picks", "other people"]


@pytest.mark.parametrize("case", CASES)
def test_about_a_twentieth_of_null_gaps_reject(warehouse, case):
    compare_with_people(warehouse, answers(case, np.random.default_rng(1)))
    gaps, traits = warehouse.name("int_gaps_tested"), warehouse.name("int_traits_tested")
    assert 0.025 < warehouse.rate(REJECTS, f"{gaps} where aspect = 'level'") < 0.075
    assert 0.025 < warehouse.rate(REJECTS, traits) < 0.075
    variety = warehouse.rate(REJECTS, f"{gaps} where aspect = 'variety'")
    assert variety == 1 if case == "one answer" else 0.02 < variety < 0.075


@pytest.mark.parametrize("case", ["strongly different", "one answer"])
def test_a_planted_gap_is_found(warehouse, case):
    y = answers(case, np.random.default_rng(2))
    y[:, 0] += 0.6
    compare_with_people(warehouse, y)
    gaps = f"{warehouse.name('int_gaps_tested')} where aspect = 'level'"
    assert warehouse.rate(REJECTS, gaps) > 0.9
    assert 0.925 < warehouse.rate("abs(estimate - 0.6) < margin", gaps) < 0.975


def experiment(warehouse, y):
    """`y` is by replication, side, persona and question."""
    warehouse.load(["rep", "side", "persona", "quantity"], y=y)
    run = """(2 * rep + side)::varchar as arm, 'alike' as model_id,
        quantity::varchar as quantity_id, persona as run_index"""
    for model, sql in {
        "int_slots_filled": f"select {run}, persona as persona_id from drawn",
        "int_runs_measured": f"""select {run}, 'position' as outcome, []::integer[] as basis, y,
            null::double as happened, null::double as stated_variance,
            null::varchar as served_model, null::varchar as option from drawn""",
        "int_arms_listed": "select distinct (2 * rep + side)::varchar as arm, 1 as round_order from drawn",
        "int_arms_compared": """select distinct 'a' as factor, rep::varchar as level, 2 as level_order,
            'none' as reference_level, (2 * rep)::varchar as arm, (2 * rep + 1)::varchar as reference_arm
            from drawn""",
        "stg_registry__quantities": """select distinct quantity::varchar as quantity_id,
            null::varchar as family from drawn""",
    }.items():
        warehouse.replace(model, sql)
    warehouse.rebuild("int_questions_tested", but=["cells", "int_models_listed"])


@pytest.mark.parametrize("case", ["strongly different", "one answer", "picks", "other people"])
def test_about_a_twentieth_of_null_effects_reject(warehouse, case):
    experiment(warehouse, answers(case, np.random.default_rng(3))[..., None])
    questions = f"{warehouse.name('int_questions_tested')} where model_id is null"
    assert 0.025 < warehouse.rate(REJECTS, questions) < 0.075


def test_a_planted_effect_is_found_where_personas_differ_strongly(warehouse):
    y = answers("strongly different", np.random.default_rng(4))
    y[:, 0] += 0.6
    experiment(warehouse, y[..., None])
    questions = f"{warehouse.name('int_questions_tested')} where model_id is null"
    assert warehouse.rate(REJECTS, questions) > 0.9


def test_who_happened_to_see_a_level_makes_no_effect_over_questions(warehouse):
    """Each person answers six questions much alike, so the six agree by chance."""
    rng = np.random.default_rng(5)
    own = answers("other people", rng, (300, 40))[..., None]
    experiment(warehouse, own + rng.normal(0, 0.3, (300, 2, 40, 6)))
    effects = f"{warehouse.name('int_effects_tested')} where model_id is null"
    assert warehouse.rate(REJECTS, effects) < 0.06
