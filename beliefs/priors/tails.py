"""Say which tails a result has, and what the other choice would make of its 90% interval."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from beliefs.priors.pool import Pool, Tails
from warehouse.exporting.notation import Notation
from warehouse.terminal import some

_NAMES = {"normal": "normal tails", "bounds": "the tables' tails"}
TAIL_RULES = {
    "normal": "Beyond its outer quantiles, each answer follows a normal curve. In the tables it "
    "runs evenly out to any bounds (--tails bounds).",
    "bounds": "Beyond its outer quantiles, each answer runs evenly out to any bounds, as in the "
    "tables. With --tails normal it follows a normal curve.",
}


def describe_interval(pool: Pool) -> str:
    """Give the pool's 90% interval, and that of the other tails if it reads differently."""
    own, other = _intervals(pool)
    return own if own == other else _contrast(pool, own, other)


def describe_differences(pools: Sequence[Pool]) -> Iterator[str]:
    """List the first few of the pools whose 90% interval depends on the tails."""
    lines = [
        f"{pool.quantity_id}: {_contrast(pool, own, other)}"
        for pool in pools
        for own, other in [_intervals(pool)]
        if own != other
    ]
    if lines:
        yield f"That changes the 90% interval of {len(lines):,} of {len(pools):,} quantities:"
        yield from (f"  {line}" for line in some(lines, 5))


def _other(pool: Pool) -> Tails:
    return "bounds" if pool.tails == "normal" else "normal"


def _intervals(pool: Pool) -> tuple[str, str]:
    own, other = pool.interval(0.9), replace(pool, tails=_other(pool)).interval(0.9)
    write = Notation.for_values([*own, *other], digits=3)
    return f"[{write(own[0])}, {write(own[1])}]", f"[{write(other[0])}, {write(other[1])}]"


def _contrast(pool: Pool, own: str, other: str) -> str:
    return f"{own} with {_NAMES[pool.tails]}, and {other} with {_NAMES[_other(pool)]}"
