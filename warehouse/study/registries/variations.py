"""How and when it is asked: arms, the levels of factors, and rounds."""

from typing import Annotated, Any

from pydantic import Field

from warehouse.options import MAIN_ARM
from warehouse.study.registries.entries import Labelled, Renamable, meaning
from warehouse.study.registries.fields import (
    AnswerKind,
    AnyCase,
    Confidence,
    Id,
    Mechanism,
    Name,
    Percents,
    ReplyPattern,
)


class Variation(Labelled):
    """What an arm, or a level of a factor, changes in the asking."""

    synonyms = meaning(
        system_message="system system_prompt",
        temperature="temp",
        prompt="template",
        is_excluded="exclude",
    )
    later_columns = ("event_prompt", "answer", "confidence", "quantiles", "reply_pattern")
    prompt: str | None = None
    system_message: str | None = None
    temperature: float | None = Field(default=None, ge=0, le=2)
    reasoning_effort: Annotated[str, AnyCase] | None = None
    clarification: str | None = None
    mechanism: Mechanism | None = None
    max_tokens: int | None = Field(default=None, ge=1, le=10_000_000)
    event_prompt: str | None = None
    answer: AnswerKind | None = None
    confidence: Confidence | None = None
    quantiles: Percents | None = None
    reply_pattern: ReplyPattern | None = None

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


class FactorLevel(Variation, Renamable):
    """One level of a factor. A factor's reference is its first level that is not excluded."""

    registry = "factors"
    key = ("factor", "level")
    factor: Annotated[Name, AnyCase]
    level: Name
    notes: str | None = None


class Round(Renamable):
    """One time that the questions were asked. The last row is the round that is open."""

    registry = "rounds"
    key = ("round",)
    synonyms = meaning(is_excluded="exclude")
    round: Name
    notes: str | None = None
