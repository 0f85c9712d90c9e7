"""Random-effects summaries of a cell: runs are noisy readings y, of variance v, of one belief.

Both estimators search the fixed grids of Ghenis (2026), so that its figures can be matched. A
general optimiser or sampler would not land on the same points.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from udfs.mixture import Floats
from udfs.normals import normal_mixture_quantiles

_ENDS = np.array([0.05, 0.95])
_SMALLEST_VARIANCE = 1e-12
_NEGLIGIBLE_WEIGHT = 1e-13
_SCALES = np.geomspace(0.25, 4, 41)
_LOG_SCALE_PRIOR_SD = 0.75


@dataclass(frozen=True)
class Summary:
    """The latent belief with its 90% interval, and the 90% interval for a new run."""

    center: float
    latent_p05: float
    latent_p95: float
    predictive_p05: float
    predictive_p95: float
    tau: float


def reml(y: Floats, v: Floats) -> Summary:
    """Minimise Σ ln(v + τ²) + ln Σw + Σ w (y − μ)² over τ², where w = 1 / (v + τ²)."""
    largest = max(100 * _spread(y, v) ** 2, 1)
    tau2 = np.append(0, _log_spaced(1e-8, largest, 160))
    w = 1 / np.maximum(v + tau2[:, None], _SMALLEST_VARIANCE)
    precision = w.sum(axis=1)
    mu = w @ y / precision
    deviance = np.log(precision) + (w * (y - mu[:, None]) ** 2 - np.log(w)).sum(axis=1)
    best = deviance.argmin()
    latent = mu[best] + ndtri(_ENDS) / np.sqrt(precision[best])
    predictive = mu[best] + ndtri(_ENDS) * np.sqrt(tau2[best] + v.mean())
    return Summary(*np.r_[mu[best], latent, predictive, np.sqrt(tau2[best])])


def bayes(y: Floats, v: Floats, integrate: bool) -> Summary:
    """Summarise the posterior of y ~ N(μ, τ² + λv) on a grid in τ and λ, μ integrated out.

    With `integrate`, a grid point weighs its density times its share of the grid, as the
    trapezoid rule has it. Without, it weighs its density alone, as in the paper.
    """
    spread = _spread(y, v)
    taus = np.append(0, _log_spaced(max(spread / 1000, 1e-4), max(10 * spread, 0.5), 80))
    scales = _SCALES if v.mean() > 0 else np.ones(1)
    tau, scale = np.repeat(taus, len(scales)), np.tile(scales, len(taus))

    # Measured from their mean, the runs have a prior mean of zero.
    deviations = y - y.mean()
    log_likelihood, mu, mu_variance = _integrate_mu(deviations, v, tau, scale, max(5 * spread, 1))
    log_prior = -((tau / spread) ** 2 + (np.log(scale) / _LOG_SCALE_PRIOR_SD) ** 2) / 2
    log_density = log_likelihood + log_prior - np.log(scale)
    weights = np.exp(log_density - log_density.max())
    if integrate:
        weights *= np.outer(_trapezoid_weights(taus), _trapezoid_weights(scales)).ravel()
    weights /= weights.sum()

    kept = weights > _NEGLIGIBLE_WEIGHT

    means, shares = mu[kept], weights[kept]

    def quantiles(variance: Floats, probabilities: Floats) -> Floats:
        sds = np.sqrt(variance[kept])
        return float(y.mean()) + normal_mixture_quantiles(means, sds, probabilities, shares)

    latent = quantiles(mu_variance, np.append(0.5, _ENDS))
    predictive = quantiles(mu_variance + tau**2 + scale * v.mean(), _ENDS)
    return Summary(*np.r_[latent, predictive, weights @ tau])


def _log_spaced(first: float, last: float, n: int) -> Floats:
    """`np.geomspace`, without the checks that cost more than a whole REML fit."""
    points: Floats = first * (last / first) ** (np.arange(n) / (n - 1))
    return points


def _spread(y: Floats, v: Floats) -> float:
    return float(max(y.std(), np.sqrt(v.mean()), 0.25))


def _integrate_mu(
    y: Floats, v: Floats, tau: Floats, scale: Floats, prior_sd: float
) -> tuple[Floats, Floats, Floats]:
    """Return the log likelihood, E[μ] and Var[μ] at each grid point, for μ ~ N(0, prior_sd²)."""
    distinct, group = np.unique(v, return_inverse=True)  # models repeat themselves a great deal
    counts, sums, squares = (np.bincount(group, y**power) for power in range(3))
    w = distinct[:, None] * scale
    w += tau**2
    np.reciprocal(np.maximum(w, _SMALLEST_VARIANCE, out=w), out=w)
    precision = counts @ w + prior_sd**-2
    mu = sums @ w / precision
    misfit = squares @ w - precision * mu**2
    return (counts @ np.log(w, out=w) - np.log(precision) - misfit) / 2, mu, 1 / precision


def _trapezoid_weights(grid: Floats) -> Floats:
    if len(grid) == 1:
        return np.ones(1)
    padded = np.pad(grid, 1, mode="edge")
    return (padded[2:] - padded[:-2]) / 2
