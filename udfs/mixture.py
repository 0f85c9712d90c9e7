"""Mixtures of piecewise-uniform distributions, one distribution per run.

A run is seven ascending knots. The six bins between them are uniform, and a bin of zero width is
an atom. SciPy's `rv_histogram` allows no atoms and its mixtures invert by bisection, so the
mixture is solved here, exactly.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

MASSES = np.array([0.05, 0.20, 0.25, 0.25, 0.20, 0.05])
_REACHED_WITHIN = 1e-12
_PROBES = 128  # knots at which the CDF is evaluated at once; more are narrowed down in rounds
_PROBE_BUDGET = 2048  # probes times runs: with many runs, more rounds of fewer probes are quicker


def run_variances(knots: Floats) -> Floats:
    """Return each run's exact variance: that of its bins' midpoints, plus width² / 12 in each.

    >>> run_variances(np.array([[0, 0.05, 0.25, 0.5, 0.75, 0.95, 1]])) * 12
    array([1.])
    """
    midpoints = (knots[:, 1:] + knots[:, :-1]) / 2
    deviations = midpoints - (midpoints * MASSES).sum(axis=1, keepdims=True)
    variances: Floats = ((deviations**2 + np.diff(knots) ** 2 / 12) * MASSES).sum(axis=1)
    return variances


def mixture_quantiles(knots: Floats, probabilities: Floats) -> Floats:
    """Return the smallest x at which the runs' average CDF reaches each probability."""
    weights = np.full((len(probabilities), len(knots)), 1 / len(knots))
    return weighted_quantiles(knots, weights, probabilities)


def mixture_quantiles_by_weight(knots: Floats, weights: Floats, probabilities: Floats) -> Floats:
    """The same, for runs whose weights need not sum to one."""
    knots, weights = knots[weights > 0], weights[weights > 0]
    shares = np.broadcast_to(weights / weights.sum(), (len(probabilities), len(knots)))
    return weighted_quantiles(knots, shares, probabilities)


def mixture_cdf(knots: Floats, x: Floats, *, include_atoms: bool) -> Floats:
    """Return the equal mixture's P(X ≤ x), or P(X < x), a few points at a time to bound memory."""
    parts = (x[start : start + _PROBES] for start in range(0, len(x), _PROBES))
    cdfs = [_run_cdfs(knots, part, include_atoms=include_atoms).mean(axis=0) for part in parts]
    return np.concatenate(cdfs)


def weighted_quantiles(knots: Floats, weights: Floats, probabilities: Floats) -> Floats:
    """Solve one mixture for each row of `weights`, at the probability of the same position."""
    if not np.isfinite(knots).all() or (np.diff(knots) < 0).any():
        raise ValueError("a run's knots must be finite and ascending")
    return _solve(knots, weights, probabilities, np.unique(knots))


def _solve(knots: Floats, weights: Floats, probabilities: Floats, grid: Floats) -> Floats:
    """Bracket each quantile between two probes; between adjacent knots the CDF is a line."""
    n_probes = min(len(grid), _PROBES, max(_PROBE_BUDGET // len(knots), 6))
    probes = np.arange(n_probes) * (len(grid) - 1) // max(n_probes - 1, 1)
    cdf = weights @ _run_cdfs(knots, grid[probes], include_atoms=True)
    n_short = (cdf < probabilities[:, None] - _REACHED_WITHIN).sum(axis=1)
    upper = np.minimum(n_short, len(probes) - 1)
    lower = np.maximum(upper - 1, 0)

    brackets, bracket_of = np.unique(upper, return_inverse=True)
    if len(probes) < len(grid):
        quantiles = np.empty(len(probabilities))
        for bracket in brackets:
            rows = upper == bracket
            inside = grid[probes[max(bracket - 1, 0)] : probes[bracket] + 1]
            quantiles[rows] = _solve(knots, weights[rows], probabilities[rows], inside)
        return quantiles

    each = np.arange(len(probabilities))
    start = cdf[each, lower]
    end = (weights @ _run_cdfs(knots, grid[brackets], include_atoms=False))[each, bracket_of]
    on_line = (upper > 0) & (end > probabilities + _REACHED_WITHIN)
    share = (probabilities - start) / np.where(on_line, end - start, 1)
    solved: Floats = np.where(
        on_line, grid[lower] + share * (grid[upper] - grid[lower]), grid[upper]
    )
    return solved


def _run_cdfs(knots: Floats, x: Floats, *, include_atoms: bool) -> Floats:
    """Return P(X ≤ x), or P(X < x), for each run (rows) at each x (columns)."""
    edges = knots.T[:, :, None]
    filled = x - edges[:-1]
    with np.errstate(all="ignore"):
        filled /= abs(edges[1:] - edges[:-1])  # from 0 to -0 is -0, which would flip the sign
    # An atom exactly at x gave 0/0. The first of these two replaces that NaN by its own bound.
    clips = [(np.fmin, 1.0), (np.fmax, 0.0)]
    for clip, bound in clips if include_atoms else reversed(clips):
        clip(filled, bound, out=filled)
    cdfs: Floats = MASSES @ filled.reshape(len(MASSES), -1)
    return cdfs.reshape(len(knots), len(x))
