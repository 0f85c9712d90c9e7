"""What is asked: the quantities, their context and their sets."""

import difflib
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import model_validator

from udfs.levels import MOST_LEVELS
from udfs.options import Options, find_option, option_key
from warehouse.study.registries.entries import Labelled, Renamable, meaning
from warehouse.study.registries.fields import TRUTH_WORDS, AnyCase, Id, Number, TextOrNone, check_id
from warehouse.study.sheets import column_name, is_blank

NUMBER, EVENT, ORDERED, CHOICE = "number", "event", "ordered", "choice"
WITH_OPTIONS = (ORDERED, CHOICE)
_LIKE_KINDS = (NUMBER, EVENT, "binary", "yes/no")  # the last two are refused, with the fix


def check_options(names: Sequence[str]) -> Options:
    """Return a question's options, or say what is wrong with them."""
    keys = [option_key(name) for name in names]
    if not 2 <= len(names) <= MOST_LEVELS:
        raise ValueError(
            f"options should list 2 to {MOST_LEVELS} names between semicolons, as in Red;Green;Blue"
        )
    for name, key in zip(names, keys, strict=True):
        if ";" in name:
            raise ValueError(f"the option {name[:40]!r} has a semicolon, which separates options")
        try:
            check_id(name)
        except ValueError as error:
            raise ValueError(f"the option {name[:40]!r} {error}") from None
        if keys.count(key) > 1:
            raise ValueError(f"options has {name!r} twice. Keep one")
    return tuple(names)


def _with_options(values: dict[str, Any]) -> dict[str, Any]:
    """Tidy the list of options, and take the true value for the name of one."""
    names = (" ".join(name.split()) for name in (values["options"] or "").split(";"))
    options = check_options(list(filter(None, names)))
    if truth := values.pop("true_value", None):
        values["true_option"] = find_option(truth, options)
        if not (values["true_option"] or is_blank(truth)):
            raise ValueError(
                f"true_value is {truth[:40]!r}, which is none of its options. Write one's whole "
                f"name, such as {options[0]}. To leave the question unscored, empty the cell"
            )
    return values | {"options": ";".join(options)}


class Quantity(Renamable):
    """An uncertain number, an event that happens or does not, or a question with options."""

    registry = "quantities"
    key = ("quantity_id",)
    later_columns = ("kind", "options")
    synonyms = meaning(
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
    scale: Annotated[Literal["linear", "log", "logit", "count"], AnyCase] = "linear"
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
    kind: Literal["number", "event", "ordered", "choice"] = "number"
    options: str | None = None
    true_option: str | None = None  # typed in the column true_value

    @classmethod
    @cache
    def columns(cls) -> list[str]:
        return [name for name in super().columns() if name != "true_option"]

    @model_validator(mode="before")
    @classmethod
    def _read_kind(cls, values: dict[str, Any]) -> dict[str, Any]:
        """An older study may have a column `kind` or `options` of its own."""
        values, kind = dict(values), column_name(values.get("kind", "number"))
        if kind in WITH_OPTIONS and "options" in values:
            return _with_options(values | {"kind": kind})
        if own := values.pop("options", None):
            values["labels"] = values.get("labels", {}) | {"options": own}
        if difflib.get_close_matches(kind, _LIKE_KINDS, 1, 0.75):
            values["kind"] = kind
        else:
            values["labels"] = values.get("labels", {}) | {"kind": values.pop("kind")}
        if (word := str(values.get("true_value")).casefold()) in TRUTH_WORDS:
            if kind != EVENT:
                raise ValueError(f"true_value is {word}, so kind should be event")
            values["true_value"] = TRUTH_WORDS[word]
        return values

    @property
    def is_event(self) -> bool:
        return self.kind == EVENT

    @property
    def has_chances(self) -> bool:
        return self.kind != NUMBER

    @property
    def option_names(self) -> Options:
        return tuple(self.options.split(";")) if self.options else ()

    @property
    def truth(self) -> float | str | None:
        return self.true_option or self.true_value

    def admits(self, quantiles: Sequence[float]) -> bool:
        """Whether the scale has a place for these values. A linear one has for any."""
        is_above = self.upper_support is not None and max(quantiles) > self.upper_support
        return self.scale == "linear" or not (
            min(quantiles) < (self.lower_support or 0) or is_above
        )

    @property
    def has_resolved(self) -> bool:
        now = datetime.now(UTC).replace(tzinfo=None)
        return self.resolved_on is not None and self.resolved_on <= now

    @property
    def description(self) -> dict[str, str]:
        """What a respondent is told of the quantity, and so what the answers are about."""
        told = ("name", "definition", "interpretation", "population", "unit")
        return {name: getattr(self, name) or "" for name in told}

    @model_validator(mode="after")
    def _check_ranges(self) -> Self:
        lower, upper = self.lower_support, self.upper_support
        if self.is_event and self.true_value not in (None, 0, 1):
            raise ValueError(
                "an event's true_value should be yes or no, or 1 or 0. To leave it unscored, as "
                "after a tie, empty the cell"
            )
        if self.is_event and (self.scale != "linear" or lower or upper not in (None, 1)):
            raise ValueError("an event has no scale and no bounds. Leave those cells empty")
        if self.options and (self.scale != "linear" or (lower, upper) != (None, None)):
            raise ValueError("options have no scale and no bounds. Leave those cells empty")
        if lower is not None and upper is not None and lower >= upper:
            raise ValueError("lower_support should be below upper_support")
        if self.scale == "logit" and None in (lower, upper):
            raise ValueError("the logit scale needs lower_support and upper_support, as 0 and 1")
        if self.scale == "log" and lower is None and upper is not None and upper <= 0:
            raise ValueError("the log scale starts at 0, unless lower_support says otherwise")
        if self.scale == "count" and (lower or (upper is not None and upper <= 0)):
            raise ValueError("the count scale starts at 0, so lower_support should be 0 or empty")
        lower, upper = self.review_lower, self.review_upper
        if (lower is None) != (upper is None) or (lower or 0) > (upper or 0):
            raise ValueError("review_lower and review_upper should both be given, in that order")
        return self


class Context(Labelled):
    """Text for a quantity's prompt, in one round or in all. Each column is a placeholder."""

    registry = "context"
    key = ("quantity_id", "round")
    quantity_id: Id
    round: str | None = None
    context: str | None = None
    notes: str | None = None


class QuantitySet(Labelled):
    """Labels and a role for a set that `quantities.csv` names."""

    registry = "sets"
    key = ("set_id",)
    set_id: Id
    role: Annotated[Literal["headline", "subpanel", "appendix"], AnyCase] = "subpanel"
    name: str | None = None
    short_name: str | None = None
