"""A survey's marts, against SciPy and worked examples."""

import itertools
import re
from collections import defaultdict

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from tests.support import cli, query, read_csv, rows_of, value

HIGH = "anchor=high"


def sample(study, model, arm="main", question="hours"):
    """Return a cell's answers by persona."""
    return dict(
        query(
            study,
            "select persona_id, coalesce(point, probability) from answers "
            "where model_id = ? and arm = ? and quantity_id = ?",
            *(model, arm, question),
        )
    )


def paired(first, second):
    shared = sorted(first.keys() & second.keys())
    return np.array([first[key] for key in shared]), np.array([second[key] for key in shared])


def gap(study, model, question, arm="main"):
    where = "model_id = ? and quantity_id = ? and arm = ?"
    [row] = rows_of(study, f"from survey_gaps where {where}", model, question, arm)
    return row


def effect(study, model):
    where = "factor = 'anchor' and quantity_id = 'hours' and model_id is not distinct from ?"
    [row] = rows_of(study, f"from question_effects where {where}", model)
    return row


def test_the_worked_examples(survey):
    assert gap(survey, "alike", "few")["distance"] == approx(1)
    assert "five personas" in gap(survey, "alike", "few")["no_interval_reason"]
    shares = gap(survey, "alike", "shares")
    assert (shares["distance"], shares["equal_pick_share"]) == approx((0.2, 0.7))


def test_a_gap_is_the_paired_t_over_the_personas_that_both_have(survey):
    ours, theirs = paired(sample(survey, "alike"), sample(survey, "people"))
    row, test = gap(survey, "alike", "hours"), stats.ttest_rel(ours, theirs)
    assert row["n_personas"] == row["n_people"] == len(ours) < len(sample(survey, "people"))
    assert (row["gap_low"], row["gap_high"]) == approx(test.confidence_interval())
    assert row["p_value"] == approx(test.pvalue)
    assert (row["mean"], row["benchmark_mean"]) == approx((ours.mean(), theirs.mean()))
    assert (row["sd"], row["benchmark_sd"]) == approx((stats.tstd(ours), stats.tstd(theirs)))
    assert row["distance"] == approx(stats.wasserstein_distance(ours, theirs))
    assert row["correlation"] == approx(stats.pearsonr(ours, theirs).statistic)
    assert row["variety"] == approx(
        np.mean([abs(a - b) for a, b in itertools.combinations(ours, 2)])
    )


@pytest.mark.parametrize("question", ["hours", "vote"])
def test_the_chance_distance_is_that_of_two_samples_of_the_people(survey, question):
    people, rng = (
        list(sample(survey, "people", question=question).values()),
        np.random.default_rng(0),
    )
    draws = rng.choice(people, (2000, 2, len(people)))
    expected = np.mean([stats.wasserstein_distance(*pair) for pair in draws])
    assert gap(survey, "flat", question)["chance_distance"] == approx(expected, rel=0.06)


def test_what_was_planted_is_found_and_nothing_else(survey):
    found = "select distinct model_id, quantity_id from {} order by all"
    assert query(survey, found.format("survey_gaps where is_clear")) == [
        ("flat", "drink"),
        ("flat", "hours"),
    ]
    assert query(survey, found.format("survey_gaps where is_variety_clear")) == [
        ("flat", "drink"),
        ("flat", "hours"),
    ]
    assert query(survey, found.format("trait_gaps where is_clear")) == [("flat", "hours")]
    assert gap(survey, "flat", "drink")["option"] == "coffee"
    clear = "select distinct factor, quantity_id from question_effects where is_clear"
    assert query(survey, clear) == [("anchor", "hours")]
    assert effect(survey, "flat")["is_clear"] and effect(survey, "flat")["effect"] == approx(2)


def test_a_model_meets_the_people_who_saw_its_anchor_whatever_its_temperature(survey):
    assert query(survey, "select distinct arm, benchmark_arm from survey_gaps order by all") == [
        (HIGH, HIGH),
        (f"{HIGH},heat=hot", HIGH),
        ("heat=hot", "main"),
        ("main", "main"),
    ]


def test_an_effect_is_the_t_over_personas_of_their_mean_change(survey):
    changes = defaultdict(list)
    for high, none in ((HIGH, "main"), (f"{HIGH},heat=hot", "heat=hot")):
        after, before = sample(survey, "alike", high), sample(survey, "alike", none)
        for key in after.keys() & before.keys():
            changes[key].append(after[key] - before[key])
    row, test = effect(survey, "alike"), stats.ttest_1samp([*map(np.mean, changes.values())], 0)
    assert row["n_personas"] == len(changes)
    assert (row["effect_low"], row["effect_high"]) == approx(test.confidence_interval())


def test_people_who_saw_one_level_each_are_independent_samples(survey):
    high, none = (list(sample(survey, "people", arm).values()) for arm in (HIGH, "main"))
    row, test = effect(survey, "people"), stats.ttest_ind(high, none, equal_var=False)
    assert row["n_personas"] == len(high) + len(none)
    assert (row["effect_low"], row["effect_high"]) == approx(test.confidence_interval())


def test_traits_make_thirds_and_groups_with_intervals(survey):
    where = "model_id = 'people' and arm = 'main' and quantity_id = 'hours'"
    rows = rows_of(survey, f"from trait_means where {where} order by trait, value_order")
    assert [row["trait"] for row in rows] == ["age"] * 3 + ["school"] * 2  # names make no groups
    assert [row["trait_value"] for row in rows[3:]] == ["College", "=none"]
    ages = {row["persona_id"]: int(row["age"]) for row in read_csv(survey / "personas.csv")}
    hours, thirds = sample(survey, "people"), []
    for row in rows[:3]:
        low, high = map(int, row["trait_value"].split(" to "))
        assert sum(low <= age <= high for age in ages.values()) == approx(80, abs=4)
        thirds.append([hours[key] for key in hours if low <= ages[key] <= high])
        interval = stats.ttest_1samp(thirds[-1], 0).confidence_interval()
        assert (row["mean_low"], row["mean_high"]) == approx(interval)

    # A model that gives everyone one answer has no difference, so the gap is the people's.
    where = "model_id = 'flat' and arm = 'main' and quantity_id = 'hours' and value_order = 3"
    [row] = rows_of(survey, f"from trait_gaps where {where}")
    test = stats.ttest_ind(thirds[0], thirds[2], equal_var=False)
    assert (row["gap_low"], row["gap_high"]) == approx(test.confidence_interval())


def test_a_survey_gets_no_plan_of_repeated_runs(survey):
    assert "the runs of a survey are personas" in cli("plan", "--study", survey)


def test_the_people_are_not_counted_among_the_models(survey):
    assert value(survey, "select value from facts where fact_id = 'n_models'") == 2


def test_show_names_personas_and_a_pools_range_holds_its_center(survey):
    assert "flat, persona p0 (" in cli("show", "hours", "--model", "flat", "--study", survey)
    points = [*sample(survey, "alike").values(), *sample(survey, "flat").values()]
    [line] = re.findall("Pool of 2.*", cli("show", "hours", "--study", survey))
    ends = re.search(r"points from (\S+) to (\S+)", line).groups()
    assert list(map(float, ends)) == approx([min(points), max(points)], rel=0.01)


def test_answers_carry_traits_as_text_and_an_edited_persona_is_flagged(survey):
    rows = [row for row in read_csv(survey / "exports/answers.csv") if row["persona_id"] == "p7"]
    assert {row["name"] for row in rows} == {"Seven"}
    assert "'=none" in {row["school"] for row in read_csv(survey / "exports/answers.csv")}
    detail = value(survey, "select detail from data_issues where issue = 'persona_changed'")
    assert 'p7, whose name was "N7", and is now "Seven"' in detail
