"""The rows of a study's registries and its settings, validated once, on entry."""

import re
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from warehouse.errors import StudyError
from warehouse.issue_kinds import ISSUE_KINDS
from warehouse.options import MAIN_ARM
from warehouse.sheets import Row, Sheet, column_name, read_sheet

MOST_ROWS = 100_000


def check_id(text: str) -> str:
    if not text.isprintable() or not 0 < len(text) <= 200:
        raise ValueError("should be one line of 1 to 200 characters")
    return text


def _none(text: str | None) -> str | None:
    return None if text is None or text.casefold() == "none" else text


def _variable_name(text: str) -> str:
    if not re.fullmatch(r"(?!AIza|g?sk_|hf_\w{20})[A-Za-z_][A-Za-z0-9_]{0,63}", text):
        raise ValueError("should be the name of an environment variable, never the key itself")
    return text


def _issue_kind(text: str) -> str:
    if text not in ISSUE_KINDS:
        raise ValueError(f"should be one of: {', '.join(ISSUE_KINDS)}")
    return text


def split_list(text: str | None) -> list[str]:
    """Split a cell that lists names, as the staging models do."""
    return [item.strip() for item in re.split(r"[;,|\n]", text or "") if item.strip()]


Id = Annotated[str, AfterValidator(check_id)]
TextOrNone = Annotated[str | None, AfterValidator(_none)]
Number = Annotated[float, Field(ge=-1e30, le=1e30)]
_AnyCase = BeforeValidator(lambda text: column_name(str(text)))
Mechanism = Annotated[Literal["json_schema", "function_call", "json_object"], _AnyCase]
Reading = Annotated[Literal["published", "corrected"], _AnyCase]


class Entry(BaseModel):
    """A row of a registry. Fields without a default are the required columns."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", protected_namespaces=(), defer_build=True
    )
    registry: ClassVar[str]
    key: ClassVar[tuple[str, ...]]


class Settings(Entry):
    """`study.toml`, or the one row of the paper's `settings.csv`."""

    registry = "settings"
    key = ()
    title: str = "Untitled study"
    reading: Reading = "corrected"
    runs: int = Field(default=15, ge=1, le=100_000)
    score_release: str | None = None
    is_synthetic: bool = False


class Model(Entry):
    """A respondent, and how to call it."""

    registry = "models"
    key = ("model_id",)
    model_id: Id
    litellm_model: TextOrNone
    name: str | None = None
    organization: str | None = None
    country: str | None = None
    wave: str | None = None
    is_frontier: bool = False
    predecessor_id: str | None = None
    api_base: str | None = Field(default=None, pattern=r"^https?://\S+$")
    api_key_env: Annotated[str, AfterValidator(_variable_name)] | None = None
    mechanism: Mechanism = "json_schema"
    max_tokens: int = Field(default=4000, ge=1, le=10_000_000)
    temperature: float | None = Field(default=None, ge=0, le=2)
    reasoning_effort: Annotated[str, _AnyCase] | None = None
    samples_per_request: int = Field(default=1, ge=1, le=8)
    system_message: str | None = None
    timeout: float = Field(default=600, gt=0)
    input_usd_per_mtok: float | None = Field(default=None, ge=0)
    output_usd_per_mtok: float | None = Field(default=None, ge=0)
    provider_path: str | None = None
    max_tokens_note: str | None = None
    reasoning_note: str | None = None
    notes: str | None = None


class Quantity(Entry):
    """An uncertain number to ask about."""

    registry = "quantities"
    key = ("quantity_id",)
    quantity_id: Id
    name: str
    definition: TextOrNone
    interpretation: str | None = None
    population: str | None = None
    unit: str | None = None
    lower_support: Number | None = None
    upper_support: Number | None = None
    sets: str | None = None
    sign_clarifier: str | None = None
    review_lower: Number | None = None
    review_upper: Number | None = None
    review_source: str | None = None
    true_value: Number | None = None
    true_value_source: str | None = None
    notes: str | None = None

    @model_validator(mode="after")
    def _check_ranges(self) -> Self:
        lower, upper = self.lower_support, self.upper_support
        if lower is not None and upper is not None and lower >= upper:
            raise ValueError("lower_support should be below upper_support")
        lower, upper = self.review_lower, self.review_upper
        if (lower is None) != (upper is None) or (lower or 0) > (upper or 0):
            raise ValueError("review_lower and review_upper should both be given, in that order")
        return self


class Arm(Entry):
    """A protocol, stated as its differences from the main one."""

    registry = "arms"
    key = ("arm",)
    arm: Id
    baseline: str = MAIN_ARM
    models: str | None = None
    quantities: str | None = None
    clarification: str | None = None
    mechanism: Mechanism | None = None
    max_tokens: int | None = Field(default=None, ge=1, le=10_000_000)
    has_tools: bool = False
    is_sign_reversed: bool = False
    uses_template: bool = False
    notes: str | None = None


class QuantitySet(Entry):
    """Labels and a role for a set that `quantities.csv` names."""

    registry = "sets"
    key = ("set_id",)
    set_id: Id
    role: Annotated[Literal["headline", "subpanel", "appendix"], _AnyCase] = "subpanel"
    name: str | None = None
    short_name: str | None = None


class Score(Entry):
    """One model's score in one release of a leaderboard."""

    registry = "scores"
    key = ("release", "model_id", "score_id")
    release: Id
    model_id: Id
    score_id: Id
    score: Number | None


class Predictor(Entry):
    """A score to correlate with the models' answers."""

    registry = "predictors"
    key = ("score_id",)
    score_id: Id
    name: str | None = None
    short_name: str | None = None
    is_headline: bool = False


class Claim(Entry):
    """A statement in a manuscript, and the fact that it should equal."""

    registry = "claims"
    key = ("claim_id",)
    claim_id: Id
    section: str | None = None
    statement: str | None = None
    fact_id: str
    stated: str


class AcceptedIssue(Entry):
    """A kind of data issue that has been reviewed, and is no warning up to this count."""

    registry = "accepted_issues"
    key = ("issue",)
    issue: Annotated[str, _AnyCase, AfterValidator(_issue_kind)]
    count: int = Field(ge=0, lt=2**31)
    reason: str


E = TypeVar("E", bound=Entry)


def read_registry(path: Path, kind: type[E]) -> list[E]:
    """Read and validate a registry, keeping the order of its rows."""
    sheet = registry_sheet(path, kind)
    entries = []
    first_lines: dict[tuple[str, ...], int] = {}
    for row in sheet.rows:
        entry = validate(kind, _values(sheet, row, kind), f"{path}, line {row.line}")
        key = tuple(getattr(entry, column).casefold() for column in kind.key)
        if (first := first_lines.setdefault(key, row.line)) != row.line:
            raise sheet.error(row, f"{' '.join(key)!r} is on line {first} too. Keep one row.")
        entries.append(entry)
    return entries


def registry_sheet(path: Path, kind: type[Entry]) -> Sheet:
    """Read a registry's cells as text."""
    fields = kind.model_fields
    required = [name for name, field in fields.items() if field.is_required()]
    numeric = [name for name in fields if field_types(kind, name) & {int, float}]
    return read_sheet(path, required or list(fields), list(fields), numeric, most_rows=MOST_ROWS)


def validate(kind: type[E], values: dict[str, Any], place: str) -> E:
    """Build an entry, or say what is wrong at `place`. Values are not echoed: one may be a key."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        field = "".join(map(str, problem["loc"][:1]))
        advice = {
            "missing": "is empty. Fill it in, or delete the row",
            "extra_forbidden": f"is not a setting. Use only: {', '.join(kind.model_fields)}",
            "bool_parsing": "should be true or false",
            "string_pattern_mismatch": "should be an address starting with http:// or https://",
        }.get(problem["type"], re.sub(r"^(Input|Value error,) ", "", problem["msg"]))
        raise StudyError(f"{place}: {f'{field} {advice}'.strip()}.") from None


def _values(sheet: Sheet, row: Row, kind: type[Entry]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for column, text in row.cells.items():
        field = kind.model_fields[column]
        if column not in sheet.numeric:
            if text:
                values[column] = text
        elif not (column.endswith("_support") and re.fullmatch(r"(?i)[-+−]?(inf(inity)?|∞)", text)):
            number = sheet.number(row, column, is_whole=int in field_types(kind, column))
            if number is not None or field.is_required():
                values[column] = number
    return values


@cache
def field_types(kind: type[Entry], column: str) -> set[Any]:
    """Return the classes that a column's annotation names: float and None, for example."""
    return _types(kind.model_fields[column].annotation)


def _types(annotation: Any) -> set[Any]:
    parts = [part for part in get_args(annotation) if not isinstance(part, BaseModel | str)]
    return {annotation} if isinstance(annotation, type) else set().union(*map(_types, parts))
