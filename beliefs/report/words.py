"""Put names and sentences together, as every page and finding does."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from warehouse.exporting.exporter import file_name
from warehouse.terminal import counted as counted

Row = dict[str, Any]


def anchor(*keys: str | None) -> str:
    """Name a place on a page by what it is about, so that a finding can lead there."""
    return file_name(".".join(key or "" for key in keys))


def listed(names: Sequence[str], most: int = 4, last: str = "and") -> str:
    """Join names as a sentence does.

    >>> listed(["a"]), listed(["a", "b", "c"]), listed(list("abcdef"), most=3)
    ('a', 'a, b and c', 'a, b and 4 more')
    """
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def sentences(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def each_of(everyone: str) -> str:
    """Put "each of" before a count such as "3 models", unless it is of one."""
    return everyone if everyone.startswith("1 ") else f"each of {everyone}"


def upper(text: str) -> str:
    """Start a sentence, and leave the case of the rest alone."""
    return text[:1].upper() + text[1:]


def grouped_by(rows: Iterable[Row], *columns: str) -> dict[Any, list[Row]]:
    """Group rows in the order of their first ones. Several columns give keys that are tuples."""
    groups = defaultdict(list)
    for row in rows:
        key = tuple(map(row.get, columns))
        groups[key if len(key) > 1 else key[0]].append(row)
    return groups
