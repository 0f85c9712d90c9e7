"""Check the JSON of a response or a request, and make it a line for the raw tables."""

import json
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ingest.storage.loader import Line, Place, text_hash
from ingest.storage.secrets import Masker, may_hold_secrets, without_account_ids
from udfs.levels import NO_LEVELS, POINT_LEVELS, STANDARD_LEVELS, Levels, check_answer_levels
from udfs.replies import Form
from warehouse.study.forms import options_at
from warehouse.study.registries import EVENT, WITH_OPTIONS, Id, check_id
from warehouse.study.texts import unique_keys

MOST_NESTING = 100
Count = Annotated[int, Field(ge=0, lt=2**31)]


class _Record(BaseModel):
    """The fields that the warehouse reads. Older files lack the optional ones."""

    model_config = ConfigDict(strict=True, protected_namespaces=())
    model_name: Id = Field(min_length=1)
    quantity_id: Id = Field(min_length=1)


class _Run(_Record):
    run_index: Count
    persona_id: Any = None
    prompt: str | None = None
    raw_response: str | None = None
    parsed_ok: bool | None = None
    point_estimate: float | None = None
    quantiles: dict[str, float | None] | None = None
    finish_reason: Any = None
    kind: Any = None
    levels_ppm: Annotated[list[int], AfterValidator(check_answer_levels)] | None = None
    is_text: bool = False
    options: Any = None

    @property
    def stored_persona(self) -> str | None:
        """A file of results may number its personas."""
        return None if self.persona_id in (None, "") else check_id(str(self.persona_id))

    @property
    def stored_kind(self) -> str | None:
        """None for a number. An older file may have a `kind` of its own."""
        is_listed = isinstance(self.options, list) and all(type(o) is str for o in self.options)
        has_options = self.kind in WITH_OPTIONS and is_listed and self.options
        return self.kind if self.kind == EVENT or has_options else None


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


def to_line(
    text: str,
    number: int,
    place: Place,
    run_table: str,
    masker: Masker,
    study_levels: Levels = STANDARD_LEVELS,
) -> Line:
    """Validate one record and copy out its keys.

    A reply whose record names no levels is read at the paper's, or failing that at the study's.
    """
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
        columns["persona_id"] = record.stored_persona
        columns["prompt_hash"] = text_hash(record.prompt) if record.prompt else None
        if run_table == "responses":
            columns["is_answered"] = bool(record.raw_response or record.parsed_ok)
            columns["kind"] = record.stored_kind
            columns["levels_ppm"] = None
            problem = _problem(record, levels_of(fields, record.stored_kind))
            may_be_at_others = problem and not record.stored_kind and not record.levels_ppm
            if may_be_at_others and study_levels != STANDARD_LEVELS:
                problem = _problem(record, tuple(study_levels))
                columns["levels_ppm"] = list(study_levels)
    table = "requests" if is_request else run_table
    return Line(
        table, number, place, identity.strip(), columns, problem and problem.replace("_", " ")
    )


def _problem(record: _Run, levels: tuple[int, ...]) -> str | None:
    listed = tuple(record.options) if record.stored_kind in WITH_OPTIONS else ()
    form = Form(levels, record.is_text, options=options_at(levels, record.stored_kind, listed))
    return form.read(record.raw_response, record.finish_reason).unusable_reason


def levels_of(
    fields: Mapping[str, Any], kind: str | None, beside: Levels | None = None
) -> tuple[int, ...]:
    """Return the levels of a response's record. `kind` and `beside` are stored with it, if any."""
    levels = tuple(fields.get("levels_ppm") or beside or STANDARD_LEVELS)
    return NO_LEVELS if kind and levels != POINT_LEVELS else levels


_DECODER = json.JSONDecoder(object_pairs_hook=unique_keys)


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MOST_NESTING):
        members = (node.values() if isinstance(node, dict) else node for node in level)
        level = [item for items in members for item in items if type(item) in (dict, list)]
        if not level:
            return False
    return True
