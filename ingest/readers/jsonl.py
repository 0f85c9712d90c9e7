"""Read result files in the archive's format: JSON Lines, and its manifest of replaced slots."""

import codecs
import itertools
import json
from collections.abc import Callable, Iterator
from pathlib import Path

from pydantic import ValidationError

from ingest.storage.loader import Line, Place
from ingest.storage.records import MOST_NESTING, to_line
from ingest.storage.secrets import Masker
from udfs.levels import STANDARD_LEVELS, Levels
from warehouse.errors import StudyError
from warehouse.study.sheets import column_name, read_sheet
from warehouse.study.texts import is_json_list, json_list

MOST_LINE_BYTES = 16_000_000
_LINES_TO_TELL = 1000
_OF_RESULTS = {"raw_response", "request_index"}
_OF_ROWS = {"model_id", "reply", "point", "lower", "true_value"}


def read_jsonl(
    path: Path, place: Place, masker: Masker, levels: Levels = STANDARD_LEVELS
) -> Iterator[Line]:
    """Yield every record, the bad ones as rejected lines. `levels` are the study's quantiles."""
    run_table = "failed_attempts" if path.name.casefold().startswith("failed") else "responses"
    for number, content in _records(path):
        try:
            yield to_line(masker.mask(content.decode()), number, place, run_table, masker, levels)
        except (ValueError, RecursionError) as error:
            kept = masker.mask_error(content.decode("latin-1"))
            columns = {"reason": _reason(error), "content": kept.encode("latin-1")}
            yield Line("rejected_lines", number, place, kept, columns)


def _records(path: Path) -> Iterator[tuple[int, bytes]]:
    """Yield each record with its line. Those of a list are put on one line each."""
    if is_json_list(path):
        yield from ((number, json.dumps(item).encode()) for number, item in json_list(path))
        return
    with path.open("rb", buffering=2**20) as file:
        for number, content in enumerate(iter(lambda: file.readline(MOST_LINE_BYTES + 1), b""), 1):
            if len(content) > MOST_LINE_BYTES:
                raise StudyError(
                    f"{path}, line {number}: longer than the limit of {MOST_LINE_BYTES // 10**6} "
                    "MB. Nothing was imported. Put one JSON object on each line."
                )
            content = content.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n")
            if content.strip():
                yield number, content


def lists_results(path: Path, mapped: set[str]) -> bool:
    """Whether a JSON list holds results, as against rows. `mapped` is what --column names."""
    keys = {column_name(key) for _, item in json_list(path) for key in item}
    return bool(keys & _OF_RESULTS) and not keys & mapped


def holds_rows(path: Path, mapped: set[str]) -> bool:
    """Whether a file of JSON Lines is a table, by the keys of its first line."""
    if not path.is_file():  # a pipe can be read only once
        return False
    try:
        first = json.loads(next(_records(path))[1])
    except (RecursionError, StopIteration, ValueError):
        return False
    keys = set(map(column_name, first)) if isinstance(first, dict) else set()
    return bool(keys & mapped or (keys & _OF_ROWS and not keys & _OF_RESULTS))


def why_foreign(path: Path) -> str | None:
    """Say what is wrong with the first line, if no line near the start is a run or a request."""
    if not path.is_file():  # a pipe can be read only once
        return None
    lines = itertools.islice(read_jsonl(path, Place("", None), Masker()), _LINES_TO_TELL)
    reasons = []
    for line in lines:
        if line.table != "rejected_lines":
            return None
        reasons.append(f"line {line.number}: {line.columns['reason']}")
    return reasons[0] if reasons else None


def read_manifest(path: Path, place_of_batch: Callable[[str], Place]) -> Iterator[Line]:
    """Yield failures that are known only as a count per cell, and so have no run index."""
    required = ["model", "batch", "quantity_id", "n_replaced"]
    known = [*required, "error_class", "replacement_request_ids"]
    sheet = read_sheet(path, required, known, ["n_replaced"])
    for row in sheet.rows:
        cells = row.cells
        count = sheet.number(row, "n_replaced", is_whole=True)
        if not count or not 0 < count < 2**31:
            raise sheet.error(row, "n_replaced should be a count of at least 1.")
        record = json.dumps(cells | {"n_replaced": int(count)}, sort_keys=True)
        columns = {
            "model_id": cells["model"],
            "quantity_id": cells["quantity_id"],
            "record": record,
            "run_index": None,
            "persona_id": None,
            "prompt_hash": None,
        }
        place = place_of_batch(f"{cells['model']}-{cells['batch']}")
        yield Line("failed_attempts", row.line, place, record, columns)


def _reason(error: Exception) -> str:
    match error:
        case UnicodeDecodeError():
            return "not UTF-8 text; save the file as UTF-8"
        case json.JSONDecodeError():
            return f"not JSON ({error.msg}, column {error.colno}); put one whole object on a line"
        case RecursionError():
            return f"nested deeper than the limit of {MOST_NESTING} levels"
        case ValidationError():
            problem = error.errors()[0]
            return f"{problem['loc'][0]}: {problem['msg'].lower()}"
    return str(error)
