"""One tail: its worked examples, and the same interval wherever a pool is shown."""

import csv
import io
import json
import re

import numpy as np
import pytest
from scipy import optimize, stats

import beliefs
from tests.beliefs.priors.test_take import FRISCH, priors
from tests.support import KEYS, cli, query, read_csv, value, write_csv, write_lines

# The two outermost levels on a side, in percent, and the length of its tail in gaps between them.
LENGTHS = {
    (75, 95): 0.8612,
    (50, 95): 0.5081,
    (50, 90): 0.7388,
    (50, 75): 1.7691,
    (97.5, 99): 1.8498,
}
COMMUTES = [np.array([20, 27, 32, 37, 45]) + n / 2 - 2.25 for n in range(10)]


@pytest.fixture(scope="module")
def tails(once):
    """Four quantities. Each respondent on `levels` states 1, 2, 3 and so on, at its own levels."""

    def make(folder):
        write_lines(folder / "study.toml", "runs = 1")
        write_lines(
            folder / "quantities.csv",
            "quantity_id,name,definition,lower_support,upper_support",
            *("levels,L,D,,", "free,F,D,,", "bounded,B,D,0.5,1000", "commute,C,D,0,1440"),
        )
        answers = [
            ("a", "free", (1, 2, 3, 4.5, 8)),
            ("b", "free", (2, 2, 3, 4, 10)),
            ("a", "bounded", (1, 2, 3, 4.5, 8)),
            *(("ab"[n % 2], "commute", values) for n, values in enumerate(COMMUTES)),
        ]
        rows = [
            {"model_id": who, "quantity_id": key} | dict(zip(KEYS, values, strict=True))
            for who, key, values in answers
        ]
        for inner, outer in LENGTHS:
            levels = sorted({100 - outer, 100 - inner, 50, inner, outer})
            stated = {f"p{level:02g}": n for n, level in enumerate(levels, start=1)}
            rows.append({"model_id": f"{inner}-{outer}", "quantity_id": "levels"} | stated)
        rows.append({"model_id": "ends", "quantity_id": "levels", "p01": 0, "p05": 1, "p95": 2})
        cli("import", write_csv(folder / "answers.csv", rows), "--register", "--study", folder)
        return cli("build", cwd=folder)

    return once("tails", make)


def knots_of(study, model, quantity):
    knots = "select belief.knots from runs where (model_id, quantity_id) = (?, ?)"
    return value(study, knots, model, quantity)


@pytest.mark.parametrize(("levels", "length"), [*LENGTHS.items(), ((5, 95), 0.2540)])
def test_a_tail_has_the_mean_of_the_normal_tail_through_the_outermost_quantiles(
    tails, levels, length
):
    model = "ends" if levels == (5, 95) else "{}-{}".format(*levels)
    gaps = np.diff(knots_of(tails, model, "levels"))
    assert gaps[-1] == pytest.approx(length, abs=5e-5)
    if model != "ends":  # whose levels are not symmetric
        assert gaps[0] == pytest.approx(length, abs=5e-5)
    inner, outer = stats.norm.ppf(np.array(levels) / 100)
    normal_mean = (stats.truncnorm(outer, np.inf).mean() - outer) / (outer - inner)
    assert gaps[-1] / 2 == pytest.approx(normal_mean)


def test_a_bound_only_cuts_a_tail_short(tails):
    assert knots_of(tails, "a", "free") == pytest.approx(
        [0.1388, 1, 2, 3, 4.5, 8, 11.0143], abs=5e-5
    )
    assert knots_of(tails, "a", "bounded") == pytest.approx(
        [0.5, 1, 2, 3, 4.5, 8, 11.0143], abs=5e-5
    )
    means = "select pooled_mean(list(belief)), pooled_mean(list(knots)) from runs where (model_id, quantity_id) = ('a', 'free')"
    assert query(tails, means) == [pytest.approx((3.6163, 3.6163), abs=5e-5)]


def test_beside_a_gap_of_zero_a_tail_is_a_quarter_of_the_range(tails):
    assert knots_of(tails, "b", "free")[0] == 2 - (10 - 2) / 4


def test_true_bounds_leave_the_mean_of_ten_commutes_where_it_was(tails):
    mean = 32 + 0.2 * (9 - 8.5) + 0.05 * (13 - 12 + 0.8612 * (8 - 7) / 2)
    assert beliefs.open(tails).pool("commute").mean() == pytest.approx(mean, abs=1e-4)


def test_a_study_of_four_quantities_exports_seven_tables_or_fewer(tails):
    tables = {file.name for file in tails.glob("exports/*.csv")} - {"index.csv"}
    assert tables == {"answers.csv"} | {
        row["file"] for row in read_csv(tails / "exports/index.csv")
    }
    assert 0 < len(tables) <= 7


def test_the_frisch_elasticity_has_one_interval_everywhere(paper):
    chosen = f"where arm = 'main' and quantity_id = '{FRISCH}'"
    [mart] = query(paper, f"select pooled_p05, pooled_p50, pooled_p95 from panel_beliefs {chosen}")
    assert mart == pytest.approx((0.078, 0.427, 1.236), abs=5e-4)
    for column in ("belief", "knots"):
        macro = f"select [pooled_quantile(list({column}), p) for p in [0.05, 0.5, 0.95]] from runs {chosen}"
        assert value(paper, macro) == pytest.approx(mart)
    assert beliefs.open(paper).pool("frisch").ppf([0.05, 0.5, 0.95]) == pytest.approx(mart)

    shown = re.search(
        r"Pool of 31 +465 +(\S+) +\[(\S+), (\S+)\]", cli("show", "frisch", "--study", paper)
    )
    assert [float(shown[n]) for n in (2, 1, 3)] == pytest.approx(mart, rel=1e-3)
    [row] = csv.DictReader(io.StringIO(priors(paper, "--to", "csv", "--quantity", "frisch")[0]))
    assert float(row["median"]) == pytest.approx(mart[1])
    code, _ = priors(paper, "--to", "stan", "--quantity", "frisch")
    written = json.loads(re.search(r"interval is (\[.*\])", code)[1])
    assert written == pytest.approx([mart[0], mart[2]], rel=5e-3)


def test_a_cell_is_the_pool_that_python_gives(paper):
    study, gains = beliefs.open(paper), "tax.capital_gains_realizations.elasticity"
    ends = "select pooled_p05, pooled_p50, pooled_p95 from cells where (arm, model_id, quantity_id) = ('main', ?, ?)"
    for model in ("gpt-5.4", "gemini-3.5-flash"):
        pool = study.pool(gains, where=f"model_id = '{model}'")
        assert query(paper, ends, model, gains) == [pytest.approx(pool.ppf([0.05, 0.5, 0.95]))]


def test_the_papers_pools_are_within_a_hundredth_of_those_with_true_normal_tails(paper):
    levels = np.array([0.05, 0.25, 0.5, 0.75, 0.95])
    z = stats.norm.ppf(levels)

    def chance(x, runs):
        """Each run is straight between its quantiles, and normal beyond them."""
        with np.errstate(all="ignore"):
            below = stats.norm.cdf(
                z[0] - (runs[:, 0] - x) / (runs[:, 1] - runs[:, 0]) * (z[1] - z[0])
            )
            above = stats.norm.cdf(
                z[4] + (x - runs[:, 4]) / (runs[:, 4] - runs[:, 3]) * (z[4] - z[3])
            )
        inside = [np.interp(x, run, levels) for run in runs]
        return np.select([x < runs[:, 0], x > runs[:, 4]], [below, above], inside).mean()

    pools = query(
        paper,
        """select list(quantiles), any_value(pooled_p95 - pooled_p05)
        from runs join panel_beliefs using (arm, quantity_id) where is_usable group by quantity_id""",
    )
    assert len(pools) == 26
    for quantiles, width in pools:
        runs = np.array(quantiles)
        low, high = (
            optimize.brentq(
                lambda x, p=p, runs=runs: chance(x, runs) - p, runs.min() - 1, runs.max() + 1
            )
            for p in (0.05, 0.95)
        )
        assert width == pytest.approx(high - low, rel=0.01)
