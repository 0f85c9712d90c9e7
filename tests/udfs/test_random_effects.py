import numpy as np
import pytest
from scipy import integrate, stats

from tests.support import read_csv, shared
from udfs.random_effects import bayes, reml


@pytest.mark.parametrize("dataset", ["bcg", "raudenbush1985", "hine1989", "normand1999"])
def test_reml_matches_metafor_to_within_a_grid_step(dataset):
    folder = shared("reference-data/reml")
    rows = [row for row in read_csv(folder / "effects.csv") if row["dataset"] == dataset]
    y, v = (np.array([float(row[column]) for row in rows]) for column in ("yi", "vi"))
    [expected] = [row for row in read_csv(folder / "expected.csv") if row["dataset"] == dataset]
    step = (100 * max(y.var(), v.mean(), 1 / 16) / 1e-8) ** (1 / 159)
    fit, tau2 = reml(y, v), float(expected["tau2"])
    assert tau2 / step <= fit.tau**2 <= tau2 * step
    assert fit.center == pytest.approx(float(expected["mu"]), abs=0.03 * float(expected["se_mu"]))


def test_reml_of_agreeing_runs_has_a_closed_form():
    fit = reml(np.full(4, 2.0), np.full(4, 9.0))
    z = stats.norm.ppf(0.95)
    assert (fit.tau, fit.center) == pytest.approx((0, 2))
    assert (fit.latent_p95, fit.predictive_p95) == pytest.approx((2 + 1.5 * z, 2 + 3 * z))


def test_corrected_bayes_approximates_the_posterior_integral():
    y, v = np.array([0.1, 0.9, 1.4, -0.6]), np.array([0.2, 0.3, 0.1, 0.2])
    s = y.std()

    def density(scale, tau):
        covariance = np.diag(tau**2 + scale * v) + (5 * s) ** 2
        deviation = y - y.mean()
        likelihood = np.exp(-deviation @ np.linalg.solve(covariance, deviation) / 2)
        prior = np.exp(-((tau / s) ** 2 + (np.log(scale) / 0.75) ** 2) / 2) / scale
        return likelihood * prior / np.sqrt(np.linalg.det(covariance))

    box = {"a": 0, "b": 10 * s, "gfun": 0.25, "hfun": 4, "epsabs": 1e-4}
    total = integrate.dblquad(density, **box)[0]
    mean_tau = integrate.dblquad(lambda scale, tau: tau * density(scale, tau), **box)[0] / total
    assert bayes(y, v, integrate=True).tau == pytest.approx(mean_tau, rel=0.005)
    assert bayes(y, v, integrate=False).tau < 0.7 * mean_tau


@pytest.mark.parametrize("fit", [reml, lambda y, v: bayes(y, v, True)])
@pytest.mark.parametrize("variance", [0, 0.3])
def test_summaries_move_with_the_data(fit, variance):
    y, v = np.array([1.0, 1.5, 3]), np.full(3, variance)
    here, there = fit(y, v), fit(y + 100, v)
    assert there.predictive_p05 - 100 == pytest.approx(here.predictive_p05)
    assert here.predictive_p05 < here.latent_p05 < here.center < here.latent_p95
