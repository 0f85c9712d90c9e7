"""Write a printed table as CSV or Markdown, keeping text as text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

import duckdb

from warehouse.exporting.layouts import Printed, Text

_NUMBER = re.compile(r"[-+]?[0-9.]+(e[-+]?[0-9]+)?%?")
_MARKDOWN = re.compile(r"[\\`*<>|&${~@^#]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(\[]|(?<=\w):(?=//)")


def to_csv(rows: Iterable[Sequence[str]]) -> str:
    """Return CSV in which no text can become a spreadsheet formula, while numbers stay numbers."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerows([_defused(cell) for cell in row] for row in rows)
    return output.getvalue()


def for_csv(rows: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    """Ready a relation for CSV: text is guarded as in `to_csv`, and true and false are 1 and 0."""
    columns = []
    for name, kind in zip(rows.columns, map(str, rows.types), strict=True):
        value = _quoted(name)
        if kind == "VARCHAR":
            is_formula = rf"regexp_matches({value}, '^\s*[-=+@]')"
            is_number = f"regexp_full_match({value}, '{_NUMBER.pattern}')"
            value = f"if({is_formula} and not {is_number}, '''' || {value}, {value})"
        elif kind == "BOOLEAN":
            value += "::integer"
        columns.append(f"{value} as {_quoted(_defused(Text(name)))}")
    return rows.project(", ".join(columns))


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _defused(cell: str) -> str:
    is_formula = isinstance(cell, Text) and cell.lstrip().startswith(("=", "+", "-", "@"))
    text = cell.replace("\r\n", "\n").replace("\r", "\n")  # Python would leave a bare \r unquoted
    return f"'{text}" if is_formula and not _NUMBER.fullmatch(cell) else text


def to_markdown(table: Printed, title: str, note: str) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    rule = line("---" if is_text else "--:" for is_text in table.text_columns)
    header, *rows = (line(map(markdown_text, row)) for row in [table.header, *table.rows])
    return "\n".join(
        [f"**{markdown_text(title)}**", "", header, rule, *rows, "", markdown_text(note), ""]
    )


def words(text: str) -> list[str]:
    return re.findall(r"[A-Za-z0-9]+", text)


def unique(names: Iterable[str]) -> Iterator[str]:
    """Add an X to a name that is taken, as when two ids differ only in punctuation."""
    seen = set()
    for name in names:
        while name in seen:
            name += "X"
        seen.add(name)
        yield name


def one_line(text: str) -> str:
    if not text.isprintable():
        text = "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)
    return " ".join(text.split())


def markdown_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))
