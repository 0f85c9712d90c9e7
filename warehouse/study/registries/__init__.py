"""The rows of a study's registries and its settings, validated once, on entry."""

import json
import re
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

from udfs.levels import PERCENT, STANDARD_LEVELS, check_levels
from warehouse.issue_kinds import ISSUE_KINDS
from warehouse.options import MAIN_ARM
from warehouse.study.sheets import column_name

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


def _part_of_an_arm(text: str) -> str:
    if re.search("[,=]", text) or len(text) > 60:
        raise ValueError("should have at most 60 characters, and no comma or equals sign")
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


def _percents(given: object) -> list[float]:
    items = split_list(given) if isinstance(given, str) else given
    try:
        percents = sorted(float(str(item).strip("p%")) for item in items)  # type: ignore[attr-defined]
        levels = [round(percent * PERCENT) for percent in percents]
    except (OverflowError, TypeError, ValueError):
        raise ValueError("should be a list of percentages, such as [5, 50, 95]") from None
    if percents and percents[-1] < 1:
        raise ValueError("should be in percent: [5, 50, 95], and not [0.05, 0.5, 0.95]")
    check_levels(levels)
    return percents


def split_list(text: str | None) -> list[str]:
    """Split a cell that lists names, as the staging models do."""
    return [item.strip() for item in re.split(r"[;,|\n]", text or "") if item.strip()]


Id = Annotated[str, AfterValidator(check_id)]
Name = Annotated[Id, AfterValidator(_part_of_an_arm)]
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
    def file_name(cls) -> str:
        return f"{cls.registry}.csv" if cls.key else "study.toml"

    @classmethod
    @cache
    def columns(cls) -> list[str]:
        """Return the headings of the file: the key first, and those that others share last."""
        places = dict.fromkeys(Renamable.model_fields, 1) | dict.fromkeys(
            getattr(cls, "key", ()), -1
        )
        return sorted(
            (name for name in cls.model_fields if name != "labels"),
            key=lambda name: places.get(name, 0),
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
    quantiles: Annotated[tuple[float, ...], BeforeValidator(_percents)] = tuple(
        level / PERCENT for level in STANDARD_LEVELS
    )

    @property
    def levels(self) -> tuple[int, ...]:
        return tuple(round(percent * PERCENT) for percent in self.quantiles)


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
    group: str | None = None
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
    scale: Annotated[Literal["linear", "log", "logit"], _AnyCase] = "linear"
    sets: str | None = None
    sign_clarifier: str | None = None
    review_lower: Number | None = None
    review_upper: Number | None = None
    review_source: str | None = None
    true_value: Number | None = None
    true_value_source: str | None = None
    resolved_on: datetime | None = None
    family: str | None = None
    notes: str | None = None

    def admits(self, quantiles: Sequence[float]) -> bool:
        """Whether the scale has a place for these values. A linear one has for any."""
        is_above = self.upper_support is not None and max(quantiles) > self.upper_support
        return self.scale == "linear" or not (
            min(quantiles) < (self.lower_support or 0) or is_above
        )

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
        if self.scale == "logit" and None in (lower, upper):
            raise ValueError("the logit scale needs lower_support and upper_support, as 0 and 1")
        if self.scale == "log" and lower is None and upper is not None and upper <= 0:
            raise ValueError("the log scale starts at 0, unless lower_support says otherwise")
        lower, upper = self.review_lower, self.review_upper
        if (lower is None) != (upper is None) or (lower or 0) > (upper or 0):
            raise ValueError("review_lower and review_upper should both be given, in that order")
        return self


class Variation(Labelled):
    """What an arm, or a level of a factor, changes in the asking."""

    synonyms = _meaning(
        system_message="system system_prompt", temperature="temp", prompt="template"
    )
    prompt: str | None = None
    system_message: str | None = None
    temperature: float | None = Field(default=None, ge=0, le=2)
    reasoning_effort: Annotated[str, _AnyCase] | None = None
    clarification: str | None = None
    mechanism: Mechanism | None = None
    max_tokens: int | None = Field(default=None, ge=1, le=10_000_000)

    @property
    def changes(self) -> dict[str, Any]:
        return self.model_dump(include=set(Variation.columns()), exclude_none=True)


class Arm(Variation, Renamable):
    """A protocol, stated as its differences from the main one."""

    registry = "arms"
    key = ("arm",)
    arm: Id
    baseline: str = MAIN_ARM
    models: str | None = None
    quantities: str | None = None
    has_tools: bool = False
    is_sign_reversed: bool = False
    uses_template: bool = False
    notes: str | None = None


class Level(Variation):
    """One level of a factor. A factor's first level is its reference."""

    registry = "factors"
    key = ("factor", "level")
    factor: Annotated[Name, _AnyCase]
    level: Name
    notes: str | None = None


class Round(Labelled):
    """One time that the questions were asked. The last row is the round that is open."""

    registry = "rounds"
    key = ("round",)
    round: Name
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
    reason: str | None = None
    evidence: str | None = None
    is_decisive: bool = False


class Finding(Labelled):
    """A sentence that opens the report, in which each {fact_id} is filled in."""

    registry = "findings"
    key = ("sentence",)
    sentence: str
    evidence: str | None = None


class AcceptedIssue(Labelled):
    """A kind of data issue that has been reviewed, and is no warning up to this count."""

    registry = "accepted_issues"
    key = ("issue",)
    issue: Annotated[str, _AnyCase, AfterValidator(_issue_kind)]
    count: int = Field(ge=0, lt=2**31)
    reason: str
