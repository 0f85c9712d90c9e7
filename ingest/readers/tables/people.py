"""Read a survey's table: who its personas are, and its answers if it has a row for each person."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ingest.readers.placement import Placement
from ingest.readers.tables.answers_table import AnswersTable
from ingest.readers.tables.choices import Choices, Headings
from ingest.readers.tables.spelling import Spellers
from ingest.readers.tables.truths_table import Cells, Found
from udfs.levels import POINT_KEY
from udfs.options import PICK_KEY, YES_OR_NO, find_option
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import Persona, Quantity
from warehouse.study.registries.fields import fold
from warehouse.study.sheets import (
    LackingColumnsError,
    Row,
    Sheet,
    column_name,
    find_sheet,
    is_blank,
    is_number,
    read_table,
    readings_of,
)
from warehouse.study.traits import respelled, with_numeric_traits

PEOPLE = "people"  # the respondent of a table that has personas and names no model


class QuestionColumn(AnswersTable):
    """One question's column of a table with a row for each person. A blank cell is no answer."""

    @cached_property
    def gathered(self) -> list[bytes]:
        """Drop the people who skipped the question. Until then, the grid has their traits."""
        stated = {POINT_KEY, PICK_KEY, "probability"} & self.layout.headings.keys()
        column = self.layout[stated.pop()]
        quantity = self.placement.study.quantities[self.choices.constants["quantity_id"]]
        blanks = [text for text in self.grid.counts(column) if is_blank(text)]
        self.grid.drop(column, [t for t in blanks if not find_option(t, quantity.option_names)])
        return super().gathered

    def persona(self, row: Row) -> str:
        if name := super().persona(row):
            return name
        raise self.sheet.error(row, "persona_id is empty. Fill it in, or delete the row.")


def tables_in(
    path: Path,
    spellers: Spellers,
    placement: Placement,
    headings: Headings,
    choices: Choices,
    found: Found,
) -> list[AnswersTable]:
    """Return a file as one table or, if it has a column for each question, as one for each."""
    try:
        return [AnswersTable(path, spellers, placement, headings, choices, found)]
    except LackingColumnsError as lacking:
        persona = headings.get("persona_id", ["persona_id"])
        try:
            sheet = read_table(path, lambda text: find_sheet(path, text, persona), choices.sheet)
        except LackingColumnsError:
            raise lacking from None

    named = {*sheet.columns, *headings, *choices.constants}
    if "model_id" not in named:
        choices = replace(choices, constants={**choices.constants, "model_id": PEOPLE})
    if "quantity_id" in named:
        return [AnswersTable(path, spellers, placement, headings, choices, found)]

    questions = _question_columns(sheet, placement.study)
    return [
        QuestionColumn(
            path,
            spellers,
            placement,
            {**headings, _stated_in(sheet, column, quantity): [column]},
            replace(
                choices,
                constants={**choices.constants, "quantity_id": quantity.id},
                passed_over=questions.keys() - {column},
            ),
            found,
        )
        for column, quantity in questions.items()
    ]


def _question_columns(sheet: Sheet, study: StudyFolder) -> dict[str, Quantity]:
    ids = {column_name(name): key for name, key in study.ids[Quantity].items()}
    questions = {name: study.quantities[ids[name]] for name in sheet.columns if name in ids}
    if not questions:
        raise StudyError(
            f"{sheet.path}, line {sheet.header_line}: no heading is the id of a question. Give "
            "each question a row in quantities.csv, with its column's heading as its quantity_id. "
            "Or give each person a row for each question, with a column quantity_id."
        )
    return questions


def _stated_in(sheet: Sheet, column: str, quantity: Quantity) -> str:
    """Return what a question's column holds. An event's may have yes and no, or chances."""
    if quantity.is_event:
        is_in_words = any(find_option(row.cells[column], YES_OR_NO) for row in sheet.rows)
        return PICK_KEY if is_in_words else "probability"
    return PICK_KEY if quantity.options else POINT_KEY


def read_traits(table: AnswersTable) -> tuple[Cells, list[str]]:
    """Return each persona's traits, and their columns: those that have one value for a persona.

    Where personas.csv has a trait already, the table has to agree, and its spelling is taken.
    """
    study, grid, key = table.placement.study, table.grid, table.layout["persona_id"]
    varies = f"select 1 from cells where {grid[key]} not in ('', 'NA') group by lower({grid[key]}) "
    varies += "having count(distinct nullif({}, '')) > 1 limit 1"
    free = filter(Persona.takes_label, table.others)
    columns = [name for name in free if not grid.run(varies.format(grid[name]))]
    rows = list(grid.distinct([key, *columns]))
    sheet = with_numeric_traits(grid.sheet, rows, columns)
    traits: Cells = {}
    for row in rows:
        if name := table.persona(row):
            known = study.personas.get(study.ids[Persona].get(name, ""))
            cells, found = respelled(sheet, row).cells, traits.setdefault(name, {})
            for trait in columns:
                typed = known.labels.get(trait) if known else None
                if typed and not is_blank(cells[trait]) and not _is_same(typed, cells[trait]):
                    raise sheet.error(
                        row,
                        f"{trait} is {cells[trait][:40]!r} for {name}, but {typed[:40]!r} in "
                        "personas.csv. Nothing was imported. If these are other people, give them "
                        "ids of their own. If the trait has changed, rename its column.",
                    )
                if cells[trait]:
                    found[trait] = typed or cells[trait]
    return traits, columns


def _is_same(first: str, second: str) -> bool:
    if is_number(first) and is_number(second):
        return bool({*readings_of(first).values()} & {*readings_of(second).values()})
    return fold(first) == fold(second)
