"""Load tax units, from which the Pareto parameter and Table A12 are then computed."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pyarrow as pa

from ingest.storage.opening import open_store
from ingest.storage.store import UTC_NOW, next_import_id, transaction
from warehouse.errors import StudyError
from warehouse.study.folder import StudyFolder
from warehouse.study.sheets import Row, Sheet, read_sheet

_COLUMNS = ("agi", "weight", "size")


def import_microdata(study: StudyFolder, path: Path) -> str:
    """Append a file's units, which take the place of any earlier ones, and say what was done."""
    sheet = read_sheet(path, _COLUMNS, _COLUMNS, _COLUMNS, allow_others=True)
    rows = list(sheet.rows)
    values = np.array([_unit(sheet, row) for row in rows]).reshape(-1, len(_COLUMNS))
    agi, weight, size = values.T
    is_positive = (agi > 0) & (weight > 0)
    top = is_positive & (agi == agi[is_positive].max(initial=0))
    if weight[top].sum() >= 0.01 * weight[is_positive].sum():
        raise StudyError(
            f"{path}: the top 1% of positive incomes holds fewer than two different values, so "
            "it has no Pareto parameter. Give a larger sample."
        )
    file_hash = hashlib.sha256(values.tobytes()).hexdigest()[:32]
    units = pa.table(
        {
            "line_number": [row.line for row in rows],
            "agi": agi,
            "weight": weight,
            "size": size,
            "record": [json.dumps(row.cells) for row in rows],
        }
    )
    with open_store(study.database) as connection, transaction(connection):
        [(current,)] = connection.sql(
            "select arg_max(file_hash, import_id) "
            "from raw.tax_units semi join raw.active_imports using (import_id)"
        ).fetchall()
        if current == file_hash:
            return "Nothing new to import: these microdata are in use already."
        import_id = next_import_id(connection)
        connection.execute(
            f"insert into raw.imports values (?, 'microdata', ?, {UTC_NOW})",
            [import_id, str(path.resolve())],
        )
        connection.register("units", units)
        connection.execute(
            "insert into raw.tax_units by name select *, ? as import_id, ? as file_hash from units",
            [import_id, file_hash],
        )
    replacing = ", in place of the earlier ones" if current else ""
    return f"Imported {len(units):,} tax units{replacing}."


def _unit(sheet: Sheet, row: Row) -> tuple[float, float, float]:
    agi, weight = sheet.number(row, "agi"), sheet.number(row, "weight")
    size = sheet.number(row, "size", is_whole=True)
    if agi is None or weight is None or size is None or max(abs(agi), weight, size) > 1e30:
        raise sheet.error(row, "agi, weight and size should all be numbers. Fill them in.")
    if weight < 0 or size < 1:
        raise sheet.error(row, "weight should be 0 or more, and size at least 1.")
    return agi, weight, size
