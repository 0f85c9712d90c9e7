"""Quantiles of a mixture of normal distributions."""

import numpy as np
from scipy.special import ndtr, ndtri

from udfs.mixture import Floats

_TOLERANCE = 1e-11  # in probability
_MAX_STEPS = 200


def normal_mixture_quantiles(
    means: Floats, sds: Floats, probabilities: Floats, weights: Floats | None = None
) -> Floats:
    """Invert the weighted average of normal CDFs; weights are equal unless given.

    Newton's method runs on the probit scale, where one normal is a straight line, and falls back
    on bisection. It needs about a third of the CDF evaluations of SciPy's bracketing solvers,
    which matters for the 3,321 components of a Bayes posterior.
    """
    weights = np.full(len(means), 1 / len(means)) if weights is None else weights
    return np.array([_quantile(means, sds, weights, p) for p in probabilities])


def _quantile(means: Floats, sds: Floats, weights: Floats, probability: float) -> float:
    target = ndtri(probability)
    own_quantiles = means + target * sds
    low, high = own_quantiles.min(), own_quantiles.max()
    x = float(np.clip(weights @ own_quantiles, low, high))
    heights = weights / sds
    for _ in range(_MAX_STEPS):
        z = (x - means) / sds
        cdf = weights @ ndtr(z)
        if abs(cdf - probability) < _TOLERANCE:
            break
        low, high = (x, high) if cdf < probability else (low, x)
        probit = ndtri(cdf)
        with np.errstate(all="ignore"):
            step = (target - probit) * np.exp(-(probit**2) / 2) / (heights @ np.exp(-(z**2) / 2))
        previous, x = x, float(x + step if low < x + step < high else (low + high) / 2)
        if x == previous:
            break
    return x
