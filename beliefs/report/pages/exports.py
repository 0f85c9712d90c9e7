"""The exported tables, as readers are shown them in Markdown and LaTeX."""

from collections.abc import Iterator
from pathlib import Path

from beliefs.marts import Connection
from beliefs.report.catalog import Catalog
from beliefs.report.pages.page import Page
from beliefs.report.tables import Cell, Line, Table
from beliefs.report.words import Row
from warehouse.building import stamps
from warehouse.exporting.exporter import printed_tables
from warehouse.exporting.listing import by_question
from warehouse.exporting.units import UNITS
from warehouse.terminal import some, warn

_FOR_CITING = ("_variables.yml", "facts-macros.tex")


def current(connection: Connection, folder: Path) -> tuple[dict[str, Row], list[Path]]:
    """Return the tables that were made from today's marts and are unedited, and their files."""
    if edited := stamps.edited_exports(connection, folder):
        warn(
            f"{', '.join(some(edited))} in {folder} changed after the build, and will not be in "
            "the report. Keep your edits elsewhere, and run `beliefs build`."
        )
    built = stamps.built_from(connection, "is_mart")
    tables, names = {}, [name for name in _FOR_CITING if name not in edited]
    for entry in printed_tables(connection):
        stem, inputs = Path(entry["file"]).stem, built.get(entry["mart"])
        files = [f"{stem}.{suffix}" for suffix in ("csv", "md", "tex")]
        is_whole = all(file not in edited and (folder / file).exists() for file in files)
        if is_whole and inputs and inputs == built["study"]:
            name = f"Table {entry['table']}" if entry["table"] else entry["title"]
            tables[stem] = entry | {"stem": stem, "path": f"tables/{stem}.html", "name": name}
            names += files
    return tables, [folder / name for name in names if (folder / name).exists()]


def tables(catalog: Catalog, downloads: list[Path]) -> Iterator[Page]:
    if catalog.tables:
        extras = [file.name for file in downloads if file.name in _FOR_CITING]
        groups = by_question(catalog.tables.values())
        yield Page("tables.html", "tables", "Tables", {"extras": extras, "groups": groups})
    for entry in catalog.tables.values():
        title = f"Table {entry['table']}. {entry['title']}" if entry["table"] else entry["title"]
        yield Page(entry["path"], "table", title, {"entry": entry, "table": _table(catalog, entry)})


def _table(catalog: Catalog, entry: Row) -> Table:
    texts = zip(*entry["rows"], strict=True)
    columns = [
        [
            Cell(text, catalog.places.get(text) if value is None else value, unit=UNITS.get(unit))
            for text, value in zip(column, values, strict=True)
        ]
        for column, values, unit in zip(texts, entry["values"], entry["units"], strict=True)
    ]
    lines = [Line(cells) for cells in zip(*columns, strict=True)]
    total = lines.pop() if entry["has_total"] else None
    return Table(entry["header"], lines, total)
