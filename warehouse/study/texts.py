"""Turn a user's file into text: a text file as it was encoded, and other tables as CSV."""

import csv
import gzip
import io
import zlib
from pathlib import Path

from bs4 import UnicodeDammit

from warehouse.errors import StudyError

MOST_BYTES = 100_000_000
MOST_ROWS = 2_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def read_text(path: Path) -> str:
    """Read Unicode text, or else Windows-1252 as Excel saves it, with any line endings."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as file:
            content = file.read(MOST_BYTES + 1)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise StudyError(f"{path} is not a whole gzip file. Compress it again.") from error
    _check_size(path, len(content))
    if not content:  # of which the library would warn
        return ""
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    return (text or "").replace("\r\n", "\n").replace("\r", "\n")


def table_text(path: Path) -> str:
    """Doubles are written with enough digits to read back exactly, so one reader serves all."""
    suffix = path.suffix.lower()
    if suffix in WORKBOOKS:
        return _first_sheet_as_csv(path)
    return _parquet_as_csv(path) if suffix == ".parquet" else read_text(path)


def _check_size(path: Path, n_bytes: int) -> None:
    if n_bytes > MOST_BYTES:
        raise StudyError(f"{path} is larger than the limit of {MOST_BYTES // 10**6} MB. Split it.")


def _first_sheet_as_csv(path: Path) -> str:
    from python_calamine import CalamineError, CalamineWorkbook

    _check_size(path, path.stat().st_size)
    try:
        sheet = CalamineWorkbook.from_path(path).get_sheet_by_index(0)
    except CalamineError as error:
        raise StudyError(f"{path} cannot be read as a workbook ({error}). Save it again.") from None
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(
        [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
        for row in sheet.to_python(skip_empty_area=False)
    )
    return output.getvalue()


def _parquet_as_csv(path: Path) -> str:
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
