"""Turn a mart's typed rows into printed text, following the layout beside its documentation.

A layout formats and sorts; it never calculates. A cell is a Python format string, extended thus:

- `{x:r3}` rounds to three places and drops trailing zeros. A format may follow: `{x:r4.3f}`.
- `{x:s}` prints six significant digits, and never cuts a whole part. It suits any unit.
- `{x:u3}` is for a value with a unit: `r3` in the paper's study, and `s` in any other.
- `{x!p}` gives a fraction as a percentage.
- `{flag:?this|that}` prints this where the flag is true, and that (if given) where it is false.

CSV is for programs, and Markdown and LaTeX are for readers. A plain `{x}` keeps twelve significant
digits in the first and four in the others, where a heading such as `n_runs` becomes words, and
`{x:s}` takes the notation of the row's quantity, as in 9.65 billion. Readers' headings also name
the unit that the column's YAML states.
"""

import re
import string
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from warehouse.exporting.notation import Notation
from warehouse.exporting.units import UNITS, Unit

Row = Mapping[str, Any]
_PAPER_DECIMALS = 9  # its tables lose their noise here; others at 12 significant digits
_ROUNDING = re.compile(r"([ru])(\d)(.*)")
SYNTHETIC = "synthetic"
MISSING = "—"


def _template(text: str) -> str:
    list(string.Formatter().parse(text))  # raises if a brace is unmatched
    return text


Template = Annotated[str, AfterValidator(_template)]


class Column(BaseModel):
    """One printed column. Its header is filled in from the first row."""

    model_config = ConfigDict(frozen=True, extra="forbid")
    header: Template
    cell: Template
    missing: Template = MISSING  # the template for a cell in which a value is null
    each: str | None = None  # a list of structs, each of which makes a column
    only_if_varies: bool = False
    only_if_known: bool = False  # in some row
    label: str | None = None  # the heading for readers, where the header will not do
    is_csv_only: bool = False


class Journal(BaseModel):
    """Another layout, for LaTeX alone, in which each value of `across` is a column."""

    model_config = ConfigDict(frozen=True, extra="forbid")
    note: str
    leave_out: str  # a column that is null in the rows that are printed
    names: list[Column]  # which tell the printed rows apart
    counts: list[Column]
    across: str
    order: list[str]  # of its values
    estimate: str  # a column, with its interval in _low and _high


class Layout(BaseModel):
    """How a mart is exported: the `export` entry of its `meta`."""

    model_config = ConfigDict(frozen=True, extra="forbid")
    file: str = Field(pattern=r"^[\w-]+$")
    title: Template
    note: Template  # may name columns of the first row, and of the mart `study`
    needs: str = "runs in the main arm"  # what a study lacks if the mart is empty
    table: str = ""  # its number in the paper
    split_by: str | None = None  # one file for each value of this column
    leave_out: str | None = None  # a condition in SQL, true for the rows that are not exported
    order_by: list[str] = []  # `-x:r2` sorts by x as rounded to two places, largest first
    order_in_paper: list[str] = []  # in the paper's study, if that differs
    foremost: list[str] = []  # the order in which a table that is too long to read keeps its rows
    foremost_are: str = "the first in its order"  # those rows, in words
    columns: list[Column] = []  # all of the mart's, if none is given
    journal: Journal | None = None


class Text(str):
    """A cell that starts with a user's or a model's words, which no format may interpret."""


@dataclass(frozen=True)
class Printed:
    """A table as text."""

    header: list[str]
    rows: list[list[str]]

    @property
    def text_columns(self) -> list[bool]:
        columns = zip(*self.rows, strict=True)
        return [any(isinstance(cell, Text) for cell in column) for column in columns]


class _Written(str):
    """A number that its unit has written, whatever format the layout gives it for programs."""


class _MissingError(Exception):
    pass


@dataclass
class _Formatter(string.Formatter):
    """`notations` has each quantity's, by id, if the text is for readers and not for programs."""

    is_paper: bool = False
    notations: Mapping[str, Notation] | None = None
    units: Mapping[str, Unit] = field(default_factory=dict)
    row: Row = field(default_factory=dict)

    def fill(self, template: str, row: Row, missing: str) -> str:
        self.row = row
        try:
            text = self.vformat(template, (), row)
        except _MissingError:
            return fill(missing, row) if "{" in missing else missing
        first_field = re.match(r"\{(\w+)", template)
        return Text(text) if first_field and isinstance(row[first_field[1]], str) else text

    def get_value(self, key: int | str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        value, p_value = kwargs[str(key)], UNITS["p-value"]
        if value is not None and self.units.get(str(key)) == p_value and p_value.write:
            return _Written(p_value.write(value))
        return value

    def convert_field(self, value: Any, conversion: str | None) -> Any:
        if value is None:
            raise _MissingError
        return 100 * value if conversion == "p" else value

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, _Written):
            return value
        if isinstance(value, bool):
            yes, _, no = (format_spec[1:] or "yes|no").partition("|")
            return yes if value else no
        if not isinstance(value, float | Decimal):
            return str(value) if format_spec == "s" else format(value, format_spec)
        if self.notations is not None and not format_spec:
            return _sensibly(value, digits=4)
        value, format_spec = _rounded(float(value), format_spec, self.is_paper)
        if self.notations is not None and re.fullmatch(r"\.\df", format_spec):
            format_spec = f"z{format_spec}"  # or a tiny loss would read as -0.00
        if self.notations is not None and format_spec in ("s", ".4g"):
            own = self.notations.get(self.row.get("quantity_id", ""))
            return (own or Notation.for_values([value]))(value)
        return _sensibly(value) if format_spec == "s" else format(value, format_spec)


def _rounded(value: float, spec: str, is_paper: bool) -> tuple[float, str]:
    """Round away noise, then as the spec asks. Adding zero turns -0.0 into 0.0."""
    rounding = _ROUNDING.fullmatch(spec)
    if is_paper and (rounding or spec.endswith("f") or spec == ".4g"):
        value = round(value, _PAPER_DECIMALS)
    value = float(f"{value:.12g}")
    if rounding and (is_paper or rounding[1] == "r"):
        value, spec = round(value, int(rounding[2])), rounding[3]
    elif rounding:
        spec = "s"
    return value + 0.0, spec


def fill(template: str, row: Row, missing: str = MISSING) -> str:
    """Fill in one template."""
    return _Formatter().fill(template, row, missing)


def print_table(
    layout: Layout,
    rows: Sequence[Row],
    is_synthetic: bool,
    is_paper: bool = False,
    notations: Mapping[str, Notation] | None = None,
    units: Mapping[str, Unit] | None = None,
) -> Printed:
    """Sort and format the rows, for readers if given notations. Synthetic data is marked so."""
    for_readers, is_numbered = notations is not None, is_paper and layout.table
    if is_numbered or units is None:
        units = {}
    formatter = _Formatter(is_paper, None if is_numbered else notations, units)
    ordered = in_order(layout, rows, is_paper)
    columns = [
        (_heading(column.label or header, column.cell, units) if for_readers else header, cells)
        for column in layout.columns
        if not (for_readers and column.is_csv_only)
        for header, cells in _print_column(column, ordered, formatter)
    ]
    if for_readers:  # such as coverage, in a study of events
        columns = [(header, cells) for header, cells in columns if any(cells)] or columns
    if not layout.columns:
        for name in rows[0]:
            header = _heading(name, f"{{{name}}}", units) if for_readers else Text(name)
            columns.append((header, [_sensibly(row[name]) for row in ordered]))
    if is_synthetic:
        columns.append(("Data", [SYNTHETIC] * len(rows)))
    headers, cells = zip(*columns, strict=True)
    return Printed(list(headers), [list(row) for row in zip(*cells, strict=True)])


def in_order(layout: Layout, rows: Sequence[Row], is_paper: bool) -> Sequence[Row]:
    """Sort the rows by the layout. If it says nothing, they stay as the mart's SQL gave them."""
    order_by = layout.order_in_paper if is_paper and layout.order_in_paper else layout.order_by
    return _sorted(rows, order_by, is_paper) if layout.columns or order_by else rows


def leading_rows(layout: Layout, rows: Sequence[Row], is_paper: bool, most: int) -> Sequence[Row]:
    """Return the rows that matter most, of a table that has more than anyone would read."""
    if len(rows) <= most:
        return rows
    if layout.foremost:
        return _sorted(rows, [*layout.foremost, *layout.order_by], is_paper)[:most]
    return in_order(layout, rows, is_paper)[:most]


def _heading(header: str, cell: str, units: Mapping[str, Unit]) -> str:
    """Add the unit of the cell's first value, unless the heading says it or it is a percentage."""
    words, first = _in_words(header), re.search(r"\{(\w+)(!p)?", cell)
    unit = units.get(first[1]) if first and not first[2] else None
    return f"{words} ({unit.label})" if unit and unit.label not in words.lower() else words


def _in_words(header: str) -> str:
    """Spell out a heading that is a column's name.

    >>> [_in_words(text) for text in ("n_questions", "model_id", "combined_score", "REML rank")]
    ['Questions', 'Model', 'Combined score', 'REML rank']
    """
    if not re.fullmatch("[a-z][a-z0-9_]*", header):
        return header
    return re.sub("^(n|is)_|_(id|name)$", "", header).replace("_", " ").capitalize()


def _sensibly(value: Any, digits: int = 6) -> str:
    """Print any value. A fraction gets some significant digits, and a whole part is never cut.

    >>> [_sensibly(x) for x in (2 / 3, 1e-3 / 3, 9652783387.2, [0.1 + 0.2, None], None)]
    ['0.666667', '3.33333e-04', '9652783387', '[0.3, ]', '']
    """
    match value:
        case float() | Decimal():
            number = float(value) + 0.0
            is_whole = 10 ** (digits - 1) <= abs(number) < 1e15
            text = format(number, ".0f" if is_whole else f".{digits}g")
            return format(number, f".{digits - 1}e") if re.search(r"\.\d{9}", text) else text
        case list() | tuple():
            return f"[{', '.join(map(_sensibly, value))}]"
        case dict():
            return Text(", ".join(f"{key}: {_sensibly(item)}" for key, item in value.items()))
        case bool():
            return "yes" if value else "no"
        case str():
            return Text(value)
    return "" if value is None else str(value)


def _print_column(
    column: Column, rows: Sequence[Row], formatter: _Formatter
) -> Iterator[tuple[str, list[str]]]:
    groups = [rows]
    if column.each:
        groups = list(zip(*(row[column.each] for row in rows), strict=True))
    for values in groups:
        cells = [formatter.fill(column.cell, value, column.missing) for value in values]
        is_idle = len(set(cells)) == 1 and (
            column.only_if_varies or (column.only_if_known and cells[0] == column.missing)
        )
        if not is_idle:
            yield fill(column.header, values[0]), cells


def _sorted(rows: Sequence[Row], order_by: Sequence[str], is_paper: bool) -> list[Row]:
    ordered = sorted(rows, key=repr)  # so that ties never depend on the order of storage
    for term in reversed(order_by):
        name, _, spec = term.lstrip("-").partition(":")
        keys = [
            _rounded(v, spec, is_paper)[0] if isinstance(v := row[name], float) else v
            for row in ordered
        ]
        known = [index for index, key in enumerate(keys) if key is not None]
        known.sort(key=keys.__getitem__, reverse=term.startswith("-"))
        ordered = [ordered[i] for i in known] + [row for row in ordered if row[name] is None]
    return ordered
