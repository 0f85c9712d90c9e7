"""Effects, variance shares and skill, against worked examples and plain computations."""

import numpy as np
import pytest
from scipy import stats

from tests.support import build_marts, cli, query, rows_of, value, write_csv, write_lines

NULL_MODELS, EXPERTS = [f"null{n}" for n in range(100)], ["sharp", "fair", "wild"]
MISSES = np.random.default_rng(0).normal(size=(3, 14)) * [[0.2], [0.4], [1.5]]


def answers():
    """Yield an arm, a model, a quantity and its runs' medians. Every width is 1."""
    for n, shift in enumerate([0.1, 0.3, 0.2, 0, 0.4]):
        yield "main", "paired", f"d{n}", [0]
        yield "shifted", "paired", f"d{n}", [shift]
    for key, shift in (("twin1", 0.3), ("twin2", 0.5)):  # one family, which counts as 0.4
        yield "main", "paired", key, [0]
        yield "kin", "paired", key, [shift]
    for n, shift in enumerate([0.1, 0.3, 0.2, 0]):
        yield "kin", "paired", f"d{n}", [shift]
    # Each model's last cell brings its usual variance to 0.01.
    yield "main", "steady", "cell", [0] * 5
    yield "contrast", "steady", "cell", [0.2] * 5
    yield "main", "steady", "filler", [-(0.045**0.5), 0.045**0.5]
    yield "main", "drifting", "path", [0, 0, 0, 0.1, 0.1]
    yield "round=later", "drifting", "path", [0.2, 0.3, 0.3, 0.3, 0.4]
    yield "main", "drifting", "filler", [-(0.029**0.5), 0.029**0.5]
    rng = np.random.default_rng(1)
    for model in NULL_MODELS:
        for arm, n in np.ndindex(2, 6):
            yield ["main", "placebo"][arm], model, f"n{n}", rng.normal(0, 0.2, 2 + arm).round(1)


def scored():
    """Yield an arm, a model, a quantity whose truth is 0, and three quantiles."""
    for model, scores in (("low", (1, 2, 3)), ("high", (2, 2, 8))):
        for n, score in enumerate(scores):
            yield "example", model, f"e{n}", [score] * 3
        yield from (("pad", model, f"e{n}", [0, 0.5, 1]) for n in range(3))
    for model, misses in zip(EXPERTS, MISSES, strict=True):
        for n, miss in list(enumerate(misses))[2 * (model == "fair") :]:
            yield from (
                (arm, model, f"s{n}", miss + np.array([-0.5, 0, 0.5]))
                for arm in ("contest", "round=later")
            )
    yield "round=later", "dropout", "s5", [-0.5, 0, 0.5]


@pytest.fixture(scope="module")
def made():
    medians = [(*cell, [m - 0.5, m, m + 0.5]) for *cell, runs in answers() for m in runs]
    return [*medians, *scored()]


@pytest.fixture(scope="module")
def worked(once, made):
    def make(folder):
        keys = dict.fromkeys(row[2] for row in made)
        about = [
            {
                "quantity_id": k,
                "name": k,
                "definition": "none",
                "family": "twins" if "twin" in k else "",
                "true_value": 0 if k[0] in "es" and k[1:].isdigit() else "",
            }
            for k in keys
        ]
        write_csv(folder / "quantities.csv", about)
        write_lines(folder / "rounds.csv", "round", "first", "later")
        write_lines(
            folder / "models.csv",
            "model_id,litellm_model,group",
            "sharp,none,a",
            "fair,none,a",
            "wild,none,b",
        )
        names = ("arm", "model_id", "quantity_id", "p05", "p50", "p95")
        rows = [dict(zip(names, (*row[:3], *row[3]), strict=True)) for row in made]
        cli(
            "import",
            write_csv(folder / "a.csv", rows),
            "--register",
            "--round",
            "first",
            "--study",
            folder,
        )
        marts = "arm_contrasts effects expert_weights skill skill_pairs variance_shares"
        return build_marts(folder, marts.split())

    return once("worked", make)


@pytest.mark.parametrize("level", ["shifted", "kin"])
def test_the_average_effect_takes_the_quantity_or_its_family_as_the_unit(worked, level):
    [row] = rows_of(
        worked, "from effects where level = ? and model_id is null and outcome = 'position'", level
    )
    found = (row["n_quantities"], row["effect"], row["effect_high"] - row["effect"], row["p_value"])
    assert found == pytest.approx((5, 0.2, 0.196, 0.047), abs=5e-4)


@pytest.mark.parametrize(
    ("model", "shift", "margin"), [("steady", 0.2, 0.065), ("drifting", 0.26, 0.106)]
)
def test_one_cell_against_another(worked, model, shift, margin):
    [row] = rows_of(worked, "from arm_contrasts where model_id = ?", model)
    assert (row["shift"], row["shift_high"] - row["shift"]) == pytest.approx(
        (shift, margin), abs=5e-4
    )


def test_a_drift_between_rounds(worked):
    assert value(
        worked, "select p_value from arm_contrasts where model_id = 'drifting'"
    ) == pytest.approx(0.0005, abs=5e-5)
    drift = "select movement, effect_low from effects where (factor, model_id, outcome) = ('round', 'drifting', 'position')"
    assert query(worked, drift) == [(pytest.approx(0.73, abs=5e-3), None)]


def test_about_one_test_in_twenty_rejects_where_there_is_no_effect(worked):
    tests = "from effects where level = 'placebo' and outcome = 'position' and model_id is not null"
    for column in ("p_value", "movement_p_value"):
        assert 1 <= value(worked, f"select count(*) filter ({column} < 0.05) {tests}") <= 10
    assert value(worked, f"select avg(movement) {tests}") == pytest.approx(0, abs=0.03)


def test_the_contrasts_of_all_arms_are_adjusted_together(worked):
    p, adjusted = np.array(
        query(worked, "select p_value, p_bh from arm_contrasts where p_value is not null")
    ).T
    assert adjusted == pytest.approx(stats.false_discovery_control(p))


def test_one_holm_adjustment_covers_all_factors_and_outcomes(compared):
    """No p-value is adjusted by less than among the average effects of all factors alone."""
    averages = "from effects where model_id is null and p_value is not null order by p_value"
    p, adjusted = np.array(query(compared, f"select p_value, p_holm {averages}")).T
    among_them = np.minimum(np.maximum.accumulate(p * np.arange(len(p), 0, -1)), 1)
    assert len(p) >= 5
    assert (adjusted >= among_them * (1 - 1e-9)).all()


def test_variance_shares(once):
    """They are those of q and r. Neither a question in one arm nor an arm of one question counts."""

    def make(folder):
        cells = {"main,low": 0, "other,low": 0.2, "main,high": 0.6, "other,high": 1.2}
        rows = [
            f"{cell},{key},{m - 0.5},{m},{m + 0.5}"
            for key in "qr"
            for cell, least in cells.items()
            for m in (least, least + 0.2)
        ]
        for arm, key in (("main", "s"), ("side", "q")):
            rows += [f"{arm},{who},{key},0,{m},9" for who in ("low", "high") for m in (4, 5)]
        file = write_lines(folder / "a.csv", "arm,model_id,quantity_id,p05,p50,p95", *rows)
        cli("import", file, "--register", "--study", folder)
        return build_marts(folder, ["variance_shares"])

    shares = dict(
        query(
            once("shares", make),
            "select source, share from variance_shares where outcome = 'position'",
        )
    )
    assert shares == pytest.approx(
        {"model": 0.71, "arm": 0.17, "interaction": 0.03, "runs": 0.09, "stated": 0.29}, abs=5e-3
    )


def test_relative_skill_on_three_questions(worked):
    rows = query(
        worked,
        "select relative_skill, relative_skill_low from skill where arm = 'example' and model_id is not null order by all",
    )
    assert rows == [(pytest.approx(0.5**0.5), None), (pytest.approx(2**0.5), None)]


def test_the_skill_interval_is_the_jackknifes(worked):
    errors = MISSES[:, :, None] + [-0.5, 0, 0.5]
    scores = 2 * (((errors > 0) - np.array([0.05, 0.5, 0.95])) * errors).mean(axis=2)
    scores[1, :2] = np.nan

    def log_ratio(i, j, questions):
        both = [n for n in questions if not np.isnan(scores[[i, j], n]).any()]
        return np.log(scores[i, both].sum() / scores[j, both].sum())

    def interval(estimate, questions):
        left_out = [estimate([n for n in questions if n != omitted]) for omitted in questions]
        margin = stats.t.ppf(0.975, len(questions) - 1) * np.sqrt(
            (len(questions) - 1) * np.var(left_out)
        )
        return pytest.approx(np.exp(estimate(questions) + np.array([0, -margin, margin])))

    ends = "select relative_skill, relative_skill_low, relative_skill_high from {} where arm = 'contest' and {}"
    for i, model in enumerate(EXPERTS):
        own = np.flatnonzero(~np.isnan(scores[i]))
        [found] = query(worked, ends.format("skill", f"model_id = '{model}'"))
        assert found == interval(
            lambda questions, i=i: np.mean([log_ratio(i, j, questions) for j in range(3)]), own
        )
    [pair] = query(
        worked, ends.format("skill_pairs", "(model_id, other_model_id) = ('fair', 'wild')")
    )
    assert pair == interval(lambda questions: log_ratio(1, 2, questions), range(2, 14))
    [alone], [pool] = (
        query(worked, ends.format("skill", f"respondent_name = '{name}'"))
        for name in ("wild", "Pool of b")
    )
    assert pool == pytest.approx(alone)

    [row] = rows_of(worked, "from skill where (arm, model_id) = ('contest', 'wild')")
    wilson = stats.binomtest(int((abs(MISSES[2]) <= 0.5).sum()), 14).proportion_ci(method="wilson")
    assert (row["coverage_low"], row["coverage_high"]) == pytest.approx(tuple(wilson))


def test_a_dropout_is_left_out_of_cookes_weights(worked):
    rows = {row["model_id"]: row for row in rows_of(worked, "from expert_weights")}
    assert (rows["dropout"]["is_left_out"], rows["dropout"]["global_weight"]) == (True, 0)
    assert (rows["wild"]["n_effective"], rows["wild"]["levels"]) == (12, [0.05, 0.5, 0.95])
    assert rows["wild"]["calibration_score"] < 0.001


def test_few_of_the_papers_contrasts_exceed_run_noise(paper):
    counts = "select count(*) filter (p_bh < 0.05), count(*) from arm_contrasts where abs(center_change) > 1e-9"
    assert query(paper, counts) == [(28, 135)]
