"""Read quantiles that were gathered elsewhere, from a CSV or Parquet file."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from ingest.loader import Line
from ingest.secrets import Masker
from udfs.answers import QUANTILE_KEYS
from warehouse.options import MAIN_ARM
from warehouse.registries import check_id
from warehouse.sheets import Row, Sheet, read_sheet
from warehouse.study import Study

_REQUIRED = ("model_id", "quantity_id", *QUANTILE_KEYS)
_KNOWN = (*_REQUIRED, "run_index", "arm")


def read_answers(
    path: Path, study: Study, arm: str | None, masker: Masker, say: Callable[[str], None]
) -> list[Line]:
    """Make each row a response, whose text is its numbers as JSON and which keeps its cells."""
    sheet = read_sheet(path, _REQUIRED, _KNOWN, QUANTILE_KEYS, allow_others=True)
    if others := [column for column in sheet.columns if column and column not in _KNOWN]:
        say(f"{path}: these columns are stored, but not used: {', '.join(others)}")
    models, quantities = _speller(study.models), _speller(study.quantities)
    arms = _speller(study.arms)
    is_numbered = any(row.cells.get("run_index") for row in sheet.rows)
    n_seen: Counter[tuple[str, str, str]] = Counter()
    lines = []
    for row in sheet.rows:
        cell = (
            arm or arms(_id(sheet, row, "arm") if row.cells.get("arm") else MAIN_ARM),
            models(_id(sheet, row, "model_id")),
            quantities(_id(sheet, row, "quantity_id")),
        )
        n_seen[cell] += 1
        index = _run_index(sheet, row) if is_numbered else n_seen[cell]
        numbers = {key: n for key in QUANTILE_KEYS if (n := sheet.number(row, key)) is not None}
        fields = {
            "model_name": cell[1],
            "quantity_id": cell[2],
            "run_index": index,
            "raw_response": json.dumps({"quantiles": numbers}) if numbers else None,
        }
        columns = {
            "model_id": cell[1],
            "quantity_id": cell[2],
            "run_index": index,
            "prompt_hash": None,
            "is_answered": bool(numbers),
            "record": masker.mask(json.dumps(fields | {"row": row.cells})),
        }
        # A row is known by its values, so that the file saved in another way adds nothing.
        lines.append(Line("responses", row.line, cell[0], json.dumps(fields), columns))
    return lines


def _speller(registered: Iterable[str]) -> Callable[[str], str]:
    """Ids that differ only in case are one id, spelled as in the registry or as first seen."""
    spellings = {name.casefold(): name for name in registered}
    return lambda name: spellings.setdefault(name.casefold(), name)


def _id(sheet: Sheet, row: Row, column: str) -> str:
    if not row.cells[column]:
        raise sheet.error(row, f"{column} is empty. Fill it in, or delete the row.")
    try:
        return check_id(row.cells[column])
    except ValueError as error:
        raise sheet.error(row, f"{column} {error}.") from None


def _run_index(sheet: Sheet, row: Row) -> int:
    index = sheet.number(row, "run_index", is_whole=True)
    if index is None or not 0 <= index < 2**31:
        raise sheet.error(row, "run_index should be a whole number from 0, in all rows or in none.")
    return int(index)
