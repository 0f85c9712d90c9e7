"""Yes/no questions, from their replies to their scores, alone and beside numbers."""

import csv
import io
import json
import math

import numpy as np
import pytest

import beliefs
from tests.support import (
    cli,
    query,
    read_csv,
    record,
    rows_of,
    shared,
    value,
    write_csv,
    write_lines,
)

EXAMPLE = [(0.1, 0), (0.4, 1), (0.6, 0), (0.9, 1)] * 5
N_DRAWN = 400
FORECASTERS = {
    "honest": lambda p: p,
    "rounder": lambda p: 0.99 if p > 0.5 else 0.01,
    "shrinker": lambda p: 0.25 + p / 2,
}


def chance(model, quantity, run_index, probability, **fields):
    text = json.dumps({"probability": probability})
    about = {"model_name": model, "quantity_id": quantity, "kind": "event", "raw_response": text}
    return record(run_index, **about, **fields)


@pytest.fixture(scope="module")
def mixed(once):
    """Events with known chances, a worked example, an event over two rounds, and two numbers."""
    rng = np.random.default_rng(0)
    chances = rng.uniform(size=N_DRAWN).round(2)
    truths = {f"e{n}": int(rng.random() < p) for n, p in enumerate(chances)}
    truths |= {f"x{n}": y for n, (_, y) in enumerate(EXAMPLE)} | {"cut": "yes", "late": "no"}

    def make(folder):
        write_lines(folder / "study.toml", "runs = 2", "is_synthetic = true")
        models = [{"model_id": name, "group": "bent" * (name != "honest")} for name in FORECASTERS]
        models += [{"model_id": name} for name in ("example", "a", "b")]
        write_csv(folder / "models.csv", [row | {"litellm_model": "none"} for row in models])
        rows = [{"quantity_id": k, "kind": "event", "true_value": y} for k, y in truths.items()]
        rows[-1]["resolved_on"] = "2027-01-01"
        logit = {"scale": "logit", "lower_support": 0, "upper_support": 1, "true_value": 1}
        rows += [{"quantity_id": "n", "true_value": 3}, {"quantity_id": "odds"} | logit]
        named = [row | {"name": row["quantity_id"], "definition": "none"} for row in rows]
        write_csv(folder / "quantities.csv", named)
        first = [
            chance(name, f"e{n}", 1, bend(p))
            for name, bend in FORECASTERS.items()
            for n, p in enumerate(chances)
        ]
        first += [chance("example", f"x{n}", 1, p) for n, (p, _) in enumerate(EXAMPLE)]
        first += [chance("a", "cut", 1, 0), chance("a", "cut", 2, "40%"), chance("a", "cut", 3, 70)]
        first += [chance("b", "cut", 1, 1), chance("b", "late", 1, 0, asked_at="2027-02-01")]
        first += [record(n, model_name=m, quantity_id="n") for m in "ab" for n in (1, 2)]
        second = [chance("a", "cut", 1, 0.7), chance("b", "cut", 1, 0.9)]
        for name, lines in (("may", first), ("june", second)):
            cli(
                "import",
                write_lines(folder / f"{name}.jsonl", *lines),
                "--round",
                name,
                "--study",
                folder,
            )
        return cli("build", cwd=folder)

    return once("mixed", make)


def test_a_cell_is_the_mean_of_its_runs_and_the_panel_that_of_its_models(mixed):
    runs = "select model_id, probability, unusable_reason from event_runs where (arm, quantity_id) = ('main', 'cut') order by model_id, run_index"
    assert query(mixed, runs) == [
        ("a", 0, None), ("a", 0.4, None), ("a", None, "not_a_probability"), ("b", 1, None)
    ]  # fmt: skip
    panel = "select round, probability, is_last_round from event_beliefs where quantity_id = 'cut' order by probability"
    assert query(mixed, panel) == [("may", 0.6, False), ("june", pytest.approx(0.8), True)]
    assert query(mixed, "select distinct quantity_id from runs") == [("n",)]
    assert value(mixed, "select n_runs from study") == 3 * N_DRAWN + 20 + 4 + 2 + 4


def test_the_brier_score_splits_into_its_three_parts(mixed):
    [row] = rows_of(mixed, "from event_calibration where model_id = 'example'")
    parts = ("brier", "miscalibration", "discrimination", "uncertainty", "log_score")
    log_score = -(math.log(0.9) + math.log(0.4)) / 2
    assert [row[name] for name in parts] == pytest.approx([0.185, 0.06, 0.125, 0.25, log_score])
    curve = "select probability, recalibrated_probability from event_reliability where model_id = 'example' order by all"
    assert query(mixed, curve) == [(0.1, 0), (0.4, 0.5), (0.6, 0.5), (0.9, 1)]


def test_each_run_is_scored_and_so_are_the_mean_and_the_median_of_the_runs(mixed):
    """The event happened, and the runs gave it 0 and 0.4."""
    scores = "select brier, brier_of_mean, brier_of_median from event_calibration"
    [found] = query(mixed, f"{scores} where (arm, model_id) = ('main', 'a')")
    assert found == pytest.approx(((1 + 0.36) / 2, 0.64, 0.64))


def test_only_the_forecaster_who_rounds_to_certainty_is_overconfident(mixed):
    """With uniform chances, the likelier outcome comes about three times in four."""
    tested = "select model_id, overconfidence, is_clear from event_calibration"
    found = {row[0]: row[1:] for row in query(mixed, tested)}
    assert found["rounder"] == (pytest.approx(0.24, abs=0.05), True)
    assert found["honest"] == (pytest.approx(0, abs=0.05), False)
    assert found["shrinker"][0] == pytest.approx(-0.125, abs=0.05)


def test_certainty_is_held_for_the_log_score_and_a_late_answer_is_not_scored(mixed):
    [row] = rows_of(mixed, "from event_calibration where (arm, model_id) = ('main', 'b')")
    assert (row["n_questions"], row["brier"], row["n_held"], row["miscalibration"]) == (
        1,
        0,
        1,
        None,
    )
    assert row["log_score"] == pytest.approx(-math.log(0.999))


def test_neither_rounding_nor_shrinking_improves_skill(mixed):
    pairs = "select other_model_id, relative_skill, relative_skill_high < 1 from skill_pairs where model_id = 'honest' and other_model_id is not null order by all"
    # With uniform chances, the expected scores are 1/6, 0.2451 and 3/16.
    assert query(mixed, pairs) == [
        ("rounder", pytest.approx(1 / 6 / 0.2451, rel=0.12), True),
        ("shrinker", pytest.approx(8 / 9, rel=0.06), True),
    ]


def test_pools_of_probabilities_are_scored_and_kinds_are_kept_apart(mixed):
    cells = "select list(probability order by quantity_id), list(true_value order by quantity_id) from event_cells join panel_quantities using (quantity_id) where quantity_id like 'e%' group by model_id order by model_id"
    found = query(mixed, cells)
    stated, truths = np.array([row[0] for row in found]), np.array(found[0][1])
    forecasts = {
        "Pool of bent": stated[1:].mean(axis=0),
        "Pool of the field": stated.mean(axis=0),
        "Median of the field": np.median(stated, axis=0),
    }
    ratios = dict(
        query(
            mixed,
            "select respondent_name, relative_skill from skill_pairs where other_model_id = 'honest'",
        )
    )
    for name, forecast in forecasts.items():
        expected = np.mean((forecast - truths) ** 2) / np.mean((stated[0] - truths) ** 2)
        assert ratios[name] == pytest.approx(expected)
    kinds = "select kind, n_questions, coverage from skill where (arm, model_id) = ('main', 'a') order by all"
    assert query(mixed, kinds) == [("event", 1, None), ("number", 1, 1)]


def test_a_round_has_effects_on_probability_and_brier(mixed):
    effects = dict(query(mixed, "select outcome, effect from effects where model_id is null"))
    before, after = (1 + 0.36) / 2 + 0, 0.09 + 0.01
    assert effects == pytest.approx({"probability": (0.5 - 0.1) / 2, "brier": after / before})


def test_a_logit_with_its_truth_on_a_bound_points_to_events(mixed):
    [(key, detail)] = query(
        mixed, "select quantity_id, detail from data_issues where issue = 'truth_on_bound'"
    )
    assert (key, "kind set to event" in detail) == ("odds", True)


def test_show_priors_and_python_give_the_pooled_probability(mixed):
    shown = cli("show", "cut", "--round", "may", "--study", mixed)
    assert [line.split()[:6] for line in shown.splitlines() if "●" in line][:3] == [
        ["a", "2", "20%", "0%", "to", "40%"],
        ["b", "1", "100%", "●"],
        ["Pool", "of", "2", "3", "60%", "20%"],
    ]
    assert "The event happened." in shown
    assert "interval" not in shown
    path = cli("show", "cut", "--over", "round", "--study", mixed)
    assert [line.split()[:3] for line in path.splitlines()[4:6]] == [
        ["may", "3", "60%"],
        ["june", "2", "80%"],
    ]
    assert '| {"probability": 70}' in cli(
        "show", "cut", "--model", "a", "--round", "may", "--study", mixed
    )

    options = ("--quantity", "cut", "--quantity", "n", "--study", mixed)
    text = cli("priors", "--to", "csv", *options)
    rows = list(csv.DictReader(io.StringIO(text[text.index("quantity_id,") :])))
    assert [(row["median"], row["probability"][:3]) for row in rows] == [("3.0", ""), ("", "0.8")]
    draws = cli("priors", "--to", "csv", "--draws", 2000, *options)
    assert draws.count(",1,synthetic,0.8") == pytest.approx(1600, abs=60)
    assert "cut is left out: it is an event" in cli("priors", "--to", "stan", *options)

    study = beliefs.open(mixed)
    assert study.probability("cut", round="may", weights={"a": 3, "b": 1}) == pytest.approx(0.4)
    assert study.probability("cut", where="model_id = 'b'") == pytest.approx(0.9)
    with pytest.raises(beliefs.StudyError, match=r"use study\.probability"):
        study.pool("cut")


def test_real_forecasts_give_their_published_scores_and_effects(real_events):
    source = shared("reference-data/events")
    names = ("n_questions", "brier", "miscalibration", "discrimination", "uncertainty", "log_score")
    scores = f"select model_id, level, {', '.join(names)} from event_calibration join arm_factors using (arm) where factor = 'method'"
    assert {row[:2]: row[2:] for row in query(real_events, scores)} == {
        (row["model_id"], row["method"]): pytest.approx([float(row[n]) for n in names], abs=1e-9)
        for row in read_csv(source / "expected_scores.csv")
    }
    names = ("n_quantities", "effect", "effect_low", "effect_high")
    effects = f"select coalesce(model_id, ''), outcome, {', '.join(names)} from effects"
    assert {row[:2]: row[2:] for row in query(real_events, effects)} == {
        (row["model_id"], row["outcome"]): pytest.approx([float(row[n]) for n in names], abs=1e-8)
        for row in read_csv(source / "expected_effects.csv")
    }
    assert value(
        real_events, "select list(distinct outcome order by outcome) from interactions"
    ) == ["brier", "probability"]
    assert query(real_events, "from data_issues") == []


def test_a_study_of_events_alone_exports_nothing_about_quantiles(real_events):
    assert {file.name for file in real_events.glob("exports/*.parquet")} == {
        "answers.parquet",
        "event_runs.parquet",
    }
    assert {row["mart"] for row in read_csv(real_events / "exports/index.csv")} == {
        "arm_means", "effects", "event_calibration", "facts", "interactions", "skill", "skill_pairs"
    }  # fmt: skip
