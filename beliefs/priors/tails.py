"""Say which tails a result has, and what the other choice would make of its 90% interval."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from beliefs.priors.pool import Pool
from warehouse.exporting.notation import Notation
from warehouse.terminal import some

_NAMES = {"normal": "normal tails", "bounds": "the tables' tails"}
TAIL_RULES = {
    "normal": "Beyond its outer quantiles, each answer has a normal tail. For the tables' tails, "
    "which on a linear scale run out to any bounds, use --tails bounds.",
    "bounds": "Beyond its outer quantiles, each answer has the tables' tails, which on a linear "
    "scale run out to any bounds. For normal tails, use --tails normal.",
}
_NEGLIGIBLE = 0.01  # of the interval's width


def describe_interval(pool: Pool) -> str:
    """Give the pool's 90% interval, and that of the other tails if it differs."""
    return _both_intervals(pool) or _written(pool.interval(0.9))


def describe_differences(pools: Sequence[Pool]) -> Iterator[str]:
    """List the first few of the pools whose 90% interval depends on the tails."""
    if lines := [f"{p.quantity_id}: {both}" for p in pools if (both := _both_intervals(p))]:
        yield (
            f"For {len(lines):,} of {len(pools):,} quantities, that moves an end of the 90% "
            f"interval by over {_NEGLIGIBLE:.0%} of its width:"
        )
        yield from (f"  {line}" for line in some(lines, 5))


def _both_intervals(pool: Pool) -> str | None:
    twin = replace(pool, tails="bounds" if pool.tails == "normal" else "normal")
    own, other = pool.interval(0.9), twin.interval(0.9)
    if np.allclose(own, other, rtol=1e-9, atol=_NEGLIGIBLE * (own[1] - own[0])):
        return None
    return (
        f"{_written(own)} with {_NAMES[pool.tails]}, "
        f"and {_written(other)} with {_NAMES[twin.tails]}"
    )


def _written(ends: Sequence[float]) -> str:
    write = Notation.for_values(list(ends), digits=3)
    return f"[{write(ends[0])}, {write(ends[1])}]"
