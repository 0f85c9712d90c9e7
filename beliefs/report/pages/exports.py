"""The exported tables, as readers are shown them in Markdown."""

from collections.abc import Iterator
from pathlib import Path

from beliefs.report.catalog import Catalog
from beliefs.report.page import Page
from warehouse.exporting.formats import read_markdown
from warehouse.exporting.listing import by_question
from warehouse.exporting.units import UNITS
from warehouse.study.texts import read_text


def tables(catalog: Catalog, exports: Path) -> Iterator[Page]:
    if catalog.tables:
        names = [n for n in ("_variables.yml", "facts-macros.tex") if n not in catalog.edited]
        extras = [name for name in names if (exports / name).exists()]
        groups = by_question(catalog.tables.values())
        yield Page("tables.html", "tables", "Tables", {"extras": extras, "groups": groups})
    for stem, entry in catalog.tables.items():
        columns = list(zip(*read_markdown(read_text(exports / f"{stem}.md")), strict=True))
        header, *rows = zip(*([c for c in columns if any(c[1:])] or columns), strict=True)
        title = f"Table {entry['table']}. {entry['title']}" if entry["table"] else entry["title"]
        values = {"entry": entry, "header": header, "rows": rows, "units": list(map(_unit, header))}
        yield Page(entry["path"], "table", title, values)


def _unit(heading: str) -> str | None:
    return next((u.name for u in UNITS.values() if heading.endswith(f"({u.label})")), None)
