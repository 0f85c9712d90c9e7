"""Read a table as spreadsheets save it and people type it.

Separator, header case, title rows and blank rows make no difference. Whatever could be read in
two ways is refused with its line.
"""

import csv
import difflib
import gzip
import io
import itertools
import math
import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from warehouse.errors import StudyError

MOST_BYTES = 100_000_000
MOST_ROWS = 2_000_000
_SEPARATORS = ",;\t|"
_MOST_TITLE_LINES = 50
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


@dataclass(frozen=True, slots=True)
class Row:
    """One record: the line on which it starts, and its cells' text by column."""

    line: int
    cells: dict[str, str]


@dataclass(frozen=True)
class Sheet:
    """A table's rows. `numeric` names the columns whose spelling of numbers must agree."""

    path: Path
    columns: list[str]
    rows: list[Row]
    separator: str
    numeric: Collection[str]

    def error(self, row: Row, problem: str) -> StudyError:
        return StudyError(f"{self.path}, line {row.line}: {problem}")

    def number(self, row: Row, column: str, *, is_whole: bool = False) -> float | None:
        """Read a cell as a number, or as None if it is blank."""
        text = row.cells.get(column, "")
        if _PLAIN.fullmatch(text) and not (is_whole and "." in text):
            return float(text)
        if text.casefold() in _NO_NUMBER:
            return None
        readings = _readings(text)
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
        if len(self._decimal_marks) == 1:
            return readings[next(iter(self._decimal_marks))]
        small, large = sorted(values, key=abs)
        raise self.error(
            row,
            f"{column} is {text!r}, which is ambiguous: {small:g} or {large:.0f}? "
            f"Write {text}0 or {large:.0f}.",
        )

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks that this file is seen to use in numbers that have only one reading."""
        cells = {row.cells.get(column, "") for row in self.rows for column in self.numeric}
        marks = {mark for text in cells if len(found := _readings(text)) == 1 for mark in found}
        if self.separator == "," and not any("," in text for text in cells):
            return {"."}
        return marks


def _readings(text: str) -> dict[str, float]:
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
    most_rows: int = MOST_ROWS,
) -> Sheet:
    """Read a CSV file, gzipped or not, or a Parquet file, that has the required columns.

    An unknown column is refused, unless others are allowed and it looks like no misspelling.
    """
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise StudyError(f"{path} is a workbook. Save its sheet as 'CSV UTF-8', and give that.")
    text = _parquet_as_csv(path) if path.suffix.lower() == ".parquet" else read_text(path)
    separator, n_title_lines = _find_header(path, text, required)
    if text.count("\n") > most_rows:  # a quick look first, which cannot be too low
        n_records = sum(
            1
            for _ in itertools.islice(_records(path, text, separator, n_title_lines), most_rows + 2)
        )
        if n_records > most_rows + 1:
            raise StudyError(f"{path} has more rows than the limit of {most_rows:,}. Split it.")
    (header_line, header), *records = _records(path, text, separator, n_title_lines)
    columns = [column_name(cell) for cell in header]
    _check_columns(f"{path}, line {header_line}", columns, known, allow_others)

    is_rectangular = len({len(cells) for _, cells in records}) == 1
    rows = []
    for line, cells in records:
        if cells == header:
            continue  # files that were joined repeat their header
        named = list(itertools.zip_longest(columns, cells, fillvalue=""))
        is_shifted = len(cells) > len(columns) and not is_rectangular
        if is_shifted or any(cell and not column for column, cell in named):
            raise StudyError(
                f"{path}, line {line}: a cell has no column name above it. Name or delete the "
                f"column, or put quotes around text that contains {separator!r}."
            )
        rows.append(Row(line, {column: cell for column, cell in named if column}))
    return Sheet(path, columns, rows, separator, numeric)


def read_text(path: Path) -> str:
    """Read a UTF-8 file, with or without a byte-order mark, with any line endings."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            text: str = file.read(MOST_BYTES + 1)
    except (UnicodeDecodeError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise StudyError(
            f"{path} is not UTF-8 text. Save it as UTF-8 (in a spreadsheet, as 'CSV UTF-8')."
        ) from error
    if len(text) > MOST_BYTES:
        raise StudyError(f"{path} is larger than the limit of {MOST_BYTES // 10**6} MB. Split it.")
    return text


def _parquet_as_csv(path: Path) -> str:
    """Doubles are written with enough digits to read back exactly, so one reader serves both."""
    import pyarrow as pa
    import pyarrow.csv as arrow_csv
    import pyarrow.parquet as pq

    try:
        if pq.read_metadata(path).num_rows > MOST_ROWS:
            raise StudyError(f"{path} has more rows than the limit of {MOST_ROWS:,}.")
        output = io.BytesIO()
        arrow_csv.write_csv(pq.ParquetFile(path).read(), output)
        return output.getvalue().decode()
    except pa.ArrowException as error:
        raise StudyError(f"{path} is not a Parquet file of plain columns: {error}") from None


def column_name(heading: str) -> str:
    """Spell a heading as a column: `Model ID` is `model_id`."""
    return re.sub(r"[\s-]+", "_", heading.strip(" \t\u00a0\ufeff").casefold())


def _check_columns(
    place: str, columns: Sequence[str], known: Collection[str], allow_others: bool
) -> None:
    """Refuse a column that is unknown or repeated, since its values would be lost."""
    for column in filter(None, columns):
        close = difflib.get_close_matches(column, set(known) - set(columns), 1, 0.75)
        if column not in known and (close or not allow_others):
            advice = f"Did you mean {close[0]}?" if close else f"Use only: {', '.join(known)}."
            raise StudyError(f"{place}: unknown column {column[:60]!r}. {advice}")
        if columns.count(column) > 1:
            raise StudyError(f"{place}: the column {column} appears twice. Delete one.")


def _find_header(path: Path, text: str, required: Sequence[str]) -> tuple[str, int]:
    """Return the separator and the number of lines above the header."""
    lines = itertools.islice(io.StringIO(text), _MOST_TITLE_LINES)
    candidates = []
    for (index, line), separator in itertools.product(enumerate(lines), _SEPARATORS):
        names = {column_name(cell.strip().strip('"')) for cell in line[:9999].split(separator)}
        missing = [column for column in required if column not in names]
        candidates.append((missing, -len(names), index, separator))
    missing, _, index, separator = min(
        candidates, key=lambda found: (len(found[0]), *found[1:3]), default=([*required], 0, 0, ",")
    )
    if missing:
        raise StudyError(
            f"{path}, line {index + 1}: the header lacks {', '.join(missing)}. "
            f"It needs at least these columns: {', '.join(required)}."
        )
    return separator, index


def _records(path: Path, text: str, separator: str, skip: int) -> Iterator[tuple[int, list[str]]]:
    lines = itertools.islice(io.StringIO(text), skip, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = skip + 1
    try:
        for record in reader:
            if any(cells := [cell.replace("\u00a0", " ").strip() for cell in record]):
                yield line, cells
            line = skip + reader.line_num + 1
    except csv.Error as error:
        raise StudyError(
            f"{path}, line {line}: {error}. Close each quote, and double any quote inside one."
        ) from error
