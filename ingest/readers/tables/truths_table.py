"""Read true values from a table: one of their own, or a table of answers that has them too."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ingest.readers.tables.grid import Grid
from ingest.readers.tables.layout import Layout
from ingest.readers.tables.spelling import Spellers, read_id
from ingest.storage.kinds import OPTIONS_FOUND, PICKS_FOUND
from udfs.options import Options, find_option
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import CHOICE, EVENT, NUMBER, Quantity
from warehouse.study.registries.fields import TRUTH_WORDS
from warehouse.study.registry_files import to_cell
from warehouse.study.sheets import Row, is_blank, is_number
from warehouse.terminal import some

Cells = dict[str, dict[str, str]]  # by id, and then by column
_LARGEST = 1e30  # that quantities.csv takes
Found = dict[str, dict[str, str]]  # the options of each new question, by their keys


class Kind(NamedTuple):
    """What a table's answers to a question are, as it is stored with them."""

    name: str
    options: Options = ()

    @property
    def cells(self) -> dict[str, str]:
        """What `--register` writes of it to quantities.csv."""
        if self.name in (NUMBER, EVENT):
            return {"kind": EVENT} if self.name == EVENT else {}
        name = CHOICE if self.name in (OPTIONS_FOUND, PICKS_FOUND) else self.name
        return {"kind": name, "options": ";".join(self.options)}


def read_truths(
    grid: Grid,
    layout: Layout,
    study: StudyFolder,
    spellers: Spellers,
    kind_of: Callable[[str], Kind] | None,
    new_options: Found,
) -> Cells:
    """Return each question's cells, the empty ones too, and the kind of those that are new events.

    `kind_of` is None if the table does not say. Then yes or no makes a new id an event.
    """
    ids, column, sheet = layout.headings["quantity_id"], layout["true_value"], grid.sheet
    kinds: dict[str, bool] = {}
    unscorable: list[str] = []

    def key_of(row: Row) -> str:
        return read_id(sheet, row, ids, Quantity, spellers)

    def truth(row: Row) -> str:
        key, text = key_of(row), row.cells[column]
        known = study.quantity_of(key)
        options = known.option_names if known else tuple(new_options.get(key, {}).values())
        if option := find_option(text, options):  # which may be called None
            return option
        if is_blank(text):
            return ""
        value = TRUTH_WORDS.get(text.casefold())
        is_word = value is not None
        if is_number(text):
            value = sheet.number(row, column)
        if known:
            is_event = known.is_event
        else:
            is_event = kinds.setdefault(key, kind_of(key).name == EVENT if kind_of else is_word)
        if options:
            problem = f"one of {';'.join(options)[:200]}, unless quantities.csv lists others"
        elif is_event and value not in (0, 1):
            problem = "an event, which either happened (yes or 1) or did not (no or 0)"
        elif not is_event and is_word:
            problem = "a number, unless you set its kind to event in quantities.csv"
        elif value is None or abs(value) > _LARGEST:
            problem = "a number, to be written as in -1234.5, with no unit or % sign"
        else:
            return to_cell(value)
        unscorable.append(f"line {row.line}: {column} is {text[:40]!r}, but {key} is {problem}.")
        return ""

    def date(row: Row) -> str:
        return sheet.moment(row, layout["resolved_on"]).removesuffix("T00:00:00")

    found: Cells = {}
    readers: dict[str, Callable[[Row], str]] = {"true_value": truth, "resolved_on": date}
    if "true_value_source" in layout.headings:
        readers["true_value_source"] = lambda row: row.cells[layout["true_value_source"]]
    for ours, read in readers.items():
        is_empty = (lambda text: not text) if read is truth else is_blank
        for key, text in agreed(grid, ids, layout[ours], key_of, read, is_empty).items():
            found.setdefault(key, {})[ours] = text
    if unscorable:
        heading = (
            f"{sheet.path} has true values that cannot be scored, so nothing was imported. To "
            "leave a question unscored, as when it was annulled, tied or out of range, empty its "
            "cell or write N/A."
        )
        raise StudyError("\n  ".join([heading, *some(unscorable)]))
    for key in filter(kinds.get, kinds):
        found[key]["kind"] = EVENT
    return found


def agreed(
    grid: Grid,
    ids: Sequence[str],
    column: str,
    key_of: Callable[[Row], str],
    read: Callable[[Row], str],
    is_empty: Callable[[str], bool],
) -> dict[str, str]:
    """Return the one value that a column has for each id, or "" if all its cells are empty."""
    if column not in grid:
        return {}
    found: dict[str, str] = {}
    for row in grid.distinct([*ids, column]):
        if is_blank(row.cells[column]) and not any(row.cells[name] for name in ids):
            continue
        key = key_of(row)
        text = "" if is_empty(row.cells[column]) else read(row)
        first = found.get(key)
        if text and first and text != first:
            raise grid.sheet.error(
                row,
                f"{column} is {text} for {key}, but {first} on an earlier line. Make them agree, "
                "or rename the column.",
            )
        found[key] = first or text
    return found
