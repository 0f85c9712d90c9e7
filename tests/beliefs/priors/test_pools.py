"""Draws and fits, against the worked examples, SciPy and the paper's pools."""

import csv
import io
import os
import shutil
import sys
import types
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from scipy import stats

import beliefs
from beliefs.priors.model_code import write_model
from beliefs.priors.pool import Pool
from beliefs.scales import Scale
from tests.beliefs.priors.test_take import FRISCH, priors
from tests.support import cli, query, run, value, write_lines

LEVELS = np.array([0.05, 0.25, 0.5, 0.75, 0.95])
INF = np.inf
pytestmark = pytest.mark.filterwarnings("ignore::beliefs.StudyWarning")


def pool_of(*runs, lower=-INF, upper=INF, key="q", scale=None, gaps=0.8612):
    """Pool runs at the standard levels, by default with the tails that a build gives them."""
    scale = scale or Scale()
    t = scale.to_working(runs)
    ends = t[:, 0] - gaps * (t[:, 1] - t[:, 0]), t[:, 4] + gaps * (t[:, 4] - t[:, 3])
    knots = np.column_stack([ends[0], t, ends[1]]).clip(*scale.to_working([lower, upper]))
    masses = np.diff([0, *LEVELS, 1])
    return Pool(
        key, f"<{key}>\n", None, lower, upper, ("m",), scale, knots, masses, np.ones(len(t))
    )


@pytest.mark.parametrize("scale", [Scale(), Scale("log", 0), Scale("logit", 0, 20)])
def test_draws_quantiles_chances_and_the_mean_agree(scale):
    pool = pool_of((1, 2, 3, 4.5, 8), (2, 5, 6, 9, 15), lower=0, upper=20, scale=scale)
    levels = (np.arange(4000) + 0.5) / 4000
    assert pool.cdf(quantiles := pool.ppf(levels)) == pytest.approx(levels, abs=1e-9)
    assert pool.mean() == pytest.approx(quantiles.mean(), rel=1e-3)
    draws = pool.rvs(4000, random_state=1)
    assert stats.kstest(draws, pool.cdf).pvalue > 0.01
    assert 0 <= draws.min() < draws.max() <= 20


def test_the_worked_fits():
    fit = pool_of((1, 2, 3, 4.5, 8), lower=0).fit()
    assert (fit.family, fit.has_two_modes, fit.caution) == ("lognormal", False, None)
    assert [*fit.parameters.values(), fit.misfit] == pytest.approx(
        [1.096, 0.61, 0, 0.014], abs=5e-4
    )
    fit = pool_of((1, 2, 3, 4, 5), (11, 12, 13, 14, 15), gaps=0.25).fit()
    assert (round(fit.misfit, 3), fit.has_two_modes) == (0.116, True)
    assert "Use draws" in fit.caution


TRUTHS = [
    ("normal", stats.norm(3, 2), -INF, INF),
    ("student_t", stats.t(3, -5, 0.1), -INF, INF),
    ("lognormal", stats.lognorm(0.9, -1, 4), -1, INF),
    ("gamma", stats.gamma(1.5, 0, 7), 0, INF),
    ("beta", stats.beta(0.8, 3, 2, 5), 2, 7),
]


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
@pytest.mark.parametrize(("family", "truth", "lower", "upper"), TRUTHS)
def test_each_family_is_recovered_in_any_unit(family, truth, lower, upper, unit):
    fit = pool_of(truth.ppf(LEVELS) * unit, lower=lower * unit, upper=upper * unit).fit()
    assert (fit.family, fit.misfit) == (family, pytest.approx(0, abs=1e-6))
    assert fit.distribution.ppf([0.01, 0.99]) / unit == pytest.approx(truth.ppf([0.01, 0.99]), 1e-4)


def test_what_cannot_be_fitted_says_so():
    with pytest.raises(beliefs.StudyError, match="three different"):
        pool_of((1, 1, 1, 2, 2)).fit()
    with pytest.raises(beliefs.StudyError, match="lower_support"):
        pool_of((1, 2, 3, 4, 5)).fit("gamma")
    pressed = pool_of((-9, -4, -2, -0.5, -0.1), upper=0)
    with pytest.raises(beliefs.StudyError, match="within its bounds"):
        pressed.fit()
    assert "out of bounds" in pressed.fit("normal").caution


def test_the_pymc_file_runs_and_draws_from_the_fits(monkeypatch):
    """SciPy stands in for PyMC, with the parameters that PyMC's docs give. Each draw is a 90% quantile."""
    pymc = types.SimpleNamespace(
        Model=io.StringIO,
        Deterministic=lambda name, x: x,
        Normal=lambda name, mu, sigma: stats.norm.ppf(0.9, mu, sigma),
        StudentT=lambda name, nu, mu, sigma: stats.t.ppf(0.9, nu, mu, sigma),
        LogNormal=lambda name, mu, sigma: np.exp(stats.norm.ppf(0.9, mu, sigma)),
        Gamma=lambda name, alpha, beta: stats.gamma.ppf(0.9, alpha) / beta,
        Beta=lambda name, alpha, beta: stats.beta.ppf(0.9, alpha, beta),
    )
    monkeypatch.setitem(sys.modules, "pymc", pymc)
    names = {
        "a.b": "a_b",
        "a/b": "a_bX",
        "lambda": "q_lambda",
        '2030"': "q_2030",
        "model": "q_model",
    }
    pools = [
        pool_of(truth.ppf(LEVELS), lower=lower, upper=upper, key=key)
        for key, (_, truth, lower, upper) in zip(names, TRUTHS, strict=True)
    ]
    exec(write_model("pymc", pools, [], print), drawn := {})
    expected = [truth.ppf(0.9) for _, truth, *_ in TRUTHS]
    assert [drawn[name] for name in names.values()] == pytest.approx(expected, rel=1e-5)
    stan = write_model("stan", pools, [], print)
    assert "real<lower=2.0, upper=7.0> q_model;" in stan
    assert "(q_model - 2.0) / 5.0 ~ beta(0.8, 3.0);" in stan
    assert "(q_lambda + 1.0) ~ lognormal(1.386294, 0.9);" in stan
    ET.fromstring(pools[0]._repr_svg_())


def test_the_papers_draws_stay_near_what_the_models_said(paper):
    """Only the paper's own tails run out to the bounds, and true normal ones are close to ours."""
    study = beliefs.open(paper)
    to_bounds = """
        select pooled_quantile(list(belief), ?) from paper_runs
        where arm = 'main' and is_usable and quantity_id = ?
    """
    for name, level, normal, bounded in (
        ("frisch", 0.99, 1.71, 8.2),
        ("discount", 0.01, 0.886, 0.18),
    ):
        pool = study.pool(name)
        assert pool.ppf(level) == pytest.approx(normal, rel=0.02)
        assert value(paper, to_bounds, level, pool.quantity_id) == pytest.approx(bounded, rel=0.03)

    text, _ = priors(paper, "--to", "csv", "--quantity", "frisch", "--draws", "4000")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert {row["quantity_id"] for row in rows} == {FRISCH}
    assert np.mean([float(row["value"]) > 3 for row in rows]) < 0.001
    assert value(paper, to_bounds, 0.97, FRISCH) > 3


@pytest.mark.filterwarnings("error")
def test_a_prior_keeps_the_minus_signs_that_the_papers_parser_lost(paper):
    gains, flash = "tax.capital_gains_realizations.elasticity", "model_id = 'gemini-3.5-flash'"
    assert value(paper, "select reading from paper_study") == "published"
    text, notes = priors(paper, "--to", "csv", "--quantity", gains, "--where", flash)
    [row] = csv.DictReader(io.StringIO(text))
    assert float(row["median"]) < 0
    assert "reading" not in notes
    assert beliefs.open(paper).pool(gains, where=flash).median() == float(row["median"])
    assert (
        max(
            x
            for (x,) in query(
                paper,
                f"select p50 from runs where arm = 'main' and {flash} and quantity_id = ?",
                gains,
            )
        )
        < 0
    )


def test_an_open_study_reads_the_marts_holds_no_lock_and_warns_when_stale(small, tmp_path):
    folder = shutil.copytree(small, tmp_path / "study")
    study = beliefs.open(folder)
    cells = study.sql("from cells where arm = ?", ["main"])
    pool = study.pool("w", where="model_id = 'b'", arm="mechanism")
    expected = (
        "select pooled_p95 from cells where (arm, model_id, quantity_id) = ('mechanism', 'b', 'w')"
    )
    assert pool.ppf(0.95) == pytest.approx(value(folder, expected))
    with pytest.raises(beliefs.StudyError, match="read-only"):
        study.sql("drop table cells")
    with pytest.raises(beliefs.StudyError, match="weights should be"):
        study.pool("w", weights="1; --")

    cli("import", "--retract", 1, cwd=folder)  # which needs the database to itself
    assert cells.filter("model_id = 'a'").df().shape[0] == 4
    with pytest.warns(beliefs.StudyWarning, match="out of date"):
        study.pool("w")
    assert "fitted" in cli("priors", "--to", "pymc", "--draws", 2, "--study", folder, status=1)


def test_importing_is_light_and_a_hidden_package_is_explained(small, tmp_path):
    script = (
        "import sys, beliefs; assert 'duckdb' not in sys.modules;"
        f"print(beliefs.open({str(small)!r}).pool('w')); assert not {{'dbt', 'litellm'}} & set(sys.modules)"
    )
    write_lines(tmp_path / "warehouse/data.csv", "a")
    assert "<Pool of w" in run("python", "-c", script, cwd=tmp_path)
    write_lines(tmp_path / "ingest/__init__.py", "")
    explained = "import beliefs\ntry: beliefs.open\nexcept ImportError as error: print(error)"
    assert f"hidden by {tmp_path}{os.sep}ingest" in run("python", "-c", explained, cwd=tmp_path)
