"""Check a table against the study's files, and note the rows that --register is to add to them."""

from collections.abc import Callable, Sequence

from ingest.import_options import Options
from ingest.readers.tables.answers_table import AnswersTable
from ingest.readers.tables.choices import read_constants
from ingest.readers.tables.layout import Shape
from ingest.readers.tables.people import PEOPLE, read_traits
from ingest.readers.tables.shapes import refuse_totals
from ingest.readers.tables.table_lines import check_answers, say_skipped
from ingest.registering import Amendments, lacking, unregistered
from warehouse.errors import StudyError
from warehouse.study.registries import EVENT, Model, Persona, Quantity
from warehouse.terminal import some

Say = Callable[[str], None]


def check_table(table: AnswersTable, amendments: Amendments, options: Options, say: Say) -> None:
    if options.where and not len(table.grid):
        raise StudyError(f"{table.path}: no row meets --where. Nothing was imported.")
    if table.layout.shape is Shape.TRUTHS:
        _check_truths(table, amendments, options, say)
    else:
        check_answers(table, say)
        say_skipped(table.skipped, say)
        study = table.placement.study
        for kind, new in unregistered(study, table.first_lines, table.traits).items():
            refuse_totals(table.path, kind, new, study.ids[kind])
        check_ids(table, amendments, options.register)


def _check_truths(table: AnswersTable, amendments: Amendments, options: Options, say: Say) -> None:
    what = f"{table.path}, which is a table of true values"
    options.refuse(what, but=["--column", "--where", "--set", "--sheet"])
    if "scale" in read_constants(options.constants):
        raise StudyError(f"--set scale does not apply to {what}. Leave it out.")
    truths, ids = table.truths, table.placement.study.ids[Quantity]
    unknown = [key for key in truths if key not in ids]
    if blank := [key for key in unknown if not any(truths[key].values())]:
        say(f"{table.path}: skipped the empty rows of unknown ids: {', '.join(some(blank, 5))}.")
        for key in blank:
            del truths[key]
    new = [key for key in unknown if key in truths]
    refuse_totals(table.path, Quantity, new, ids)
    if new and not options.register:
        raise StudyError(
            f"{table.path}: {lacking({Quantity: new})}. Nothing was imported. Correct the ids, or "
            "add them with --register."
        )
    if table.others:
        say(f"{table.path}: these columns are not used: {', '.join(table.others)}")
    amendments.add({Quantity: new})
    amendments.fill(Quantity, {key: {"kind": EVENT} for key in new if "kind" in truths[key]})


def take_traits(tables: Sequence[AnswersTable], register: bool, say: Say) -> None:
    """Read the traits of one file, which is many tables if it has a column for each question."""
    table = tables[0]
    if table.layout.shape is Shape.TRUTHS or not table.has_personas:
        return
    traits, columns = read_traits(table)
    for each in tables:
        each.traits = traits
    if register and columns:
        say(f"{table.path}: these columns are taken as traits: {', '.join(columns)}")
    if others := [name for name in table.others if name not in columns or not register]:
        say(f"{table.path}: these columns are stored, but not used: {', '.join(others)}")


def check_ids(table: AnswersTable, amendments: Amendments, register: bool) -> None:
    new = unregistered(table.placement.study, table.first_lines, table.traits)
    if register:
        amendments.add(new)
        amendments.fill(Quantity, table.registry_cells())
        amendments.fill(Persona, table.traits)
        if table.has_personas and PEOPLE in new[Model]:
            amendments.fill(Model, {PEOPLE: {"is_benchmark": "true"}})
    elif any(new.values()):
        unknown = {*new[Model], *new[Quantity]}
        lines = [n for ids, n in table.first_lines.items() if unknown.intersection(ids)]
        place = f"{table.path}, from line {min(lines)}" if lines else table.path
        raise StudyError(
            f"{place}: {lacking(new)}. Nothing was imported. Correct the ids, or add them with "
            "--register."
        )
