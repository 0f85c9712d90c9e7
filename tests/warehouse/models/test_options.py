"""Questions with options, from their tables to their scores, beside an event and a number."""

import itertools
import shutil

import numpy as np
import pytest

import beliefs
from tests.support import cli, page_text, query, value, write_csv, write_lines

N_TWINS = 24
TENTHS = [(1, 2, 7), (5, 3, 2), (2, 6, 2), (0, 4, 6)]  # each option happens just so often
# Respondents of these names answer the same questions, each written in its own way.
TWINS = {
    "event": ("event", ""),
    "ordered": ("ordered", "no;yes"),
    "choice": ("choice", "yes;no"),
    "abc": ("choice", "a;b;c"),
    "cab": ("choice", "c;a;b"),
}
FORECASTERS = {
    "honest": lambda p: p,
    "rounder": lambda p: np.eye(3)[p.argmax()],
    "spreader": lambda p: (p + 1 / 3) / 2,
}
BINS = ("under 2%", "2 to 3%", "over 3%")


def stated(model, key, options, chances, round_name="may"):
    about = {"model_id": model, "quantity_id": key, "round": round_name}
    return [about | {"option": o, "probability": p} for o, p in zip(options, chances, strict=True)]


def twins(rng):
    """Return questions, and the rows of the tables of events and of options."""
    questions, events, options = [], [], []
    for n in range(N_TWINS):
        for name, (kind, listed) in TWINS.items():
            truth = "abc"[n % 3] if len(name) == 3 else ("no", "yes")[n % 2]
            questions.append((f"{name}{n}", kind, listed, truth))
        for model, round_name in (("1", "may"), ("1", "june"), ("2", "may"), ("2", "june")):
            p, three = (
                rng.integers(1, 100) / 100,
                rng.multinomial(100, rng.dirichlet([2] * 3)) / 100,
            )
            about = {"model_id": f"event{model}", "quantity_id": f"event{n}", "round": round_name}
            events.append(about | {"probability": p})
            for name in list(TWINS)[1:]:
                given = ("abc", three) if len(name) == 3 else (("yes", "no"), (p, round(1 - p, 2)))
                options += stated(name + model, f"{name}{n}", *given, round_name)
    return questions, events, options


@pytest.fixture(scope="module")
def options(once):
    def make(folder):
        questions, events, rows = twins(np.random.default_rng(0))
        drawn = itertools.product(("ordered", "choice"), TENTHS, range(10))
        for n, (kind, tenths, draw) in enumerate(drawn):
            chances = np.array(tenths) / 10
            questions.append((f"d{n}", kind, "x;y;z", np.repeat(list("xyz"), tenths)[draw]))
            for name, bend in FORECASTERS.items():
                rows += stated(f"{kind}_{name}", f"d{n}", "xyz", bend(chances))
        questions += [("cpi", "ordered", ";".join(BINS), BINS[2]), ("n", "number", "", 3)]
        questions += [("winner", "choice", "Red;Green;Blue", "Blue"), ("cut", "event", "", "no")]
        rows += stated("a", "cpi", BINS, (0.2, 0.5, 0.3)) + stated("b", "cpi", BINS, [0.33] * 3)
        rows += stated("a", "cpi", BINS, (0.1, 0.2, 0.7), "june")
        rows += stated("a", "winner", ("Blue", "Red", "Green"), (0.3, 0.2, 0.5))
        rows += stated("c", "cpi", BINS, (0.5, 0.3, 0.1))
        columns = ("quantity_id", "kind", "options", "true_value")
        named = [
            {"name": q[0], "definition": "none"} | dict(zip(columns, q, strict=True))
            for q in questions
        ]
        write_csv(folder / "quantities.csv", named)
        write_lines(folder / "models.csv", "model_id,litellm_model")
        write_lines(folder / "study.toml", "runs = 1", "is_synthetic = true")
        picks = ("model_id,quantity_id,pick", "b,winner,blue", "b,cut,Yes")
        tables = (
            write_csv(folder / "of_events.csv", events),
            write_csv(folder / "of_options.csv", rows),
            write_lines(folder / "of_picks.csv", *picks),
            write_lines(folder / "of_numbers.csv", "model_id,quantity_id,p05,p50,p95", "a,n,1,2,4"),
            write_lines(
                folder / "replies.csv",
                "model_id,quantity_id,reply",
                'c,winner,"Red: 0%, Blue: 50%, Green: 50%"',
            ),
        )
        cli("import", *tables[:2], "--register", "--study", folder)
        cli("import", *tables[2:], "--round", "may", "--register", "--study", folder)
        return cli("build", cwd=folder)

    return once("options", make)


def test_the_worked_example_picks_and_replies_are_scored(options):
    scores = """
        select model_id, quantity_id, probability, option, brier, unusable_reason from answers
        where quantity_id in ('cpi', 'winner', 'cut') and round = 'may' order by all
    """
    assert query(options, scores) == [
        pytest.approx(row)
        for row in [
            ("a", "cpi", 0.55, BINS[1], 0.53, None),
            ("a", "winner", None, "Green", 0.39, None),
            ("b", "cpi", 0.5, None, 5 / 9, None),
            ("b", "cut", 1, None, 1, None),
            ("b", "winner", None, "Blue", 0, None),
            ("c", "cpi", None, None, None, "wrong_sum"),
            ("c", "winner", None, None, 0.25, None),
        ]
    ]
    rescaled = "select distinct model_id, quantity_id from event_runs where is_rescaled"
    assert query(options, rescaled) == [("b", "cpi")]
    named = "select distinct score_name from event_calibration where model_id = 'ordered1'"
    assert value(options, named) == "ranked probability score"


@pytest.mark.parametrize(
    ("one", "other"), [("event", "ordered"), ("event", "choice"), ("abc", "cab")]
)
def test_a_question_written_in_another_way_gets_the_same_results(options, one, other):
    outcomes = "'brier'" if other == "choice" else "'brier', 'probability'"  # it has no direction
    for sql in (
        """select brier, log_score, brier_of_mean, overconfidence, overconfidence_low
        from event_calibration where model_id = $1 || '1' order by arm""",
        f"""select effect, effect_low, effect_high, p_value, movement from effects
        where model_id = $1 || '1' and outcome in ({outcomes}) order by outcome""",
        """select relative_skill, relative_skill_low, relative_skill_high from skill_pairs
        where model_id = $1 || '1' and other_model_id = $1 || '2' order by arm""",
    ):
        expected = query(options, sql, one)
        assert None not in expected[0][:3]
        assert query(options, sql, other) == [pytest.approx(row) for row in expected]


@pytest.mark.parametrize("kind", ["ordered", "choice"])
def test_neither_rounding_nor_spreading_improves_expected_skill(options, kind):
    pairs = """
        select relative_skill < 0.95 from skill_pairs
        where model_id = ? and other_model_id is not null
    """
    assert query(options, pairs, f"{kind}_honest") == [(True,), (True,)]


def test_show_priors_and_python_give_each_options_chance(options):
    shown = cli("show", "winner", "--study", options)
    assert all(text in shown for text in ("Red", "Green", "Blue", "60%"))
    assert "70%" in cli("show", "cpi", "--over", "round", "--study", options)
    assert "Blue" in cli("priors", "--to", "csv", "--quantity", "winner", "--study", options)
    pooled = {"Red": 0.2 / 3, "Green": 1 / 3, "Blue": 0.6}
    assert beliefs.open(options).probability("winner") == pytest.approx(pooled)


def test_a_study_of_all_kinds_is_reported_packed_and_verified(options, tmp_path):
    study = shutil.copytree(options, tmp_path / "study")
    cli("report", "--study", study)
    assert "probability score" in page_text(study, "calibration.html")
    cli("pack", "--study", study, "-o", tmp_path / "a.zip")
    assert "tables are identical" in cli("verify", tmp_path / "a.zip")
