"""Read result files in the archive's format: JSON Lines, and its manifest of replaced slots."""

import codecs
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from ingest.storage.loader import Line, text_hash
from ingest.storage.secrets import Masker, may_hold_secrets, without_account_ids
from udfs.answers import parse_reply
from udfs.levels import STANDARD_LEVELS, check_levels
from warehouse.errors import StudyError
from warehouse.study.registries import Id
from warehouse.study.sheets import read_sheet

MOST_LINE_BYTES = 16_000_000
MOST_NESTING = 100

Count = Annotated[int, Field(ge=0, lt=2**31)]


class _Record(BaseModel):
    """The fields that the warehouse reads. Older files lack the optional ones."""

    model_config = ConfigDict(strict=True, protected_namespaces=())
    model_name: Id = Field(min_length=1)
    quantity_id: Id = Field(min_length=1)


class _Run(_Record):
    run_index: Count
    prompt: str | None = None
    raw_response: str | None = None
    parsed_ok: bool | None = None
    point_estimate: float | None = None
    quantiles: dict[str, float | None] | None = None
    finish_reason: Any = None
    levels_ppm: Annotated[list[int], AfterValidator(check_levels)] | None = None


class _Usage(BaseModel):
    cost: float | None = Field(default=None, strict=True, allow_inf_nan=False)


class _Request(_Record):
    request_index: Count
    batch_size: Count | None = None
    usage: _Usage | None = Field(default=None, strict=False)
    prompt_tokens: Count | None = None
    completion_tokens: Count | None = None
    estimated_total_cost_usd: float | None = Field(default=None, allow_inf_nan=False)
    web_search_call_count: Count | None = None
    code_interpreter_call_count: Count | None = None


def read_jsonl(path: Path, arm: str, masker: Masker) -> Iterator[Line]:
    """Yield every line that is not blank, the bad ones as rejected lines."""
    run_table = "failed_attempts" if path.name.casefold().startswith("failed") else "responses"
    with path.open("rb", buffering=2**20) as file:
        for number, content in enumerate(iter(lambda: file.readline(MOST_LINE_BYTES + 1), b""), 1):
            if len(content) > MOST_LINE_BYTES:
                raise StudyError(
                    f"{path}, line {number}: longer than the limit of {MOST_LINE_BYTES // 10**6} "
                    "MB. Nothing was imported. Put one JSON object on each line."
                )
            content = content.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n")
            if not content.strip():
                continue
            try:
                yield to_line(masker.mask(content.decode()), number, arm, run_table, masker)
            except (ValueError, RecursionError) as error:
                kept = masker.mask_error(content.decode("latin-1"))
                columns = {"reason": _reason(error), "content": kept.encode("latin-1")}
                yield Line("rejected_lines", number, arm, kept, columns)


def to_line(text: str, number: int, arm: str, run_table: str, masker: Masker) -> Line:
    """Validate one record and copy out its keys."""
    fields = _DECODER.decode(text)
    if not isinstance(fields, dict):
        raise ValueError("not a JSON object")
    if _is_too_deep(fields):
        raise RecursionError
    identity = text
    if may_hold_secrets(str(fields.get("error"))):
        text = masker.mask_error(text)
        identity = without_account_ids(text)  # so that a redacted copy is the same attempt

    is_request = "request_index" in fields and "run_index" not in fields
    record = (_Request if is_request else _Run).model_validate(fields)
    columns: dict[str, Any] = {
        "model_id": record.model_name,
        "quantity_id": record.quantity_id,
        "record": text,
    }
    problem = None
    if isinstance(record, _Run):
        columns["run_index"] = record.run_index
        columns["prompt_hash"] = text_hash(record.prompt) if record.prompt else None
        if run_table == "responses":
            columns["is_answered"] = bool(record.raw_response or record.parsed_ok)
            levels = record.levels_ppm or STANDARD_LEVELS
            problem = parse_reply(record.raw_response, levels, record.finish_reason).unusable_reason
    table = "requests" if is_request else run_table
    return Line(
        table, number, arm, identity.strip(), columns, problem and problem.replace("_", " ")
    )


def read_manifest(path: Path, arm_of_batch: Callable[[str], str]) -> Iterator[Line]:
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
            "prompt_hash": None,
        }
        arm = arm_of_batch(f"{cells['model']}-{cells['batch']}")
        yield Line("failed_attempts", row.line, arm, record, columns)


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Python would keep the last value of a repeated key, and DuckDB the first."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a key appears twice in one object; delete one")
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_unique_keys)


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MOST_NESTING):
        members = (node.values() if isinstance(node, dict) else node for node in level)
        level = [item for items in members for item in items if type(item) in (dict, list)]
        if not level:
            return False
    return True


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
