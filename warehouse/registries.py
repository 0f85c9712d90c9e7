"""The rows of a study's registries and its settings, validated once, on entry."""

import json
import re
from functools import cache
from typing import Annotated, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

from warehouse.issue_kinds import ISSUE_KINDS
from warehouse.options import MAIN_ARM
from warehouse.sheets import column_name

_JOINERS = dict.fromkeys(range(0x200C, 0x2010))  # invisible, and ordinary in Persian and Hebrew
# What a column of its own sets, or what would change the shape of a request or hold a key.
_NOT_OPTIONS = re.compile(
    "model|messages|input|n|stream|temperature|reasoning_effort|response_format|tools|tool_choice"
    "|timeout|max_(completion_|output_)?tokens|base_url|drop_params|.*(headers|_key|secret.*|_token)"
)


def check_id(text: str) -> str:
    if not text.translate(_JOINERS).isprintable() or not 0 < len(text) <= 200:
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


def _options(text: str) -> str | None:
    try:
        options = json.loads(text.replace("“", '"').replace("”", '"'))
    except (ValueError, RecursionError):
        options = None
    if not isinstance(options, dict) or not isinstance(options.get("extra_body", {}), dict):
        raise ValueError('should be a JSON object, such as {"top_p": 0.9}')
    for name in filter(_NOT_OPTIONS.fullmatch, [*options, *options.get("extra_body", {})]):
        raise ValueError(f"may not set {name}. Use the column for that, or leave it out")
    return json.dumps(options, sort_keys=True) if options else None


def split_list(text: str | None) -> list[str]:
    """Split a cell that lists names, as the staging models do."""
    return [item.strip() for item in re.split(r"[;,|\n]", text or "") if item.strip()]


Id = Annotated[str, AfterValidator(check_id)]
TextOrNone = Annotated[str | None, AfterValidator(_none)]
Number = Annotated[float, Field(ge=-1e30, le=1e30)]
Ids = Annotated[
    tuple[str, ...], BeforeValidator(lambda ids: split_list(ids) if isinstance(ids, str) else ids)
]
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
    synonyms: ClassVar[dict[str, str]] = {}  # headings that would wrongly pass for a user's own
    figures: ClassVar[tuple[str, ...]] = ()  # columns of text that may be a number

    @classmethod
    @cache
    def columns(cls) -> list[str]:
        """Return the headings of the file, with those that all registries share at the end."""
        shared = Renamable.model_fields
        return sorted(
            (name for name in cls.model_fields if name != "labels"), key=shared.__contains__
        )


class Labelled(Entry):
    """A row that keeps the cells under the user's own headings."""

    labels: dict[str, str | None] = {}


class Renamable(Labelled):
    """A row whose id is in the raw tables, and so cannot simply be deleted or changed."""

    is_excluded: bool = False
    former_ids: Ids = ()

    @property
    def id(self) -> str:
        return str(getattr(self, self.key[0]))


def _meaning(**headings: str) -> dict[str, str]:
    return {heading: column for column, listed in headings.items() for heading in listed.split()}


class Settings(Entry):
    """`study.toml`, or the one row of the paper's `settings.csv`."""

    registry = "settings"
    key = ()
    title: str = "Untitled study"
    reading: Reading = "corrected"
    runs: int = Field(default=15, ge=1, le=100_000)
    score_release: str | None = None
    is_synthetic: bool = False


class Model(Renamable):
    """A respondent, and how to call it."""

    registry = "models"
    key = ("model_id",)
    synonyms = _meaning(
        name="model_name",
        temperature="temp",
        system_message="system system_prompt",
        reasoning_effort="effort",
        request_options="top_p top_k service_tier",
        api_base="base_url",
        is_excluded="exclude",
    )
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
    runs: int | None = Field(default=None, ge=1, le=100_000)
    request_options: Annotated[str, AfterValidator(_options)] | None = None
    provider_path: str | None = None
    max_tokens_note: str | None = None
    reasoning_note: str | None = None
    notes: str | None = None


class Quantity(Renamable):
    """An uncertain number to ask about."""

    registry = "quantities"
    key = ("quantity_id",)
    synonyms = _meaning(
        lower_support="lower lower_bound min minimum",
        upper_support="upper upper_bound max maximum",
        true_value="truth actual observed",
        is_excluded="exclude",
    )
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

    @property
    def description(self) -> dict[str, str]:
        """What a respondent is told of the quantity, and so what the answers are about."""
        told = ("name", "definition", "interpretation", "population", "unit")
        return {name: getattr(self, name) or "" for name in told}

    @model_validator(mode="after")
    def _check_ranges(self) -> Self:
        lower, upper = self.lower_support, self.upper_support
        if lower is not None and upper is not None and lower >= upper:
            raise ValueError("lower_support should be below upper_support")
        lower, upper = self.review_lower, self.review_upper
        if (lower is None) != (upper is None) or (lower or 0) > (upper or 0):
            raise ValueError("review_lower and review_upper should both be given, in that order")
        return self


class Arm(Renamable):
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


class QuantitySet(Labelled):
    """Labels and a role for a set that `quantities.csv` names."""

    registry = "sets"
    key = ("set_id",)
    set_id: Id
    role: Annotated[Literal["headline", "subpanel", "appendix"], _AnyCase] = "subpanel"
    name: str | None = None
    short_name: str | None = None


class Score(Labelled):
    """One model's score in one release of a leaderboard."""

    registry = "scores"
    key = ("release", "model_id", "score_id")
    release: Id
    model_id: Id
    score_id: Id
    score: Number | None


class Predictor(Labelled):
    """A score to correlate with the models' answers."""

    registry = "predictors"
    key = ("score_id",)
    score_id: Id
    name: str | None = None
    short_name: str | None = None
    is_headline: bool = False


class Claim(Labelled):
    """A statement in a manuscript, and the fact that it should equal."""

    registry = "claims"
    key = ("claim_id",)
    figures = ("stated",)
    claim_id: Id
    section: str | None = None
    statement: str | None = None
    fact_id: str
    stated: str


class AcceptedIssue(Labelled):
    """A kind of data issue that has been reviewed, and is no warning up to this count."""

    registry = "accepted_issues"
    key = ("issue",)
    issue: Annotated[str, _AnyCase, AfterValidator(_issue_kind)]
    count: int = Field(ge=0, lt=2**31)
    reason: str
