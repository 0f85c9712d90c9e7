"""What must not matter: a seeded study, against the same study with something unrelated changed."""

import random

import numpy as np
import pytest

from tests.support import KEYS, build_marts, cli, rows_of, value, write_csv, write_lines

MARTS = {
    "effects": ("factor", "level", "model_id", "outcome"),
    "interactions": ("factor", "level", "other_factor", "other_level", "outcome"),
    "question_effects": ("factor", "level", "model_id", "quantity_id", "outcome"),
    "coverage": ("arm", "respondent_name", "stated_coverage"),
    "arm_contrasts": ("arm", "model_id", "quantity_id"),
    "variance_shares": ("outcome", "source"),
    "skill": ("arm", "respondent_name"),
    "skill_pairs": ("arm", "respondent_name", "other_respondent_name"),
    "calibration_scores": ("arm", "model_id", "quantity_id", "run_index"),
    "calibration": ("model_id",),
    "recalibration": ("model_id",),
    "expert_weights": ("set_id", "model_id"),
}
SCORES = (
    "skill",
    "skill_pairs",
    "calibration_scores",
    "calibration",
    "recalibration",
    "expert_weights",
)
# These allow for all of a study's tests, and so change with any that is added.
ADJUSTED = (
    "p_holm",
    "movement_p_holm",
    "p_bh",
    "spread_p_bh",
    "is_clear",
    "interacts_with",
    "remark",
)
MODELS, QUANTITIES, BEFORE, AFTER = "abc", range(20), "2026-01-01", "2026-12-01"
SCALES = ["linear", "log", "count", "linear"]
SHAPE = np.array([-1, -0.4, 0, 0.4, 1])


def answers(rng, arm, models=MODELS, quantities=QUANTITIES, n_runs=2, size=1, **fields):
    """Most widths are the same on the working scale, so that one more run moves no yardstick."""
    for model, n, _ in ((m, n, r) for m in models for n in quantities for r in range(n_runs)):
        t = 3 + rng.gauss(0, 0.5) + SHAPE * size * rng.choice([1, 1, 1, 1, 0.5, 1.5])
        x = {"linear": t, "log": np.exp(t), "count": np.maximum(np.expm1(t), 0)}[SCALES[n % 4]]
        cell = {"arm": arm, "model_id": model, "quantity_id": f"q{n}", "asked_at": BEFORE}
        yield cell | dict(zip(KEYS, x.tolist(), strict=True)) | fields


def design():
    """Return the quantities and the answers, which are of two arms."""
    rng = random.Random(0)
    quantities = [
        {"quantity_id": f"q{n}", "name": n, "definition": "none", "scale": SCALES[n % 4]}
        | {"true_value": 3 if SCALES[n % 4] == "linear" else 20, "resolved_on": "2026-10-01"}
        | {"family": f"f{n // 2}"}
        for n in QUANTITIES
    ]
    rows = [*answers(rng, "main"), *answers(rng, "persona=on")]
    rows[4] |= {"p05": 0}  # a zero among the counts
    return quantities, rows


def build(folder, quantities, rows, models=MODELS):
    write_csv(folder / "quantities.csv", quantities)
    write_lines(folder / "models.csv", "model_id,litellm_model", *(f"{m},none" for m in models))
    write_lines(folder / "rounds.csv", "round", "first", "second", "third")
    write_lines(
        folder / "factors.csv",
        "factor,level,clarification",
        "persona,off,",
        "persona,on,Be wise.",
        "persona,rare,Be odd.",
        "persona,own,Be new.",
    )
    file = write_csv(folder / "answers.csv", [{"round": "first"} | row for row in rows])
    cli("import", file, "--register", "--study", folder)
    return build_marts(folder, MARTS)


@pytest.fixture(scope="module")
def plain(once):
    return once("invariant", lambda folder: build(folder, *design()))


def assert_same(plain, changed, marts, where="true", but=()):
    """Each row of the plain study is in the changed one, with the same values."""
    for mart in marts:
        expected = rows_of(plain, f"from {mart} where {where}")
        found = {tuple(map(row.get, MARTS[mart])): row for row in rows_of(changed, f"from {mart}")}
        assert expected, mart
        for row in expected:
            key = tuple(map(row.get, MARTS[mart]))
            for column in row.keys() - set(but):
                wanted = row[column]
                if isinstance(wanted, float):
                    wanted = pytest.approx(wanted, rel=1e-7, abs=1e-10)
                assert found[key][column] == wanted, (mart, key, column)


def test_the_order_of_rows_and_each_quantitys_unit(plain, tmp_path):
    """A count alone depends on its unit."""
    (quantities, rows), rng = design(), random.Random(1)
    units = {
        q["quantity_id"]: 1 if q["scale"] == "count" else 10 ** rng.uniform(-6, 6)
        for q in quantities
    }
    for row in (*quantities, *rows):
        row |= {k: row[k] * units[row["quantity_id"]] for k in (*KEYS, "true_value") if k in row}
    for n, row in enumerate(rows):
        row["run_index"] = n % 2 + 1
    build(tmp_path, rng.sample(quantities, len(quantities)), rng.sample(rows, len(rows)), "cab")
    in_units = """
        true_value absolute_error pinball_loss baseline_center center center_change baseline_p05 baseline_p95
        baseline_width_90 pooled_p05 pooled_p95 width_90 shift shift_low shift_high
    """
    but = [*in_units.split(), "model_order", "other_level_order"]
    assert_same(plain, tmp_path, MARTS.keys() - {"question_effects", "calibration_scores"}, but=but)
    assert_same(plain, tmp_path, ["calibration_scores"], but=[*but, "wis", "crps"])
    assert_same(
        plain, tmp_path, ["question_effects"], but=[*but, "effect", "effect_low", "effect_high"]
    )


def test_a_later_round(plain, tmp_path):
    """It is far narrower, noisier and lower, and has the first zero on a log scale."""
    (quantities, rows), rng = design(), random.Random(2)
    later = list(answers(rng, "main", n_runs=5, size=0.1, round="second"))
    for row in later:
        row |= {key: row[key] / 100 for key in KEYS}
    later[5]["p05"] = 0
    build(tmp_path, quantities, [*rows, *later])
    marts = [
        "effects",
        "interactions",
        "arm_contrasts",
        "skill",
        "skill_pairs",
        "calibration_scores",
    ]
    assert_same(
        plain, tmp_path, marts, but=["is_last_round", "is_ranked_here", "pair_kind", *ADJUSTED]
    )
    # The later answers are not held to the first round's smallest, and now calibrate the models.
    assert value(tmp_path, "select max(center) from cells where arm = 'round=second'") < 1
    assert value(tmp_path, "select max(coverage_90) from calibration") == 0
    assert (
        value(
            tmp_path,
            "select min(effect_low) from effects where (factor, outcome) = ('round', 'error')",
        )
        > 1
    )


def test_answers_given_after_the_truth_was_known(plain, tmp_path):
    (quantities, rows), rng = design(), random.Random(3)
    for name in ("first", "second"):
        rows += answers(rng, "main", n_runs=5, size=0.01, asked_at=AFTER, round=name)
    build(tmp_path, quantities, rows)
    assert_same(plain, tmp_path, SCORES, but=ADJUSTED)
    assert_same(plain, tmp_path, ["effects"], "is_accuracy", but=ADJUSTED)


def test_respondents_with_one_answer_of_which_one_is_a_tiny_count(plain, tmp_path):
    (quantities, rows), rng = design(), random.Random(4)
    rows += answers(rng, "main", ["wild"], [0], n_runs=1, p75=50, p95=100)
    rows += answers(rng, "main", ["tiny"], [2], n_runs=1, p05=0.0002)
    build(tmp_path, quantities, rows)
    assert_same(
        plain,
        tmp_path,
        MARTS,
        but=["remark"],
    )


def test_an_arm_with_other_levels_and_an_arm_asked_of_one_model(plain, tmp_path):
    (quantities, rows), rng = design(), random.Random(5)
    rows += answers(rng, "persona=rare", ["a"])
    for row in answers(rng, "persona=own", ["other"]):
        rows.append(
            row
            | {"p10": row["p05"], "p90": row["p95"]}
            | dict.fromkeys(["p05", "p25", "p75", "p95"], "")
        )
    build(tmp_path, quantities, rows)
    # More levels are adjusted for, and the one model's usual variance has more runs behind it.
    marts = MARTS.keys() - {"arm_contrasts", "question_effects"}
    assert_same(plain, tmp_path, marts, but=[*ADJUSTED, "n_arms_left_out"])
    assert_same(plain, tmp_path, ["arm_contrasts"], "model_id != 'a'", but=["p_bh", "spread_p_bh"])


def test_copying_every_question_within_its_family(plain, tmp_path):
    copies = (
        [row | {"quantity_id": f"{row['quantity_id']}-{k}"} for row in table for k in range(10)]
        for table in design()
    )
    build(tmp_path, *copies)
    marts = ["effects", "interactions", "variance_shares", "skill", "skill_pairs"]
    assert_same(plain, tmp_path, marts, but=["n_questions"])
