"""The mixture functions for runs at any levels, each run with a list of knots and one of levels."""

from collections.abc import Sequence

import numpy as np

from udfs import bootstrap, mixture, scoring
from udfs.mixture import Floats

Lists = Floats | Sequence[Floats]  # a matrix, where all are equally long


def stack(knots: Lists, levels: Lists) -> tuple[Floats, Floats]:
    """Return knots and masses as matrices. A short run is padded with empty bins of no mass.

    >>> stack([np.array([0, 1, 2]), np.array([0, 1, 2, 3])], [[500_000], [250_000, 750_000]])
    (array([[0., 1., 2., 2.], [0., 1., 2., 3.]]), array([[0.5 , 0.5 , 0.  ], [0.25, 0.5 , 0.25]]))
    """
    if isinstance(levels, np.ndarray) and (levels == levels[0]).all():
        return np.asarray(knots), mixture.masses_of(levels[0])
    width = max(map(len, knots))
    padded, masses = np.empty((len(knots), width)), np.zeros((len(knots), width - 1))
    for row, (own_knots, own_levels) in enumerate(zip(knots, levels, strict=True)):
        padded[row] = own_knots[-1]
        padded[row, : len(own_knots)] = own_knots
        masses[row, : len(own_knots) - 1] = mixture.masses_of(own_levels)
    return padded, masses[0] if (masses == masses[0]).all() else masses


def pool_quantiles(knots: Lists, levels: Lists, probabilities: Floats) -> Floats:
    matrix, masses = stack(knots, levels)
    return mixture.mixture_quantiles(matrix, probabilities, masses)


def pool_quantiles_by_weight(
    knots: Lists, levels: Lists, weights: Floats, probabilities: Floats
) -> Floats:
    matrix, masses = stack(knots, levels)
    return mixture.mixture_quantiles_by_weight(matrix, weights, probabilities, masses)


def score_pool(knots: Lists, levels: Lists, truth: float) -> scoring.Score:
    matrix, masses = stack(knots, levels)
    return scoring.score_mixture(matrix, truth, masses)


def resample_pools(
    points: Sequence[Floats],
    knots: Sequence[Lists],
    levels: Sequence[Lists],
    n_resamples: int,
    seed: int,
) -> list[dict[str, Floats]]:
    matrices, masses = zip(*map(stack, knots, levels), strict=True)
    return bootstrap.resample_cells(points, matrices, n_resamples, seed, masses)
