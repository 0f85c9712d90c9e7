"""Show the progress of a long import, and nothing of a short one."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")
_LONG = {"rows": 500_000, "answers": 20_000, "files": 30}


def shown(items: Iterable[T], total: int, doing: str, unit: str) -> Iterable[T]:
    if total < _LONG[unit]:
        return items
    from tqdm import tqdm

    bar: Iterable[T] = tqdm(items, doing, total, leave=False, unit=f" {unit}", mininterval=1)
    return bar
