"""Bootstraps that draw from Python's `random`, whose stream the published figures depend on."""

import random
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from udfs.mixture import Floats, weighted_quantiles


def resample_pairs(first: Floats, second: Floats, n_draws: int, seed: int) -> list[list[float]]:
    """Draw one value from each list, independently, `n_draws` times."""
    rng = random.Random(seed)
    return [
        [first[rng.randrange(len(first))], second[rng.randrange(len(second))]]
        for _ in range(n_draws)
    ]


def resample_cells(
    points: Sequence[Floats], knots: Sequence[Floats], n_resamples: int, seed: int
) -> list[dict[str, Floats]]:
    """Resample each cell's runs with replacement; return its centers and 90% widths.

    One random stream serves the cells in turn, so their order matters.
    """
    rng = random.Random(seed)
    ends = np.repeat([0.05, 0.95], n_resamples)
    results = []
    for cell_points, cell_knots in zip(points, knots, strict=True):
        n = len(cell_points)
        draws = _randrange_many(rng, n, n_resamples * n).reshape(n_resamples, n)
        slots = draws + n * np.arange(n_resamples)[:, None]
        weights = np.bincount(slots.ravel(), minlength=draws.size).reshape(draws.shape) / n
        lower, upper = np.split(weighted_quantiles(cell_knots, np.tile(weights, (2, 1)), ends), 2)
        results.append({"centers": cell_points[draws].mean(axis=1), "widths": upper - lower})
    return results


def _randrange_many(rng: random.Random, n: int, count: int) -> NDArray[np.uint32]:
    """Equal `count` calls of `rng.randrange(n)`, which keeps a word's top bits if below n."""
    batches = []
    while count:
        words = np.frombuffer(rng.randbytes(4 * count), dtype="<u4") >> (32 - n.bit_length())
        batches.append(words[words < n])
        count -= len(batches[-1])
    return np.concatenate(batches)
