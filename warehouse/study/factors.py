"""A study's factors and its rounds: their levels, their references, and the names they give."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.study.history import ARM, ROUND, Condition
from warehouse.study.registries import FactorLevel, Round
from warehouse.study.sheets import column_name

FIRST_ROUND = "first"  # the name for answers that came before any round was opened
_RESERVED = (ARM, ROUND, "model_id", "quantity_id", "run_index", "quantile", "value", "group")
Factors = Mapping[str, Sequence[FactorLevel]]


def group_levels(levels: Sequence[FactorLevel], path: Path) -> Factors:
    factors: dict[str, list[FactorLevel]] = {}
    setters: dict[str, str] = {}
    for level in levels:
        if level.factor in _RESERVED:
            raise StudyError(f"{path}: a factor cannot be called {level.factor}. Rename it.")
        factors.setdefault(level.factor, []).append(level)
        for setting in level.changes.keys() - {"clarification"}:
            if (other := setters.setdefault(setting, level.factor)) != level.factor:
                raise StudyError(
                    f"{path}: the factors {other} and {level.factor} both set {setting}, so one "
                    "would undo the other. Make them levels of one factor."
                )
    for name, listed in factors.items():
        if all(level.is_excluded for level in listed):
            raise StudyError(f"{path}: every level of {name} is excluded. Keep at least one.")
    return dict(sorted(factors.items()))


class Levels:
    """The levels of today's files. The rounds are here the levels of one more factor."""

    def __init__(self, factors: Factors, rounds: Sequence[Round]) -> None:
        self.rows: dict[str, dict[str, FactorLevel | Round]] = {
            name: {row.level: row for row in listed} for name, listed in factors.items()
        }
        if rounds:
            self.rows[ROUND] = {row.round: row for row in rounds}
        self.references = {
            factor: included[0]
            for factor, rows in self.rows.items()
            if (included := [name for name, row in rows.items() if not row.is_excluded])
        }
        places = [(factor, name) for factor, rows in self.rows.items() for name in rows]
        self._present = {(factor, name.casefold()): (factor, name) for factor, name in places}
        for factor, name in places:
            for former in self.rows[factor][name].former_ids:
                self._add_former(factor, name, former)

    def _add_former(self, factor: str, name: str, former: str) -> None:
        """A former id such as `persona=skeptic` is from before the factor was renamed."""
        old_factor, _, old_name = former.rpartition("=")
        key = (column_name(old_factor) or factor, old_name.strip().casefold())
        if (owner := self._present.setdefault(key, (factor, name))) != (factor, name):
            raise StudyError(
                f"{file_of(factor)}, {name}: former_ids names {former!r}, which belongs to the "
                f"row {owner[1]}. An id can be in one row only."
            )

    def find(self, factor: str, name: str) -> tuple[str, str] | None:
        """Return the factor and the level as they are now spelled."""
        return self._present.get((factor, name.casefold()))

    def match(self, factor: str, cell: str) -> str | None:
        """Return the level that a table's cell names. A spreadsheet may have saved 1 as 1.0."""
        if found := self.find(factor, cell):
            return found[1]
        same = (name for name in self.rows.get(factor, ()) if _figure(name) == _figure(cell))
        return next(same, None)

    def lacking(self, condition: Condition) -> dict[str, str]:
        """Return the levels of a condition that have no row."""
        return {f: name for f, name in condition.items() if f != ARM and not self.find(f, name)}

    def is_excluded(self, condition: Condition) -> bool:
        rows = (self.rows.get(factor, {}).get(name) for factor, name in condition.items())
        return any(row.is_excluded for row in rows if row)

    def read(self, name: str) -> dict[str, str] | None:
        """Read a name that a user typed as levels, in any order. None if it is no such list."""
        found = [self.find(*pair) for pair in split_name(name).items()]
        return dict(filter(None, found)) if found and all(found) else None


def _figure(text: str) -> str:
    return re.sub(r"^(\d+)\.0*$", r"\1", text.replace(",", "."))


def file_of(factor: str) -> str:
    return (Round if factor == ROUND else FactorLevel).file_name()


def split_name(name: str) -> dict[str, str]:
    """Return the levels in a name such as `persona=skeptic,round=may`; none in any other name.

    >>> split_name("Tone = dry, round=may"), split_name("tools")
    ({'tone': 'dry', 'round': 'may'}, {})
    """
    pairs = [part.split("=") for part in name.split(",")]
    if any(len(pair) != 2 or not all(map(str.strip, pair)) for pair in pairs):
        return {}
    return {column_name(factor): level.strip() for factor, level in pairs}


def spell(condition: Condition, usual: Condition) -> str:
    """Name a condition for what differs from the usual, so that no added level renames it.

    >>> spell({"arm": "main", "round": "may", "tone": "dry", "x": "1"}, usual={"x": "1"})
    'tone=dry,round=may'
    """
    factors = sorted(condition.keys() - {ARM}, key=lambda factor: (factor == ROUND, factor))
    parts = [f"{f}={condition[f]}" for f in factors if condition[f] != usual.get(f)]
    written = [] if condition[ARM] == MAIN_ARM else [condition[ARM]]
    return ",".join([*written, *parts]) or MAIN_ARM


def without_round(condition: Condition) -> dict[str, str]:
    return {factor: name for factor, name in condition.items() if factor != ROUND}
