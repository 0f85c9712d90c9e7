"""Who answers: the models, and their scores on a leaderboard."""

import json
import re
from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any

from dateutil.parser import parse as parse_date
from pydantic import AfterValidator, Field, TypeAdapter, model_validator

from warehouse.study.registries.entries import Labelled, Renamable, meaning
from warehouse.study.registries.fields import AnyCase, Id, Mechanism, Number, TextOrNone

# What a column of its own sets, or what would change the shape of a request or hold a key.
_NOT_OPTIONS = re.compile(
    "model|messages|input|n|stream|temperature|reasoning_effort|response_format|tools|tool_choice"
    "|timeout|max_(completion_|output_)?tokens|base_url|drop_params"
    "|(?!prompt_cache_key).*(headers|_key|secret.*|_token)"
)


def _variable_name(text: str) -> str:
    if not re.fullmatch(r"(?!AIza|g?sk_|hf_\w{20})[A-Za-z_][A-Za-z0-9_]{0,63}", text):
        raise ValueError("should be the name of an environment variable, never the key itself")
    return text


def _options(text: str) -> str | None:
    try:
        options = json.loads(text.replace("“", '"').replace("”", '"'))
    except (ValueError, RecursionError):
        options = None
    if not isinstance(options, dict) or not isinstance(options.get("extra_body", {}), dict):
        raise ValueError('should be a JSON object, such as {"top_p": 0.9}')
    if refused := list(filter(_NOT_OPTIONS.fullmatch, [*options, *options.get("extra_body", {})])):
        raise ValueError(f"may not set {refused[0]}. Use the column for that, or leave it out")
    return json.dumps(options, sort_keys=True) if options else None


def _last_day(text: str) -> str:
    """Return a date, or the last day of a month or a year, in ISO form.

    >>> _last_day("2025-03-04"), _last_day("2024-02"), _last_day("Oct 2023"), _last_day("2025")
    ('2025-03-04', '2024-02-29', '2023-10-31', '2025-12-31')
    """
    is_year_first = bool(re.match(r"\d{4}", text))
    # The two readings differ if the text leaves open its year, or which number is the month.
    first, second = (
        parse_date(text, default=datetime(year, 12, 31), dayfirst=is_day_first, ignoretz=True)
        for year, is_day_first in ((1, False), (2, not is_year_first))
    )
    if first != second or str(first.year) not in text:
        raise ValueError("ambiguous as a date")
    return str(first.date())


class Model(Renamable):
    """A respondent, and how to call it."""

    registry = "models"
    key = ("model_id",)
    later_columns = ("is_benchmark", "training_cutoff")
    synonyms = meaning(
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
    reasoning_effort: Annotated[str, AnyCase] | None = None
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
    is_benchmark: bool | None = None
    training_cutoff: str | None = None  # the last day that its training data may cover, in ISO form

    @property
    def is_text(self) -> bool:
        return self.mechanism == "text"

    @property
    def has_schema(self) -> bool:
        return self.mechanism in ("json_schema", "function_call")

    @model_validator(mode="before")
    @classmethod
    def _read_later_columns(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Read these cells. One that does not fit stays a label: it may be the study's own."""
        values = dict(values)
        readers: dict[str, Callable[[Any], object]] = {
            "is_benchmark": TypeAdapter(bool).validate_python,
            "training_cutoff": _last_day,
        }
        for column, read in readers.items():
            if values.get(column) is not None:
                try:
                    values[column] = read(values[column])
                except (OverflowError, ValueError):
                    values["labels"] = values.get("labels", {}) | {column: values.pop(column)}
        return values


class LeaderboardScore(Labelled):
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
