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
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from warehouse.exporting.notation import Notation
from warehouse.exporting.units import MISSING, UNITS, Unit

Row = Mapping[str, Any]
_PAPER_DECIMALS = 9  # its tables lose their noise here; others at 12 significant digits
_ROUNDING = re.compile(r"([ru])(\d)(.*)")
_FIELD = re.compile(r"\{(\w+)(!p)?")
SYNTHETIC = "synthetic"
ARM_PLACE = "arm place"  # in a row for readers, this sorts it in place of its arm's name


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
    depends_on: str  # a column that lists what an estimate's interactions are with


class Layout(BaseModel):
    """How a mart is exported: the `export` entry of its `meta`."""

    model_config = ConfigDict(frozen=True, extra="forbid")
    file: str = Field(pattern=r"^[\w-]+$")
    title: Template
    note: Template  # may name columns of the first row, and of the mart `study`
    arm: Template = ""  # whose answers the rows are of, if they have no column `arm` or `round`
    needs: str = "runs in the main arm"  # what a study lacks if the mart is empty
    table: str = ""  # its number in the paper
    split_by: str | None = None  # one file for each value of this column
    leave_out: str | None = None  # a condition in SQL, true for the rows that are not exported
    order_by: list[str] = []  # `-x:r2` sorts by x as rounded to two places, largest first
    order_in_paper: list[str] = []  # in the paper's study, if that differs
    foremost: list[str] = []  # the order in which a table that is too long to read keeps its rows
    foremost_are: str = "the first in its order"  # those rows, in words
    has_total: bool = False  # whether the last row sums up the others
    columns: list[Column] = []  # all of the mart's, if none is given
    journal: Journal | None = None


class Text(str):
    """A cell that starts with a user's or a model's words, which no format may interpret."""


@dataclass(frozen=True)
class Printed:
    """A table as text. For each column, it may have its unit and the numbers that sort it."""

    header: list[str]
    rows: list[list[str]]
    units: list[str | None] = field(default_factory=list)
    values: list[list[float | None]] = field(default_factory=list)

    @property
    def text_columns(self) -> list[bool]:
        columns = zip(*self.rows, strict=True)
        return [any(isinstance(cell, Text) for cell in column) for column in columns]


class _PrintedColumn(NamedTuple):
    header: str
    cells: list[str]
    unit: Unit | None
    values: list[float | None]  # of the first column of the mart that each cell prints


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
        first_field = _FIELD.match(template)
        return Text(text) if first_field and isinstance(row[first_field[1]], str) else text

    def get_value(self, key: int | str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        value, unit = kwargs[str(key)], self.units.get(str(key))
        if value is not None and unit is UNITS["p-value"]:
            return _Written(unit.write(value))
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
    """Format rows that are in order, for readers if given notations. Synthetic data is marked."""
    for_readers, is_numbered = notations is not None, is_paper and layout.table
    if is_numbered or units is None:
        units = {}
    formatter = _Formatter(is_paper, None if is_numbered else notations, units)
    columns: list[_PrintedColumn] = []
    for column in layout.columns:
        if not (for_readers and column.is_csv_only):
            columns += _print_column(column, rows, formatter, for_readers)
    if for_readers:  # such as coverage, in a study of events
        columns = [column for column in columns if any(column.cells)] or columns
    if not layout.columns:
        for name in rows[0]:
            header = _heading(name, f"{{{name}}}", units) if for_readers else Text(name)
            cells = [_sensibly(row[name]) for row in rows]
            columns.append(_PrintedColumn(header, cells, units.get(name), _numbers(rows, name)))
    if is_synthetic:
        columns.append(_PrintedColumn("Data", [SYNTHETIC] * len(rows), None, _numbers(rows, "")))
    return Printed(
        [column.header for column in columns],
        [list(row) for row in zip(*(column.cells for column in columns), strict=True)],
        [column.unit.name if column.unit else None for column in columns],
        [column.values for column in columns],
    )


def _numbers(rows: Sequence[Row], name: str) -> list[float | None]:
    found = (row.get(name) for row in rows)
    return [float(x) if type(x) in (int, float, Decimal) else None for x in found]  # type: ignore[arg-type]


def in_order(layout: Layout, rows: Sequence[Row], is_paper: bool) -> Sequence[Row]:
    """Sort the rows by the layout. If it says nothing, they stay as the mart's SQL gave them."""
    order_by = layout.order_in_paper if is_paper and layout.order_in_paper else layout.order_by
    return _sorted(rows, order_by, is_paper) if layout.columns or order_by else rows


def leading_rows(layout: Layout, rows: Sequence[Row], is_paper: bool, most: int) -> Sequence[Row]:
    """Keep the rows that matter most, of a table in order that has more than anyone would read."""
    if len(rows) <= most or not layout.foremost:
        return rows[:most]
    return in_order(
        layout, _sorted(rows, [*layout.foremost, *layout.order_by], is_paper)[:most], is_paper
    )


def _heading(header: str, cell: str, units: Mapping[str, Unit]) -> str:
    """Add the unit of the cell's first value, unless the heading or the cell says it."""
    words, first = _in_words(header), _FIELD.search(cell)
    if not first or "%" in cell or "$" in cell:
        return words
    if first[2]:
        return words if words.endswith(")") else f"{words} (%)"
    unit = UNITS["dollars"] if first[1].endswith("_usd") else units.get(first[1])
    return f"{words} ({unit.label})" if unit and unit.label.lower() not in words.lower() else words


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
    column: Column, rows: Sequence[Row], formatter: _Formatter, for_readers: bool
) -> Iterator[_PrintedColumn]:
    groups, first = [rows], _FIELD.search(column.cell)
    name = first[1] if first else ""
    if column.each:
        groups = list(zip(*(row[column.each] for row in rows), strict=True))
    for group in groups:
        cells = [formatter.fill(column.cell, row, column.missing) for row in group]
        is_idle = len(set(cells)) == 1 and (
            column.only_if_varies or (column.only_if_known and cells[0] == column.missing)
        )
        if is_idle:
            continue
        header = fill(column.header, group[0])
        if for_readers:
            header = _heading(column.label or header, column.cell, formatter.units)
        values = _numbers(group, name) if for_readers else []
        yield _PrintedColumn(header, cells, formatter.units.get(name), values)


def _sorted(rows: Sequence[Row], order_by: Sequence[str], is_paper: bool) -> list[Row]:
    ordered = sorted(rows, key=repr)  # so that ties never depend on the order of storage
    for term in reversed(order_by):
        name, _, spec = term.lstrip("-").partition(":")
        if name == "arm" and ordered and ARM_PLACE in ordered[0]:
            name = ARM_PLACE
        keys = [
            _rounded(v, spec, is_paper)[0] if isinstance(v := row[name], float) else v
            for row in ordered
        ]
        known = [index for index, key in enumerate(keys) if key is not None]
        known.sort(key=keys.__getitem__, reverse=term.startswith("-"))
        ordered = [ordered[i] for i in known] + [row for row in ordered if row[name] is None]
    return ordered
