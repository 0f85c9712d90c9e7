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


def compare_with_people(warehouse, y, kind="number"):
    warehouse.load(["rep", "side", "persona"], y=y)
    warehouse.replace(
        "int_personas_answered",
        f"""select 'main' as arm, side::varchar as model_id, rep as quantity_id, y, '' as option,
            'p' || persona as persona_id, side = 1 as is_benchmark, '{kind}' as kind,
            kind = 'event' and bool_and(y in (0, 1)) over (partition by rep, side) as is_picked
            from drawn""",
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


@pytest.mark.parametrize("share", [0.05, 0.5])
def test_a_few_people_who_all_pick_alike_or_split_evenly_make_no_gap(warehouse, share):
    """They are 20 beside 220 other personas. A rare pick is often missing among them."""
    y = (np.random.default_rng(6).random((N, 2, 240)) < share) * 1.0
    y[:, 0, :20], y[:, 1, 20:] = np.nan, np.nan
    compare_with_people(warehouse, y, "event")
    for aspect in ("level", "variety"):
        gaps = f"{warehouse.name('int_gaps_tested')} where aspect = '{aspect}'"
        assert warehouse.rate(REJECTS, gaps) < 0.075


def test_a_right_chance_makes_no_gap_where_nobody_made_the_rare_pick(warehouse):
    rng = np.random.default_rng(7)
    chances = rng.uniform(0.005, 0.015, (N, N_PERSONAS))
    picks = rng.random(chances.shape) < chances
    compare_with_people(warehouse, np.stack([chances, picks], axis=1), "event")
    assert warehouse.rate(REJECTS, warehouse.name("int_gaps_tested")) < 0.075


def test_a_small_group_that_lacks_a_rare_pick_makes_no_gap_in_traits(warehouse):
    """The model never makes the pick, and a tenth of the people do, whatever their group."""
    warehouse.replace(
        "int_traits_cut",
        f"""select 'p' || n as persona_id, 'rare' as trait, (n < 8)::varchar as trait_value,
            1 + (n < 8)::integer as value_order from range({N_PERSONAS}) as numbers (n)""",
    )
    picks = np.random.default_rng(8).random((N, N_PERSONAS)) < 0.1
    compare_with_people(warehouse, np.stack([np.zeros(picks.shape), picks], axis=1), "event")
    assert warehouse.rate(REJECTS, warehouse.name("int_traits_tested")) < 0.075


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


def test_five_personas_that_all_move_alike_get_the_sign_test(warehouse):
    before = np.random.default_rng(9).normal(size=(N, 5))
    experiment(warehouse, np.stack([before + 1 / 3, before], axis=1)[..., None])
    assert warehouse.rate("p_value = 2 / 32", warehouse.name("int_questions_tested")) == 1


def test_who_happened_to_see_a_level_makes_no_effect_over_questions(warehouse):
    """Each person answers six questions much alike, so the six agree by chance."""
    rng = np.random.default_rng(5)
    own = answers("other people", rng, (300, 40))[..., None]
    experiment(warehouse, own + rng.normal(0, 0.3, (300, 2, 40, 6)))
    effects = f"{warehouse.name('int_effects_tested')} where model_id is null"
    assert warehouse.rate(REJECTS, effects) < 0.06


def test_an_average_effect_allows_for_both_the_people_and_the_questions(warehouse):
    """The effect differs by question, around zero, by as much as the people's luck does."""
    rng = np.random.default_rng(6)
    y = answers("other people", rng, (400, 30))[..., None] + rng.normal(0, 0.3, (400, 2, 30, 12))
    y[:, 0] += rng.normal(0, 1.8, (400, 1, 12))
    experiment(warehouse, y)
    effects = f"{warehouse.name('int_effects_tested')} where model_id is null"
    assert 0.015 < warehouse.rate(REJECTS, effects) < 0.06
