"""The exported tables, as readers are shown them in Markdown."""

from collections.abc import Iterator
from pathlib import Path

from beliefs.report.catalog import Catalog
from beliefs.report.page import Page
from warehouse.exporting.contents import by_question
from warehouse.exporting.formats import read_markdown
from warehouse.study.texts import read_text


def tables(catalog: Catalog, exports: Path) -> Iterator[Page]:
    if catalog.tables:
        extras = [n for n in ("_variables.yml", "facts-macros.tex") if (exports / n).exists()]
        groups = by_question(catalog.tables.values())
        yield Page("tables.html", "tables", "Tables", {"extras": extras, "groups": groups})
    for stem, entry in catalog.tables.items():
        columns = list(zip(*read_markdown(read_text(exports / f"{stem}.md")), strict=True))
        header, *rows = zip(*([c for c in columns if any(c[1:])] or columns), strict=True)
        title = f"Table {entry['table']}. " * bool(entry["table"]) + entry["title"]
        yield Page(entry["path"], "table", title, {"entry": entry, "header": header, "rows": rows})
