"""Read true values from a table: one of their own, or a table of answers that has them too."""

from collections.abc import Callable, Sequence

from ingest.readers.tables.grid import Grid
from ingest.readers.tables.layout import Layout
from ingest.readers.tables.spelling import Spellers, read_id
from warehouse.study.folder import StudyFolder
from warehouse.study.registries import EVENT, Quantity
from warehouse.study.registries.fields import TRUTH_WORDS
from warehouse.study.registry_files import to_cell
from warehouse.study.sheets import Row

Cells = dict[str, dict[str, str]]  # for a registry's rows, by id
_LARGEST = 1e30  # that quantities.csv takes


def read_truths(
    grid: Grid, layout: Layout, study: StudyFolder, spellers: Spellers, are_events: bool | None
) -> Cells:
    """`are_events` is None if the table does not say. Then yes or no makes a new id an event."""
    ids, column, sheet = layout.headings["quantity_id"], layout["true_value"], grid.sheet
    kinds: dict[str, bool] = {}

    def key_of(row: Row) -> str:
        return read_id(sheet, row, ids, Quantity, spellers)

    def truth(row: Row) -> str:
        key, text = key_of(row), row.cells[column]
        is_word = text.casefold() in TRUTH_WORDS
        value = TRUTH_WORDS[text.casefold()] if is_word else sheet.number(row, column)
        if value is None:
            return ""
        if key in study.ids[Quantity]:
            is_event = study.quantities[study.ids[Quantity][key]].is_event
        else:
            is_event = kinds.setdefault(key, is_word if are_events is None else are_events)
        if is_event and value not in (0, 1):
            raise sheet.error(row, f"{key} is an event, so {column} should be yes or no, 1 or 0.")
        if not is_event and (is_word or abs(value) > _LARGEST):
            raise sheet.error(
                row,
                f"{column} is {text[:40]!r}, but {key} is a number. Write its value, or set its "
                "kind to event in quantities.csv.",
            )
        return to_cell(value)

    def date(row: Row) -> str:
        return sheet.moment(row, layout["resolved_on"]).removesuffix("T00:00:00")

    found: Cells = {}
    readers: dict[str, Callable[[Row], str]] = {"true_value": truth, "resolved_on": date}
    if "true_value_source" in layout.headings:
        readers["true_value_source"] = lambda row: row.cells[layout["true_value_source"]]
    for ours, read in readers.items():
        for key, text in agreed(grid, ids, layout[ours], key_of, read).items():
            found.setdefault(key, {})[ours] = text
    for key in filter(kinds.get, kinds):
        found[key]["kind"] = EVENT
    return found


def agreed(
    grid: Grid,
    ids: Sequence[str],
    column: str,
    key_of: Callable[[Row], str],
    read: Callable[[Row], str],
) -> dict[str, str]:
    """Return the one value that a column has for each id, apart from blanks."""
    found: dict[str, str] = {}
    is_filled = f"{grid[column]} not in ('', 'NA')"
    for row in grid.distinct([*ids, column], is_filled) if column in grid else ():
        if (text := read(row)) and (first := found.setdefault(key_of(row), text)) != text:
            raise grid.sheet.error(
                row,
                f"{column} is {text} for {key_of(row)}, but {first} on an earlier line. Make them "
                "agree, or rename the column.",
            )
    return found
