"""Read answers that were gathered elsewhere: quantiles, points, intervals, chances or replies."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import pyarrow as pa

from ingest.readers.placement import Placement
from ingest.readers.tables import grouping, question_kinds, shapes, stating
from ingest.readers.tables.choices import AS_IT_IS, Choices, Headings
from ingest.readers.tables.grid import Grid
from ingest.readers.tables.headings import read_levels
from ingest.readers.tables.layout import Layout, Shape, read_layout
from ingest.readers.tables.spelling import Spellers, read_id, spell_id
from ingest.readers.tables.stating import Statement
from ingest.readers.tables.truths_table import Cells, Found, Kind, agreed, read_truths
from ingest.storage.holdings import Slot
from ingest.storage.kinds import OPTIONS_FOUND, PICKS_FOUND
from ingest.storage.loader import Place
from udfs.levels import MOST_LEVELS, interval_levels, level_key
from udfs.options import PICK_KEY, option_key
from udfs.patterns import OPTION_KEY
from warehouse.options import MAIN_ARM
from warehouse.study import forms
from warehouse.study.registries import EVENT, NUMBER, Arm, Model, Persona, Quantity, Renamable
from warehouse.study.registries.fields import read_confidence
from warehouse.study.sheets import Row, column_name, is_blank
from warehouse.terminal import shown

CellKey = tuple[Place, str, str]
_NO_LEVELS = ("na", "point", "mean")


@dataclass(slots=True)
class TableAnswer:
    """What one respondent stated, with the cells that gave it."""

    line: int
    cell: CellKey
    slot: Slot | None
    statement: Statement
    row: dict[str, str]
    asked_at: str | None = None
    further_rows: str | None = None  # JSON objects of the cells that differ, joined by commas


class AnswersTable:
    """The header is read at once, and the rows into a grid when first needed."""

    on_repeats = "Delete a row, or number the answers in a column run_index."

    def __init__(
        self,
        path: Path,
        spellers: Spellers,
        placement: Placement,
        headings: Headings,
        choices: Choices = AS_IT_IS,
        found: Found | None = None,
    ) -> None:
        """The tables of one import share `found`."""
        self.found: Found = {} if found is None else found
        self.path, self.placement, self.choices, self._spell = path, placement, choices, spellers
        self._factors = [*placement.study.factors, "round"]
        self.layout = self._read_layout(headings)
        self.sheet, self.others = self.layout.sheet, self.layout.others
        self.skipped: Counter[str] = Counter()  # rows that are no quantiles, by what they are
        self.slots: dict[tuple[CellKey, Slot | None], int] = {}  # numbered as first seen
        self.first_lines: dict[tuple[str, str], int] = {}  # of each model and quantity
        self._places: dict[object, Place] = {}
        self._kinds: dict[str, Kind] = {}  # of each question that is not of the shape's usual kind
        self._names: list[str] = []  # of options, by their place below stating.FIRST_OPTION
        self._name_places: dict[str, int] = {}
        self.traits: Cells = {}  # of each persona, as personas.csv has or will have them
        self.n_answers = 0

    @property
    def source(self) -> str:
        """The name under which it is imported. Each sheet of a workbook has its own."""
        return str(self.path / (self.choices.sheet or ""))

    def _read_layout(self, headings: Headings) -> Layout:
        return read_layout(self.path, headings, self._factors, self.choices)

    @cached_property
    def grid(self) -> Grid:
        grid = Grid(self.sheet, self.choices.constants)
        if self.layout.shape is Shape.LONG:
            self._skip_other_types(grid)
        if self.choices.where:
            grid.keep(self.choices.where, {})
        return grid

    def release(self) -> None:
        """Free the rows. The answers stay."""
        vars(self).pop("grid", None)

    def _skip_other_types(self, grid: Grid) -> None:
        """Hubs' files have points, means and samples among the quantiles."""
        where = self._not_options(grid)
        for name in ("type", "output_type"):
            counts = grid.counts(name, where) if name in grid else {}
            if "quantile" in map(str.lower, counts) or self.layout["quantile"] == f"{name}_id":
                self.skip(grid, name, {t: n for t, n in counts.items() if t.lower() != "quantile"})
        counts = grid.counts(level := self.layout["quantile"], where)
        self.skip(grid, level, {t: n for t, n in counts.items() if t.lower() in _NO_LEVELS})

    def skip(self, grid: Grid, name: str, counts: dict[str, int], label: str = "{}") -> None:
        grid.drop(name, counts, self._not_options(grid))
        for text, count in counts.items():
            self.skipped[label.format(text.lower() or "blank")] += count

    def rounds(self) -> list[str]:
        column = self.layout.headings.get("round", [""])[0]
        is_given = column in (*self.sheet.columns, *self.choices.constants)
        return [row.cells[column] for row in self.grid.distinct([column])] if is_given else []

    @property
    def has_dates(self) -> bool:
        return self.layout["asked_at"] in (*self.sheet.columns, *self.choices.constants)

    def round_dates(self) -> Iterator[tuple[str, str]]:
        """Yield each round with each `asked_at` that it has."""
        column, when = self.layout["round"], self.layout["asked_at"]
        if column in self.grid and self.has_dates:
            for row in self.grid.distinct([column, when], f"{self.grid[when]} != ''"):
                yield row.cells[column], self.grid.sheet.moment(row, when)

    def answers(self) -> Iterator[TableAnswer]:
        parts, slots = self.gathered, list(self.slots)
        for part in parts:
            for line, slot, asked_at, levels, numbers, row, further in grouping.rows_of(part):
                (cell, index), cells = slots[slot], json.loads(row)
                stated = dict(zip(levels, numbers, strict=True))
                statement = self._statement(Row(line, cells), cell, stated)
                yield TableAnswer(line, cell, index, statement, cells, asked_at, further)

    def _statement(self, row: Row, cell: CellKey, stated: dict[int, float]) -> Statement:
        shape = self.layout.shape
        if shape is Shape.REPLIES:
            return self._reply(row, cell)
        if options := self.kind_of(cell[2]).options:
            places = {stating.FIRST_OPTION - at: p for at, p in stated.items()}
            named = {self._names[place]: p for place, p in places.items() if place >= 0}
            return stating.of_options(named, options, shape is Shape.PICKS)
        if shape is Shape.EVENTS:
            return stating.of_probability(stated.get(stating.PROBABILITY))
        if shape is Shape.ESTIMATES or stated.keys() == {stating.POINT}:
            return stating.of_estimate(stated, partial(self._confidence, row, cell))
        return stating.of_quantiles(stated)

    def _reply(self, row: Row, cell: CellKey) -> Statement:
        """A reply is at the levels that its arm asks for, unless its row gives a confidence."""
        study = self.placement.study
        arm = forms.arm_of(study, str(cell[0].condition))
        kind = self.kind_of(cell[2])
        form = forms.asked_form(study, arm, kind.name, True, kind.options)
        if len(form.levels) == 2:
            form = replace(form, levels=interval_levels(self._confidence(row, cell)))
        text = row.cells.pop(self.layout["reply"])  # it is stored once, as the response
        return stating.of_reply(text, self._text(row, "finish_reason"), form)

    def _text(self, row: Row, ours: str) -> str:
        name = self.layout[ours]
        text = row.cells.get(name) or self.choices.constants.get(name, "")
        return "" if is_blank(text) else text

    def _confidence(self, row: Row, cell: CellKey) -> float:
        """Take the row's own, or else its arm's. A factor of that name has levels in its cells."""
        study = self.placement.study
        arm = forms.arm_of(study, str(cell[0].condition))
        is_level = self.layout["confidence"] in study.factors and arm.confidence
        own = None if is_level else self._text(row, "confidence")
        if not (given := own or forms.setting(study, arm, "confidence")):
            raise self.sheet.error(
                row,
                "an interval needs its confidence. Give it in a column confidence, or with --set "
                "confidence=90, or in study.toml.",
            )
        try:
            return read_confidence(given)
        except ValueError as error:
            raise self.sheet.error(row, f"confidence is {given[:40]!r}, but {error}.") from None

    def kind_of(self, quantity_id: str) -> Kind:
        """Return what the table's answers to a question are."""
        usual = Kind(EVENT if self.layout.shape is Shape.EVENTS else NUMBER)
        kind = self._kinds.get(quantity_id, usual)
        is_found = kind.name in (OPTIONS_FOUND, PICKS_FOUND)
        return (
            Kind(kind.name, tuple(self.found.get(quantity_id, {}).values())) if is_found else kind
        )

    def _find_options(self) -> None:
        layout, is_picks = self.layout, self.layout.shape is Shape.PICKS
        columns = [*layout.headings["quantity_id"], layout[PICK_KEY if is_picks else OPTION_KEY]]
        named = (
            (row, self._id(row, Quantity), self._option_in(row))
            for row in self.grid.distinct(columns)
        )
        study = self.placement.study
        self._kinds |= question_kinds.of_options(study, self.sheet, named, is_picks, self.found)

    @cached_property
    def gathered(self) -> list[bytes]:
        """Check every row, and gather the answers."""
        grid, layout = self.grid, self.layout
        is_numbered = layout["run_index"] in grid and any(grid.counts(layout["run_index"]))

        def slot_of(row: Row) -> int:
            cell = self.cell(row)
            self.first_lines.setdefault(cell[1:], row.line)
            if layout.shape is Shape.REPLIES and cell[2] not in self._kinds:
                self._kinds[cell[2]] = question_kinds.of_replies(
                    self.placement.study, self.sheet, row, cell[2], str(cell[0].condition)
                )
            slot = cell, self.persona(row) or (self._run_index(row) if is_numbered else None)
            return self.slots.setdefault(slot, len(self.slots))

        keys = [*self.key_columns(), layout["run_index"], layout["persona_id"]]
        slot = grid.derive(keys, slot_of, "integer")
        when = layout["asked_at"]
        moment = grid.derive(
            [when], lambda row: grid.sheet.moment(row, when), "varchar", f"{grid[when]} != ''"
        )
        if layout.shape in (Shape.OPTIONS, Shape.PICKS):
            self._find_options()
        answer = slot if layout.shape in (Shape.LONG, Shape.OPTIONS) else "line"
        grid.add(slot=slot, answer=answer, asked_at=moment, stated=self._stated())
        parts = shown(grouping.gather(grid), None, "Checking", "batches")
        return [grouping.compress(self._checked(part)) for part in parts if part]

    def _stated(self) -> str:
        """Return SQL for the levels and values in a row."""
        grid, layout = self.grid, self.layout
        pairs = {str(ppm): grid.number(name) for name, ppm in layout.levels.items()}
        if layout.shape is Shape.PICKS:
            place = grid.derive([layout[PICK_KEY]], self._place_of_option, "integer")
            pairs[place] = f"if({grid[layout[PICK_KEY]]} = '', null, 1)::double"
        elif layout.shape in (Shape.EVENTS, Shape.OPTIONS):
            is_percent = "percent" in layout.headings
            name = layout["percent" if is_percent else "probability"]
            read = partial(grid.sheet.probability, column=name, is_percent=is_percent)
            place = str(stating.PROBABILITY)
            if layout.shape is Shape.OPTIONS:
                place = grid.derive([layout[OPTION_KEY]], self._place_of_option, "integer")
            pairs[place] = grid.derive([name], read, "double")
        elif layout.shape is Shape.ESTIMATES:
            for name, at in stating.PLACES.items():
                if name in layout.headings:
                    pairs[str(at)] = grid.number(layout[name])
        elif layout.shape is Shape.REPLIES:
            return "[]::struct(level integer, value double)[]"
        elif layout.shape is Shape.LONG:
            level = grid.derive([layout["quantile"], "output_type"], self._level, "integer")
            pairs[level] = grid.number(layout["value"])
        return f"[{', '.join(f'{{level: {a}, value: {b}}}' for a, b in pairs.items())}]"

    def _level(self, row: Row) -> int:
        """Return the level that a row of a long table states, or the place of its option."""
        if self.layout.shape is Shape.OPTIONS:
            return self._place_of_option(row)
        return self._levels[column_name(row.cells[self.layout["quantile"]])]

    def _option_in(self, row: Row) -> str:
        ours = PICK_KEY if self.layout.shape is Shape.PICKS else OPTION_KEY
        return " ".join(row.cells[self.layout[ours]].split())

    def _place_of_option(self, row: Row) -> int:
        name = self._option_in(row)
        if option_key(name) not in self._name_places:
            self._name_places[option_key(name)] = stating.FIRST_OPTION - len(self._names)
            self._names.append(name)
        return self._name_places[option_key(name)]

    @cached_property
    def _levels(self) -> dict[str, int]:
        """The level of each spelling in a long table."""
        name = self.layout["quantile"]
        rows = {
            column_name(row.cells[name]): row
            for row in self.grid.distinct([name], self._not_options(self.grid))
        }
        try:
            points = {stating.MEDIAN_ALONE: stating.POINT}
            return read_levels(text for text in rows if text not in points) | points
        except ValueError as error:
            named = [t for t in rows if repr(t[:40]) in str(error) or f" {t} is" in str(error)]
            raise self.sheet.error(rows[(named or [*rows])[0]], f"{error}.") from None

    def _not_options(self, grid: Grid) -> str:
        """Return SQL for the rows of a long table that give no option's chance."""
        return "true"

    def _checked(self, answers: pa.Table) -> pa.Table:
        if (faulty_slot := grouping.check(self.grid, answers)) is not None:
            self._refuse_levels(faulty_slot)
        self.n_answers += len(answers)
        return answers

    def _refuse_levels(self, slot: int) -> None:
        (_, model_id, quantity_id), _ = list(self.slots)[slot]
        earlier: dict[int, Row] = {}
        for row in self.grid.rows(f"slot = {slot} and stated[1].value is not null"):
            level = self._level(row)
            if (first := earlier.setdefault(level, row)) is not row:
                apart = [n for n in self.telling_apart if row.cells.get(n) != first.cells.get(n)]
                fix = self.on_repeats
                if apart:
                    fix = f"The rows differ in {', '.join(apart)}. {self.keep_apart(apart)}"
                is_option = level <= stating.FIRST_OPTION
                what = repr(self._option_in(row)) if is_option else level_key(level)
                given = f"{model_id} has given {what} for {quantity_id} already."
                raise self.sheet.error(row, f"{given} {fix}")
            if len(earlier) > MOST_LEVELS:
                many = (
                    f"{model_id} gives more than {MOST_LEVELS} levels or options for {quantity_id}."
                )
                raise self.sheet.error(row, f"{many} Keep fewer.")

    @property
    def telling_apart(self) -> list[str]:
        """The columns that may show rows of one cell to be no repeats of one question."""
        return [*self.others, self.layout["asked_at"]]

    def keep_apart(self, columns: Sequence[str]) -> str:
        if self.layout["asked_at"] in columns:
            return shapes.UPDATES
        joined = "+".join([*self.layout.headings["quantity_id"], *columns])
        advice = f"To make them different quantities, add --column quantity_id={joined}."
        return f"{shapes.UPDATES} {advice}" if shapes.are_dates(columns) else advice

    def key_columns(self) -> list[str]:
        """Return the columns that `cell` reads."""
        ours = ("model_id", "quantity_id", "arm", *self._factors)
        return [name for each in ours for name in self.layout.headings[each]]

    def cell(self, row: Row) -> CellKey:
        arm = self._id(row, Arm) if row.cells[self.layout["arm"]] else MAIN_ARM
        return self.placed(row, arm), self._id(row, Model), self._id(row, Quantity)

    def placed(self, row: Row, arm: str) -> Place:
        levels = tuple((name, row.cells[self.layout[name]]) for name in self._factors)
        if (arm, levels) not in self._places:
            try:
                self._places[arm, levels] = self.placement.place(arm, dict(levels))
            except ValueError as error:
                raise self.sheet.error(row, f"{error}.") from None
        return self._places[arm, levels]

    def _id(self, row: Row, kind: type[Renamable]) -> str:
        return read_id(self.sheet, row, self.layout.headings[kind.key[0]], kind, self._spell)

    def spelled(self, row: Row, kind: type[Renamable], name: str) -> str:
        return spell_id(self.sheet, row, name, kind, self._spell)

    @property
    def has_personas(self) -> bool:
        return self.layout["persona_id"] in self.sheet.columns

    def persona(self, row: Row) -> str | None:
        name = row.cells[self.layout["persona_id"]]
        return None if name in ("", "NA") else self.spelled(row, Persona, name)

    def _run_index(self, row: Row) -> int:
        index = self.grid.sheet.number(row, self.layout["run_index"], is_whole=True)
        if index is None or not 0 <= index < 2**31:
            raise self.sheet.error(
                row, "run_index should be a whole number from 0, in all rows or in none."
            )
        return int(index)

    @cached_property
    def truths(self) -> Cells:
        """The cells true_value, true_value_source and resolved_on, and the kind that they imply."""
        implied = None if self.layout.shape is Shape.TRUTHS else self.kind_of
        study = self.placement.study
        return read_truths(self.grid, self.layout, study, self._spell, implied, self.found)

    def groups(self) -> Cells:
        column = self.layout["group"]
        groups = agreed(
            self.grid,
            self.layout.headings["model_id"],
            column,
            key_of=lambda row: self._id(row, Model),
            read=lambda row: row.cells[column],
            is_empty=lambda text: text in ("", "NA"),
        )
        return {key: {"group": name} for key, name in groups.items()}

    def registry_cells(self) -> Cells:
        """Return what `--register` writes to quantities.csv, beside the ids."""
        return {key: self.kind_of(key).cells for _, key in self.first_lines}
