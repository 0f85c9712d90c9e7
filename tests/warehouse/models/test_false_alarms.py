"""How often a whole study announces a difference, when real answers are dealt to it at random.

Each design is drawn a few times here. For the rates in docs/methods.md, run this file with
`BELIEFS_SIMULATED_STUDIES=100 pytest -s`.
"""

import itertools
import os
from dataclasses import dataclass

import numpy as np
import pytest
from scipy import stats

from tests.warehouse.models.compiled import copy_of
from tests.warehouse.models.conftest import IDLE_FACTORS, N_IDLE_MODELS

N_STUDIES = int(os.environ.get("BELIEFS_SIMULATED_STUDIES", "2"))
# That the answers are overconfident, and that a pool beats its members, is true however they fall.
ANNOUNCED = """
    select finding_kind, factor from key_findings
    where is_clear and finding_kind not in ('overconfidence', 'crowd')
"""


@dataclass(frozen=True)
class Design:
    n_factors: int
    n_questions: int
    has_truths: bool
    n_models: int = 2
    n_runs: int = 2


DESIGNS = [
    Design(1, 20, True, n_models=3),
    Design(2, 20, False, n_models=3),
    Design(2, 20, True),
    Design(3, 10, True),
    Design(4, 10, False),
    Design(4, 10, True),
    Design(1, 1, False, n_models=3, n_runs=10),
    Design(2, 1, True, n_runs=5),
    Design(4, 1, False, n_runs=3),
    Design(1, 12, False, n_models=N_IDLE_MODELS, n_runs=1),
    Design(0, 12, True, n_models=N_IDLE_MODELS, n_runs=1),
]


@pytest.fixture
def warehouse(prompt_arms, tmp_path):
    """The table `deck` numbers each question's real answers, of both models and all arms."""
    with copy_of(prompt_arms, tmp_path) as copy:
        for model in ("int_runs_measured", "int_runs_scored", "int_arms_listed"):
            copy.connection.execute(f"create table real_{model} as from {copy.name(model)}")
        copy.connection.execute(
            """create table deck as
            select arm, model_id, quantity_id, run_index,
                dense_rank() over (order by quantity_id) - 1 as question,
                row_number() over (partition by quantity_id order by arm, model_id, run_index) - 1 as card,
                count(*) over (partition by quantity_id) as n_cards
            from real_int_runs_scored"""
        )
        yield copy


def deal(warehouse, design, rng, shift=0):
    """Fill each slot with any answer to its question. The first factor moves it by `shift` widths."""
    factors = IDLE_FACTORS[: design.n_factors]
    arms = [
        ",".join(f"{name}=on" for name in itertools.compress(factors, levels)) or "main"
        for levels in itertools.product([False, True], repeat=len(factors))
    ]
    shape = (len(arms), design.n_models, design.n_questions, design.n_runs)
    questions = rng.choice(120, design.n_questions, replace=False)[:, None]
    warehouse.load(["way", "model", "place", "run"], luck=rng.random(shape), question=questions)
    warehouse.connection.execute("set variable arms = ?", [arms])
    warehouse.connection.execute(
        """create or replace temp table dealt as
        select deck.*, getvariable('arms')[way + 1] as new_arm, 'idle' || model as new_model, run + 1 as new_run
        from drawn join deck on drawn.question = deck.question and card = floor(luck * n_cards)"""
    )
    relabelled = "new_arm as arm, new_model as model_id, new_run as run_index"
    slot = "join dealt using (arm, model_id, quantity_id, run_index)"
    moved = f"y + if(outcome = 'position' and new_arm like 'a=on%', {shift}, 0) as y"
    for model, sql in {
        "int_runs_measured": f"""select runs.* replace ({relabelled}, {moved})
            from real_int_runs_measured as runs {slot}
            where {design.has_truths} or outcome in ('position', 'spread')""",
        "int_runs_scored": f"""select runs.* replace ({relabelled})
            from real_int_runs_scored as runs {slot} where {design.has_truths}""",
        "int_arms_listed": """select * replace (list_contains(getvariable('arms'), arm) as has_answers)
            from real_int_arms_listed""",
    }.items():
        warehouse.replace(model, sql)


def announced(warehouse, design, rng, shift=0):
    deal(warehouse, design, rng, shift)
    untouched = ("study", "cells", "facts", "int_quantities_scaled", "int_events_scored")
    described = (
        "runs",
        "panel_beliefs",
        "event_beliefs",
        "int_quantities_compared",
        "review_ranges",
    )
    warehouse.rebuild("key_findings", but=[*untouched, *described, "arm_factors"])
    return warehouse.connection.sql(ANNOUNCED).fetchall()


def test_one_study_in_twenty_or_fewer_announces_a_difference(warehouse):
    rng, counts = np.random.default_rng(0), []
    for design in DESIGNS:
        counts.append(sum(bool(announced(warehouse, design, rng)) for _ in range(N_STUDIES)))
        print(f"{counts[-1]} of {N_STUDIES}: {design}", flush=True)
        tested = f"select count(*) from {warehouse.name('int_tests_adjusted')}"
        assert warehouse.connection.sql(tested).fetchall() != [(0,)]
    assert max(counts) <= stats.binom.ppf(0.998, N_STUDIES, 0.05)
    assert sum(counts) <= stats.binom.ppf(0.98, N_STUDIES * len(DESIGNS), 0.05)


@pytest.mark.parametrize(
    ("design", "kind"),
    [(DESIGNS[5], "effect"), (DESIGNS[7], "question_effect"), (DESIGNS[9], "effect")],
)
def test_a_planted_shift_of_one_width_is_announced(warehouse, design, kind):
    rng = np.random.default_rng(1)
    found = [
        (kind, "a") in announced(warehouse, design, rng, shift=1)
        for _ in range(max(N_STUDIES // 4, 2))
    ]
    print(f"{sum(found)} of {len(found)}: {design}")
    assert np.mean(found) >= 0.8


def test_one_question_of_many_rarely_stands_out_by_chance(warehouse):
    """Between rounds each question is tested alone, which leans on the far tail of its test."""
    rng, alarms = np.random.default_rng(2), []
    blocks = f"""select min(p_value) * count(p_value) < 0.05 from {warehouse.name("int_questions_tested")}
        group by outcome, model_id is null"""
    for n_runs in [3, 15] * N_STUDIES:
        deal(warehouse, Design(1, 60, False, n_models=3, n_runs=n_runs), rng)
        warehouse.rebuild("int_questions_tested", but=["cells"])
        alarms += [is_alarm for (is_alarm,) in warehouse.connection.sql(blocks).fetchall()]
    print(f"{sum(alarms)} of {len(alarms)} blocks of 60 questions")
    assert len(alarms) == 8 * N_STUDIES
    assert sum(alarms) <= stats.binom.ppf(0.98, len(alarms), 0.05)
