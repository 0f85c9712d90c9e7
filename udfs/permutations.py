"""Two-sided permutation tests: exact where that is cheap, otherwise seeded samples.

`scipy.stats.permutation_test` draws another random stream than the paper's, doubles one tail
where the paper compares absolute values, and would enumerate millions of labelings.
"""

import itertools
import math
import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from udfs.mixture import Floats

N_SAMPLES = 20_000
MOST_EXACT_ORDERS = math.factorial(8)
MOST_EXACT_MEDIAN_VALUES = 60
_TIE = 1e-12
_Cases = tuple[NDArray[np.integer], NDArray[np.int64]]  # four places in the pool, and their count


@dataclass(frozen=True)
class Significance:
    """A p-value, and how many arrangements it rests on."""

    p_value: float
    n_permutations: int
    is_exact: bool


def correlation_test(x: Floats, y: Floats, seed: int) -> Significance | None:
    """Test the correlation of x and y by permuting y. On ranks, this is Spearman's test."""
    is_exact = math.factorial(len(x)) <= MOST_EXACT_ORDERS
    orders = list(itertools.permutations(range(len(x)))) if is_exact else _shuffles(len(x), seed)
    return _test_orders(x, y, np.asarray(orders), is_exact)


def block_correlation_test(x: Floats, y: Floats, blocks: Floats, seed: int) -> Significance | None:
    """Test the correlation by swapping whole blocks of x between blocks of the same size."""
    by_size = defaultdict(list)
    for block in np.unique(blocks):
        members = np.flatnonzero(blocks == block)
        by_size[len(members)].append(members)
    strata = list(by_size.values())

    is_exact = math.prod(math.factorial(len(stratum)) for stratum in strata) <= MOST_EXACT_ORDERS
    if is_exact:
        swaps = itertools.product(*map(itertools.permutations, strata))
        orders = np.array([np.concatenate(sum(swap, ())) for swap in swaps])
    else:
        shuffled = [np.array(s)[_shuffles(len(s), seed + i)] for i, s in enumerate(strata)]
        orders = np.hstack([stratum.reshape(N_SAMPLES, -1) for stratum in shuffled])
    places = np.concatenate([members for stratum in strata for members in stratum])
    return _test_orders(y, x, orders[:, np.argsort(places)], is_exact)


def median_difference_test(first: Floats, second: Floats, seed: int) -> Significance:
    """Test the difference between two groups' medians by relabeling their members."""
    pool = np.sort(np.concatenate([first, second]))
    observed = abs(np.median(first) - np.median(second)) - _TIE * abs(pool).max()
    is_exact = len(pool) <= MOST_EXACT_MEDIAN_VALUES
    sizes = len(first), len(second)
    middles, counts = _median_cases(*sizes) if is_exact else _sampled_median_cases(*sizes, seed)
    differences = pool[middles] @ np.array([0.5, 0.5, -0.5, -0.5])
    return _significance(
        int(counts[abs(differences) >= observed].sum()), int(counts.sum()), is_exact
    )


@lru_cache(maxsize=4)
def _sampled_median_cases(n_first: int, n_second: int, seed: int) -> _Cases:
    middles = [
        np.sort(group)[:, [(group.shape[1] - 1) // 2, group.shape[1] // 2]]
        for group in np.split(_shuffles(n_first + n_second, seed), [n_first], axis=1)
    ]
    return np.hstack(middles), np.ones(N_SAMPLES, dtype=np.int64)


@lru_cache(maxsize=4)
def _median_cases(n_first: int, n_second: int) -> _Cases:
    """Count the labelings of a sorted pool by where each group's two middle members fall.

    The pool is labeled place by place. Only a middle member leaves a trace in the state, so most
    labelings share theirs. In a group of odd size, the two middle members are the same one.
    """

    def traces(taken: int, size: int, place: int) -> tuple[int, ...]:
        return (place,) * ((taken == (size - 1) // 2) + (taken == size // 2))

    State = tuple[int, tuple[int, ...], tuple[int, ...]]
    states: Counter[State] = Counter({(0, (), ()): 1})
    for place in range(n_first + n_second):
        following: Counter[State] = Counter()
        for (taken, ours, theirs), count in states.items():
            if taken < n_first:
                following[taken + 1, ours + traces(taken, n_first, place), theirs] += count
            if (others := place - taken) < n_second:
                following[taken, ours, theirs + traces(others, n_second, place)] += count
        states = following
    return np.array([ours + theirs for _, ours, theirs in states]), np.array([*states.values()])


@lru_cache(maxsize=2)
def _shuffles(n: int, seed: int) -> NDArray[np.int32]:
    """Return the successive states of one list that is shuffled in place."""
    rng, order = random.Random(seed), list(range(n))
    orders = np.empty((N_SAMPLES, n), dtype=np.int32)
    for row in orders:
        rng.shuffle(order)
        row[:] = order
    return orders


def _test_orders(
    fixed: Floats, moved: Floats, orders: NDArray[np.integer], is_exact: bool
) -> Significance | None:
    if np.ptp(fixed) == 0 or np.ptp(moved) == 0:
        return None
    fixed, moved = ((v - v.mean()) / np.linalg.norm(v - v.mean()) for v in (fixed, moved))
    hits = abs(moved[orders] @ fixed) >= abs(moved @ fixed) - _TIE
    return _significance(int(hits.sum()), len(orders), is_exact)


def _significance(hits: int, total: int, is_exact: bool) -> Significance:
    """A sample counts the observed arrangement too, so that p is never zero."""
    return Significance(hits / total if is_exact else (hits + 1) / (total + 1), total, is_exact)
