"""Read quantiles that were gathered elsewhere, from a wide or a long table."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ingest.readers.headings import level_headings, read_levels
from ingest.readers.placement import Placement
from ingest.storage.loader import Place
from udfs.levels import FEWEST_LEVELS, MOST_LEVELS, level_key
from warehouse.errors import StudyError
from warehouse.options import MAIN_ARM
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import Arm, Model, Quantity, Renamable, check_id
from warehouse.study.registry_files import to_cell
from warehouse.study.sheets import LackingColumnsError, Row, Sheet, column_name, open_sheet

CellKey = tuple[Place, str, str]
Facts = dict[type[Renamable], dict[str, dict[str, str]]]  # cells for a registry's rows, by id
Headings = Mapping[str, Sequence[str]]  # our name for a column, and the file's own
Spellers = Mapping[type[Renamable], Callable[[str], str]]
_KNOWN = ("model_id", "quantity_id", "run_index", "arm", "asked_at", "true_value", "group")
_LONG = ("quantile", "value")
_FOR_REGISTRIES: dict[str, type[Renamable]] = {"true_value": Quantity, "group": Model}


@dataclass(slots=True)
class TableAnswer:
    """One respondent's quantiles by level, with the cells that they were read from."""

    line: int
    cell: CellKey
    run_index: int | None
    quantiles: dict[int, float]
    row: dict[str, str]
    asked_at: str | None = None
    further_rows: list[str] = field(default_factory=list)  # as JSON: the cells that differ


def read_headings(mappings: Sequence[str]) -> Headings:
    """Read the values of `--column OURS=THEIRS`."""
    headings: dict[str, list[str]] = {}
    for mapping in mappings:
        ours, _, theirs = map(column_name, mapping.partition("="))
        if not ours or not theirs:
            raise StudyError(f"--column {mapping}: write OURS=THEIRS, as in model_id=respondent.")
        parts = theirs.replace(",", "+").split("+") if ours.endswith("_id") else [theirs]
        headings.setdefault(ours, []).extend(part.strip("_") for part in parts)
    return headings


class AnswersTable:
    """A table is gone through twice, to check it and to load it, so it need not fit in memory."""

    def __init__(
        self, path: Path, spellers: Spellers, placement: Placement, headings: Headings
    ) -> None:
        self.path, self.placement = path, placement
        self._factors = [*placement.study.factors, "round"]
        self._spell = spellers
        self._headings = {name: [name] for name in (*_KNOWN, *_LONG, *self._factors)} | dict(
            headings
        )
        required = [*self._headings["model_id"], *self._headings["quantity_id"]]
        required += [name for names in headings.values() for name in names if name not in required]
        try:
            sheet = open_sheet(path, required)
        except LackingColumnsError as error:
            advice = "If it calls them otherwise, say so, as in --column model_id=respondent."
            raise StudyError(f"{error.message} {advice}") from None
        self._levels = self._find_levels(sheet, headings)
        used = {name for names in self._headings.values() for name in names} | self._levels.keys()
        used -= set(_LONG) if self._levels else set()
        sheet.check_columns(used - {"group", "round"}, allow_others=True)
        self.others = [name for name in sheet.columns if name not in used]
        numeric = [*(self._levels or self._headings["value"]), *self._headings["true_value"]]
        self.sheet = replace(sheet, numeric=numeric)

    def _find_levels(self, sheet: Sheet, headings: Headings) -> dict[str, int]:
        """Return the level of each column of a wide table, or nothing for a long one."""
        place = f"{self.path}, line {sheet.header_line}"
        taken = {name for names in headings.values() for name in names}
        ours = {name: name for name in sheet.columns if name not in taken}
        ours |= {name: theirs[0] for name, theirs in headings.items()}
        names = level_headings(ours)
        for name, theirs in headings.items():
            if name not in (*_KNOWN, *_LONG, *self._factors, *names) or (
                theirs[1:] and not name.endswith("_id")
            ):
                raise StudyError(
                    f"--column {name}: map one heading to each of {', '.join(_KNOWN[2:] + _LONG)} "
                    "or a level such as p05, and one or more to model_id or quantity_id."
                )
        if len(names) < FEWEST_LEVELS and all(self._headings[n][0] in sheet.columns for n in _LONG):
            return {}
        try:
            levels = {ours[name]: level for name, level in read_levels(names).items()}
        except ValueError as error:
            raise StudyError(f"{place}: {error}.") from None
        if len(set(levels.values())) < len(levels):
            raise StudyError(f"{place}: two of {', '.join(levels)} are one level. Delete one.")
        if not FEWEST_LEVELS <= len(levels) <= MOST_LEVELS:
            raise StudyError(
                f"{place}: the header has {len(levels)} columns of quantiles. It needs "
                f"{FEWEST_LEVELS} to {MOST_LEVELS}, such as p05, p50 and p95, or else the two "
                "columns quantile and value. --column p05=low maps a heading of your own."
            )
        return levels

    def rows(self) -> Iterator[Row]:
        return self.sheet.rows

    def answers(self) -> Iterator[TableAnswer]:
        if not self._levels:
            yield from self._long_answers()
            return
        for row in self.rows():
            numbers = ((n, self.sheet.number(row, name)) for name, n in self._levels.items())
            yield self._answer(row, {level: x for level, x in numbers if x is not None})

    def _long_answers(self) -> Iterable[TableAnswer]:
        [level_column], [value_column] = (self._headings[name] for name in _LONG)
        lines = {column_name(row.cells[level_column]): row for row in self.rows()}
        try:
            levels = read_levels(lines)
        except ValueError as error:
            row = next((row for text, row in lines.items() if text in str(error)), None)
            raise self.sheet.error(row or next(self.rows()), f"{error}.") from None
        answers: dict[object, TableAnswer] = {}
        for row in self.rows():
            made = self._answer(row, {})
            answer = answers.setdefault((made.cell, made.run_index), made)
            level = levels[column_name(row.cells[level_column])]
            changed = {name: text for name, text in row.cells.items() if text != answer.row[name]}
            if level in answer.quantiles or len(answer.quantiles) == MOST_LEVELS:
                raise self.sheet.error(row, self._repeat(answer, level, changed))
            if (value := self.sheet.number(row, value_column)) is not None:
                answer.quantiles[level] = value
            answer.further_rows += [json.dumps(changed)] * (answer is not made)
        return answers.values()

    def _repeat(self, answer: TableAnswer, level: int, changed: Mapping[str, str]) -> str:
        _, model_id, quantity_id = answer.cell
        if level not in answer.quantiles:
            return f"{model_id} gives more than {MOST_LEVELS} levels for {quantity_id}. Keep fewer."
        apart = [name for name in changed if name in self.others]
        return f"{model_id} has given {level_key(level)} for {quantity_id} already. " + (
            f"The rows differ in {', '.join(apart)}. {self.keep_apart(apart)}"
            if apart
            else "Delete a row, or number the answers in a column run_index."
        )

    def keep_apart(self, columns: Sequence[str]) -> str:
        joined = "+".join([*self._headings["quantity_id"], *columns])
        return f"To make them different quantities, add --column quantity_id={joined}."

    def _answer(self, row: Row, quantiles: dict[int, float]) -> TableAnswer:
        [asked_at] = self._headings["asked_at"]
        moment = self.sheet.moment(row, asked_at) if row.cells.get(asked_at) else None
        index = self._run_index(row) if self._is_numbered else None
        return TableAnswer(row.line, self.cell(row), index, quantiles, row.cells, moment)

    def cell(self, row: Row) -> CellKey:
        has_arm = row.cells.get(self._headings["arm"][0])
        return (
            self.placed(row, self._id(row, Arm, "arm") if has_arm else MAIN_ARM),
            self._id(row, Model, "model_id"),
            self._id(row, Quantity, "quantity_id"),
        )

    def placed(self, row: Row, arm: str) -> Place:
        cells = {name: row.cells.get(self._headings[name][0], "") for name in self._factors}
        try:
            return self.placement.place(arm, cells)
        except ValueError as error:
            raise self.sheet.error(row, f"{error}.") from None

    def rounds(self) -> list[str]:
        [column] = self._headings["round"]
        rows = self.rows() if column in self.sheet.columns else ()
        return list(dict.fromkeys(row.cells[column] for row in rows))

    def _id(self, row: Row, kind: type[Renamable], column: str) -> str:
        parts = [row.cells[name] for name in self._headings[column]]
        if not any(parts):
            name = self._headings[column][0]
            raise self.sheet.error(row, f"{name} is empty. Fill it in, or delete the row.")
        return self.spelled(row, kind, "/".join(parts))

    def spelled(self, row: Row, kind: type[Renamable], name: str) -> str:
        try:
            return self._spell[kind](check_id(name))
        except ValueError as error:
            raise self.sheet.error(row, f"{kind.key[0]} {error}.") from None

    @cached_property
    def _is_numbered(self) -> bool:
        [column] = self._headings["run_index"]
        return column in self.sheet.columns and any(row.cells[column] for row in self.rows())

    def _run_index(self, row: Row) -> int:
        index = self.sheet.number(row, self._headings["run_index"][0], is_whole=True)
        if index is None or not 0 <= index < 2**31:
            raise self.sheet.error(
                row, "run_index should be a whole number from 0, in all rows or in none."
            )
        return int(index)

    def facts(self) -> Facts:
        """Return what the table says of its quantities and respondents, for `--register`."""
        facts: Facts = {Model: {}, Quantity: {}}
        for column, kind in _FOR_REGISTRIES.items():
            [heading] = self._headings[column]
            for row in self.rows() if heading in self.sheet.columns else ():
                value = self.sheet.number(row, heading) if kind is Quantity else row.cells[heading]
                if value is None or value == "":
                    continue
                _, model_id, quantity_id = self.cell(row)
                key, text = model_id if kind is Model else quantity_id, to_cell(value)
                if (first := facts[kind].setdefault(key, {column: text})[column]) != text:
                    raise self.sheet.error(
                        row,
                        f"{heading} is {text} for {key}, but {first} on an earlier line. Make them "
                        "agree, or rename the column.",
                    )
        return facts


def spellers_of(study: StudyFolder) -> Spellers:
    return {kind: _speller(ids) for kind, ids in study.ids.items()}


def _speller(registered: Iterable[str]) -> Callable[[str], str]:
    """Ids that differ only in case are one id, spelled as in the registry or as first seen."""
    spellings = {name.casefold(): name for name in reversed(list(registered))}
    return lambda name: spellings.setdefault(name.casefold(), name)
