"""Read a table as spreadsheets save it and people type it.

Separator, header case, title rows and blank rows make no difference. Whatever could be read in
two ways is refused with its line.
"""

import csv
import difflib
import io
import itertools
import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from warehouse.errors import StudyError
from warehouse.study.moments import UnclearMomentError, read_moment
from warehouse.study.texts import MOST_ROWS, WORKBOOKS, as_csv, check_size, table_text
from warehouse.study.workbooks import Worksheet, read_workbook
from warehouse.terminal import counted, shown, some, warn

_PASSED_OVER = " "  # no heading is spelled so
_SEPARATORS = ",;\t|"
_MOST_TITLE_LINES = 50
_LONGEST_CELL = 4_000_000  # characters. A reply with its reasoning passes the module's own limit.
_ROUNDING = 1e-9  # by which a computed probability may pass 0 or 1
_FENCE = re.compile(r"`{3,}|~{3,}")  # ends a table that was copied from Markdown
_NO_NUMBER = {"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "none", "null"}
_PLAIN = re.compile(r"-?[0-9]{1,30}(\.([0-9]{1,2}|[0-9]{4,30}))?")  # has only one reading
_GROUPING = r"[ '’\u00a0\u202f]"
_SPELLINGS = {
    mark: re.compile(
        rf"[-+]?(?=[.,]?\d)(?:\d*|[1-9]\d{{0,2}}(?:(?:[{other}]|{_GROUPING})\d{{3}})+)"
        rf"(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?",
        re.ASCII,
    )
    for mark, other in ((".", ","), (",", "."))
}
T = TypeVar("T")
csv.field_size_limit(_LONGEST_CELL)


class LackingColumnsError(StudyError):
    """No line of the file has all the columns that are needed."""


@dataclass(frozen=True, slots=True)
class Row:
    """One record: the line on which it starts, and its cells' text by column."""

    line: int
    cells: dict[str, str]


@dataclass(frozen=True)
class Sheet:
    """A table, read a row at a time. `numeric` names the columns that spell numbers alike."""

    path: Path
    text: str
    separator: str
    header_line: int
    all_columns: list[str]  # by position, with those that have no name
    is_rectangular: bool
    numeric: Collection[str] = ()
    examples: Collection[str] | None = None  # of each spelling in those, to spare a pass

    @cached_property
    def columns(self) -> list[str]:
        return [column for column in self.all_columns if column not in ("", _PASSED_OVER)]

    @property
    def all_records(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the header and whatever follows it, unchecked."""
        return _records(self.path, self.text, self.separator, self.header_line - 1)

    @property
    def records(self) -> Iterator[tuple[int, list[str]]]:
        """Yield each row's line, and its cells by position. It may have too few or too many."""
        records = self.all_records
        _, header = next(records)
        width, unnamed = len(header), [n for n, name in enumerate(self.all_columns) if not name]
        for line, cells in records:
            if cells == header:
                continue  # files that were joined repeat their header
            is_shifted = len(cells) > width and (not self.is_rectangular or any(cells[width:]))
            if is_shifted or (unnamed and any(cells[n] for n in unnamed if n < len(cells))):
                raise StudyError(
                    f"{self.path}, line {line}: a cell has no column name above it. Name or delete "
                    f"the column, or put quotes around text that contains {self.separator!r}."
                )
            yield line, cells

    @property
    def rows(self) -> Iterator[Row]:
        for line, cells in self.records:
            named = itertools.zip_longest(self.all_columns, cells, fillvalue="")
            yield Row(line, {name: cell for name, cell in named if name not in ("", _PASSED_OVER)})

    def check_columns(
        self, known: Collection[str], allow_others: bool, synonyms: Mapping[str, str] | None = None
    ) -> None:
        """Refuse a column that is repeated, or that was probably meant as one of the known."""
        place = f"{self.path}, line {self.header_line}"
        lacking = [name for name in known if name not in self.columns]
        for column in self.columns:
            if self.columns.count(column) > 1:
                raise StudyError(f"{place}: the column {column} appears twice. Delete one.")
            meant = (synonyms or {}).get(column, column)
            close = difflib.get_close_matches(meant, lacking, 1, 0.75)
            if column not in known and (close or not allow_others):
                advice = f"Did you mean {close[0]}?" if close else f"Use only: {', '.join(known)}."
                if allow_others:
                    advice += " If the column is your own, give it a name less like ours."
                raise StudyError(f"{place}: unknown column {column[:60]!r}. {advice}")

    def without(self, columns: Collection[str]) -> "Sheet":
        """Return the same table, with these columns passed over."""
        kept = [_PASSED_OVER if name in columns else name for name in self.all_columns]
        return replace(self, all_columns=kept)

    def error(self, row: Row, problem: str) -> StudyError:
        return StudyError(f"{self.path}, line {row.line}: {problem}")

    def number(self, row: Row, column: str, *, is_whole: bool = False) -> float | None:
        """Read a cell as a number, or as None if it is blank."""
        text = row.cells.get(column, "")
        if _PLAIN.fullmatch(text) and not (is_whole and "." in text):
            return float(text)
        if is_blank(text):
            return None
        readings = readings_of(text)
        if not readings:
            raise self.error(
                row, f"{column} is {text[:40]!r}. Write a plain number, with no unit or % sign."
            )
        if is_whole:
            readings = {mark: n for mark, n in readings.items() if n.is_integer()}
            if not readings:
                raise self.error(row, f"{column} is {text!r}. Write a whole number.")
        if len(values := set(readings.values())) == 1:
            return values.pop()
        if len(self.decimal_marks) == 1:
            return readings[next(iter(self.decimal_marks))]
        small, large = sorted(values, key=abs)
        if is_whole:
            return large  # nobody writes the count 2 as 2,000
        raise self.error(
            row,
            f"{column} is {text!r}, which is ambiguous: {small:g} or {large:.0f}? "
            f"Write {text}0 or {large:.0f}.",
        )

    def probability(self, row: Row, column: str, *, is_percent: bool = False) -> float | None:
        """Read a cell as a fraction or a percentage, or as None if it is blank.

        A percentage needs its sign, unless the whole column is in percent.
        """
        text = row.cells.get(column, "")
        if is_blank(text):
            return None
        readings = set(readings_of(text.removesuffix("%").strip()).values())
        if is_percent or text.endswith("%"):  # in decimals, so that 33.3% is exactly what 0.333 is
            readings = {float(Decimal(repr(percent)) / 100) for percent in readings}
        if possible := [number for number in readings if -_ROUNDING <= number <= 1 + _ROUNDING]:
            # Two readings are a thousandfold apart, so only one fits.
            return min(max(0.0, possible[0]), 1.0)
        if is_percent:
            fix = "Write a number from 0 to 100."
        elif readings and min(readings) > 1 and not text.endswith("%"):
            fix = f"If the column is in percent, call it percent, or add --column percent={column}."
        else:
            fix = "Write a number from 0 to 1, or a percentage such as 40%."
        raise self.error(row, f"{column} is {text[:40]!r}, which is no probability. {fix}")

    def moment(self, row: Row, column: str) -> str:
        """Read a cell as a date, with or without a time, and return it in ISO form and in UTC."""
        text = row.cells[column]
        try:
            return read_moment(text).isoformat()
        except UnclearMomentError as error:
            raise self.error(row, f"{column} is {text[:40]!r}, which is {error}.") from None

    @cached_property
    def decimal_marks(self) -> set[str]:
        """The marks that this file is seen to use in numbers that have only one reading."""
        marks, has_commas = set[str](), self.separator != ","
        cells = (row.cells.get(column, "") for row in self.rows for column in self.numeric)
        for cell in cells if self.examples is None else self.examples:
            text = cell.strip("<>% ")
            has_commas |= "," in text
            if not _PLAIN.fullmatch(text):
                marks.update(found if len(found := readings_of(text)) == 1 else ())
            elif "." in text:
                marks.add(".")
        return marks if has_commas else {"."}


def is_blank(text: str) -> bool:
    """Whether a cell says that there is no value, as N/A does."""
    return text.casefold() in _NO_NUMBER


def is_number(text: str) -> bool:
    return bool(readings_of(text))


def readings_of(text: str) -> dict[str, float]:
    """Return the value of a number under each decimal mark that fits its spelling."""
    text = re.sub(r"^(-?)\$ ?", r"\1", text.replace("−", "-").replace("–", "-"))
    readings = {}
    for mark, spelling in _SPELLINGS.items():
        if spelling.fullmatch(text):
            value = float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", "."))
            if math.isfinite(value):
                readings[mark] = value
    return readings


def read_sheet(
    path: Path,
    required: Sequence[str],
    known: Collection[str],
    numeric: Collection[str],
    allow_others: bool = False,
) -> Sheet:
    """Open a table, and check its headings.

    An unknown column is refused, unless others are allowed and it looks like no misspelling.
    """
    sheet = open_sheet(path, required)
    sheet.check_columns(known, allow_others)
    return replace(sheet, numeric=numeric)


def open_sheet(path: Path, required: Sequence[str], most_rows: int = MOST_ROWS) -> Sheet:
    """Read a table in any format. Its header is the line that has the required columns."""
    return read_table(path, lambda text: find_sheet(path, text, required, most_rows))


def read_table(path: Path, read: Callable[[str], T], sheet_name: str | None = None) -> T:
    """Give a table, as CSV text, to `read`. Of a workbook, that is the one sheet that it can read.

    `read` raises LackingColumnsError for what is no such table.
    """
    if path.suffix.lower() not in WORKBOOKS:
        return read(table_text(path))
    check_size(path, path.stat().st_size)
    sheets = read_workbook(path)
    names = ", ".join(some([repr(sheet.name) for sheet in sheets])) or "none"
    if sheet_name is not None:
        sheets = [sheet for sheet in sheets if sheet.name.casefold() == sheet_name.casefold()]
    if not sheets:
        lack = "no visible data" if sheet_name is None else f"no visible sheet {sheet_name!r}"
        raise StudyError(f"{path} has {lack}. Its visible sheets with data are: {names}.")
    tables, faults = [], []
    for sheet in sheets:
        try:
            tables.append((sheet, read(as_csv(sheet.visible_rows()))))
        except LackingColumnsError as fault:
            faults.append(fault)
    if len(sheets) == 1 and faults:
        raise faults[0]
    if len(tables) != 1:
        problem = f"{len(tables)} of them hold a table" if tables else faults[0].message
        raise StudyError(
            f"{path} has the sheets {names}. Choose one at a time, with --sheet NAME or by hiding "
            f"the others. {problem.rstrip('.')}."
        )
    [(sheet, table)] = tables
    _check_worksheet(path, sheet)
    if others := [repr(each.name) for each in sheets if each is not sheet]:
        warn(f"{path}: only the sheet {sheet.name!r} is read, and not {', '.join(some(others))}.")
    return table


def _check_worksheet(path: Path, sheet: Worksheet) -> None:
    """Refuse a formula that has no result, and name what is left out for being hidden."""
    for row, column in sheet.uncalculated:
        if row not in sheet.hidden_rows and column not in sheet.hidden_columns:
            raise StudyError(
                f"{path}, line {row + 1}: the formula in column {column + 1} has no stored result. "
                "Open the workbook in a spreadsheet program, and save it again."
            )
    for noun, places in zip(("row", "column"), sheet.left_out(), strict=True):
        if places:
            listed = ", ".join(some([str(place + 1) for place in places], 8))
            hidden = counted(len(places), f"hidden {noun}")
            warn(f"{path}: left out {hidden} ({listed}). Unhide what should be imported.")


def find_sheet(path: Path, text: str, required: Sequence[str], most_rows: int = MOST_ROWS) -> Sheet:
    """Find the header in a table's text, and check the number of its rows."""
    separator, n_title_lines = _find_header(path, text, required)
    records = _records(path, text, separator, n_title_lines)
    (header_line, header), widths, is_numbered = next(records), set(), True
    for count, (_, cells) in enumerate(shown(records, None, "Opening", "rows"), start=1):
        if count > most_rows:
            raise StudyError(f"{path} has more rows than the limit of {most_rows:,}. Split it.")
        widths.add(len(cells))
        is_numbered &= cells[0].isdigit() or not cells[0]
    columns = [column_name(cell) for cell in header]
    if is_numbered and not columns[0]:  # R and pandas number the rows under an empty heading
        columns[0] = _PASSED_OVER
    return Sheet(path, text, separator, header_line, columns, len(widths) == 1)


def column_name(heading: str) -> str:
    """Spell a heading as a column: `Model ID` is `model_id`."""
    return re.sub(r"[\s-]+", "_", heading.strip(" \t\u00a0\ufeff").casefold())


def _find_header(path: Path, text: str, required: Sequence[str]) -> tuple[str, int]:
    """Return the separator and the number of lines above the header."""
    lines = itertools.islice(_lines(text), _MOST_TITLE_LINES)
    candidates = []
    for (index, line), separator in itertools.product(enumerate(lines), _SEPARATORS):
        names = {column_name(cell.strip().strip('"')) for cell in line[:9999].split(separator)}
        missing = [column for column in required if column not in names]
        candidates.append((missing, -len(names), index, separator))
    missing, _, index, separator = min(
        candidates, key=lambda found: (len(found[0]), *found[1:3]), default=([*required], 0, 0, ",")
    )
    if missing:
        raise LackingColumnsError(
            f"{path}, line {index + 1}: the header lacks {', '.join(missing)}. "
            f"It needs at least these columns: {', '.join(required)}."
        )
    return separator, index


def _lines(text: str) -> Iterator[str]:
    """Iterate over a text's lines. `io.StringIO` would take four bytes for each character."""
    content = io.BytesIO(text.encode())
    return io.TextIOWrapper(content, encoding="utf-8", newline="\n")


def _records(path: Path, text: str, separator: str, skip: int) -> Iterator[tuple[int, list[str]]]:
    lines = itertools.islice(_lines(text.replace("\u00a0", " ")), skip, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line, has_returns = skip + 1, "\r" in text
    try:
        for record in reader:
            cells = list(map(str.strip, record))
            if has_returns:
                cells = [re.sub(r"\r\n?", "\n", cell) for cell in cells]
            if (joined := "".join(cells)) and not (joined[0] in "`~" and _FENCE.fullmatch(joined)):
                yield line, cells
            line = skip + reader.line_num + 1
    except csv.Error as error:
        raise StudyError(
            f"{path}, line {line}: {error}. Close each quote, and double any quote inside one."
        ) from error
