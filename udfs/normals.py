"""Quantiles of a mixture of normal distributions."""

import math

import numpy as np
from scipy.special import ndtr, ndtri

from udfs.mixture import Floats

_NEAR = 1e-4  # on the probit scale. Halley's step from here leaves an error of about its cube.
_HALLEY_STEPS = 20
_MAX_STEPS = 200


def normal_mixture_quantiles(
    means: Floats, sds: Floats, probabilities: Floats, weights: Floats | None = None
) -> Floats:
    """Invert the weighted average of normal CDFs; weights are equal unless given.

    Halley's method runs on the probit scale, where one normal is a straight line, and falls back
    on bisection. It needs far fewer evaluations of the CDF than SciPy's bracketing solvers, which
    matters for the 3,321 components of a Bayes posterior.
    """
    weights = np.full(len(means), 1 / len(means)) if weights is None else weights
    components = _Components(means, 1 / sds, weights)
    return np.array([_quantile(components, float(ndtri(p))) for p in probabilities])


class _Components:
    def __init__(self, means: Floats, inverse_sds: Floats, weights: Floats) -> None:
        self.means, self.inverse_sds, self.weights = means, inverse_sds, weights
        self.heights = weights * inverse_sds

    def probit(self, x: float) -> tuple[float, float, float]:
        """Return the probit of the CDF at x, with its first two derivatives."""
        z = (x - self.means) * self.inverse_sds
        value = float(ndtri(min(max(self.weights @ ndtr(z), 1e-15), 1 - 1e-15)))
        densities = np.exp(np.maximum(-0.5 * z * z, -300)) * self.heights
        scale = math.exp(value**2 / 2)
        slope = scale * float(densities.sum())
        return value, slope, value * slope**2 - scale * float(densities @ (z * self.inverse_sds))


def _quantile(components: _Components, target: float) -> float:
    own_quantiles = components.means + target / components.inverse_sds
    low, high = float(own_quantiles.min()), float(own_quantiles.max())
    x = min(max(float(components.weights @ own_quantiles), low), high)
    for attempt in range(_MAX_STEPS):
        value, slope, curvature = components.probit(x)
        miss = value - target
        low, high = (x, high) if miss < 0 else (low, x)
        bend = miss * curvature / (2 * slope)
        is_smooth = abs(bend) < slope / 2 and attempt < _HALLEY_STEPS
        proposal = x - miss / (slope - bend) if is_smooth else math.inf
        if not low <= proposal <= high:
            proposal = (low + high) / 2
        elif abs(miss) < _NEAR and abs(bend) < slope * _NEAR * 10:
            return proposal
        if proposal == x:
            break
        x = proposal
    return x
