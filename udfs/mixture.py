"""Mixtures of piecewise-uniform distributions, one distribution per run.

A run is a row of ascending knots. The bins between them are uniform, and a bin of zero width is an
atom. `masses` gives the bins' chances, as one row for all runs or a row for each. SciPy's
`rv_histogram` allows no atoms and its mixtures invert by bisection, so the mixture is solved here,
exactly.
"""

import numpy as np
from numpy.typing import NDArray

from udfs.levels import WHOLE, Levels

Floats = NDArray[np.float64]


def masses_of(levels: Levels | Floats) -> Floats:
    """Return the chances below, between and above the levels, which are in millionths."""
    edges = np.concatenate(([0], levels, [WHOLE]))
    masses: Floats = (edges[1:] - edges[:-1]) / WHOLE
    return masses


_REACHED_WITHIN = 1e-12
_RUNS_AT_ONCE = 16
_PROBES = 128  # knots at which the CDF is evaluated at once; more are narrowed down in rounds
_PROBE_BUDGET = 2048  # probes times runs: with many runs, more rounds of fewer probes are quicker


def run_variances(knots: Floats, masses: Floats) -> Floats:
    """Return each run's exact variance: that of its bins' midpoints, plus width² / 12 in each.

    >>> run_variances(np.array([[0, 0.25, 1]]), np.array([0.25, 0.75])) * 12
    array([1.])
    """
    midpoints = (knots[:, 1:] + knots[:, :-1]) / 2
    deviations = midpoints - (midpoints * masses).sum(axis=1, keepdims=True)
    variances: Floats = ((deviations**2 + np.diff(knots) ** 2 / 12) * masses).sum(axis=1)
    return variances


def mixture_quantiles(knots: Floats, probabilities: Floats, masses: Floats) -> Floats:
    """Return the smallest x at which the runs' average CDF reaches each probability."""
    weights = np.full((len(probabilities), len(knots)), 1 / len(knots))
    return weighted_quantiles(knots, weights, probabilities, masses)


def mixture_quantiles_by_weight(
    knots: Floats, weights: Floats, probabilities: Floats, masses: Floats
) -> Floats:
    """Return the quantiles of a weighted average of the runs. The weights need not sum to one."""
    kept = weights > 0
    knots, weights, masses = knots[kept], weights[kept], _masses_in(masses, kept)
    shares = np.broadcast_to(weights / weights.sum(), (len(probabilities), len(knots)))
    return weighted_quantiles(knots, shares, probabilities, masses)


def _masses_in(masses: Floats, rows: slice | NDArray[np.bool_]) -> Floats:
    return masses if masses.ndim == 1 else masses[rows]


def summed_cdf(knots: Floats, masses: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the distinct knots, and the sums over the runs of P(X < x) and P(X ≤ x) at each.

    Halves are solved apart and merged, so n runs take about n log n steps. One sweep that added up
    slopes would be quicker still, but a bin a rounding error wide would ruin its sum.
    """
    if len(knots) <= _RUNS_AT_ONCE:
        grid = np.unique(knots)
        before, at = (run_cdfs(knots, masses, grid, include_atoms=flag) for flag in (False, True))
        return grid, before.sum(axis=0), at.sum(axis=0)
    sides = slice(len(knots) // 2), slice(len(knots) // 2, None)
    halves = [summed_cdf(knots[side], _masses_in(masses, side)) for side in sides]
    grid = np.union1d(halves[0][0], halves[1][0])
    before, at = np.sum([cdf_at(*half, grid) for half in halves], axis=0)
    return grid, before, at


def cdf_at(grid: Floats, before: Floats, at: Floats, x: Floats) -> tuple[Floats, Floats]:
    """Evaluate a CDF that jumps from `before` to `at` on the grid, and is straight in between."""
    left = np.maximum(np.searchsorted(grid, x, "right") - 1, 0)
    right = np.minimum(left + 1, len(grid) - 1)
    share = np.clip(
        (x - grid[left]) / np.where(right > left, grid[right] - grid[left], np.inf), 0, 1
    )
    on_line = np.where(x < grid[0], 0, at[left] + share * (before[right] - at[left]))
    return np.where(x == grid[left], before[left], on_line), on_line


def weighted_quantiles(
    knots: Floats, weights: Floats, probabilities: Floats, masses: Floats
) -> Floats:
    """Solve one mixture for each row of `weights`, at the probability of the same position."""
    if not np.isfinite(knots).all() or (np.diff(knots) < 0).any():
        raise ValueError("a run's knots must be finite and ascending")
    if knots.shape[1] != masses.shape[-1] + 1:
        raise ValueError("a run needs two more knots than levels")
    return _solve(knots, masses, weights, probabilities, np.unique(knots))


def _solve(
    knots: Floats, masses: Floats, weights: Floats, probabilities: Floats, grid: Floats
) -> Floats:
    """Bracket each quantile between two probes; between adjacent knots the CDF is a line."""
    n_probes = min(len(grid), _PROBES, max(_PROBE_BUDGET // len(knots), 6))
    probes = np.arange(n_probes) * (len(grid) - 1) // max(n_probes - 1, 1)
    cdf = weights @ run_cdfs(knots, masses, grid[probes], include_atoms=True)
    n_short = (cdf < probabilities[:, None] - _REACHED_WITHIN).sum(axis=1)
    upper = np.minimum(n_short, len(probes) - 1)
    lower = np.maximum(upper - 1, 0)

    brackets, bracket_of = np.unique(upper, return_inverse=True)
    if len(probes) < len(grid):
        quantiles = np.empty(len(probabilities))
        for bracket in brackets:
            rows = upper == bracket
            inside = grid[probes[max(bracket - 1, 0)] : probes[bracket] + 1]
            quantiles[rows] = _solve(knots, masses, weights[rows], probabilities[rows], inside)
        return quantiles

    each = np.arange(len(probabilities))
    start = cdf[each, lower]
    end = (weights @ run_cdfs(knots, masses, grid[brackets], include_atoms=False))[each, bracket_of]
    on_line = (upper > 0) & (end > probabilities + _REACHED_WITHIN)
    share = (probabilities - start) / np.where(on_line, end - start, 1)
    solved: Floats = np.where(
        on_line, grid[lower] + share * (grid[upper] - grid[lower]), grid[upper]
    )
    return solved


def run_cdfs(knots: Floats, masses: Floats, x: Floats, *, include_atoms: bool) -> Floats:
    """Return P(X ≤ x), or P(X < x), for each run (rows) at each x (columns)."""
    edges = knots.T[:, :, None]
    filled = x - edges[:-1]
    with np.errstate(all="ignore"):
        filled /= abs(edges[1:] - edges[:-1])  # from 0 to -0 is -0, which would flip the sign
    # An atom exactly at x gave 0/0. The first of these two replaces that NaN by its own bound.
    clips = [(np.fmin, 1.0), (np.fmax, 0.0)]
    for clip, bound in clips if include_atoms else reversed(clips):
        clip(filled, bound, out=filled)
    if masses.ndim == 1:
        cdfs: Floats = masses @ filled.reshape(len(masses), -1)
    else:
        cdfs = np.einsum("rb,brx->rx", masses, filled)
    return cdfs.reshape(len(knots), len(x))


def run_quantiles(knots: Floats, masses: Floats, runs: NDArray[np.intp], chances: Floats) -> Floats:
    """Return the quantile of each of the given runs, at the chance in the same position.

    >>> knots, masses = np.array([[0.0, 1, 5]]), np.array([0.5, 0.5])
    >>> run_quantiles(knots, masses, np.array([0, 0]), np.array([0.25, 0.75]))
    array([0.5, 3. ])
    """
    masses = np.broadcast_to(masses, (len(knots), knots.shape[1] - 1))
    reached = masses.cumsum(axis=1)
    bins = np.minimum((reached[runs] < chances[:, None]).sum(axis=1), masses.shape[1] - 1)
    left_to_go = (reached[runs, bins] - chances) / np.maximum(masses[runs, bins], 1e-300)
    start, end = knots[runs, bins], knots[runs, bins + 1]
    quantiles: Floats = end - (end - start) * left_to_go.clip(0, 1)
    return quantiles
