"""Read any reply in the form in which it was asked for. Eliciting, importing and SQL all do so."""

from dataclasses import dataclass
from functools import lru_cache

from udfs import options as of_options
from udfs import prose
from udfs.answers import Answer, is_cut_off, parse_probability, parse_reply, unusable
from udfs.levels import NO_LEVELS, POINT_LEVELS, Levels, answer_keys
from udfs.options import Options
from udfs.patterns import NO_MATCH, Pattern, matcher_of
from udfs.reasoning import after_reasoning


@dataclass(frozen=True)
class Form:
    """What an answer states, and how it is written. A pattern matters only if `is_text`."""

    levels: tuple[int, ...]  # one for a point, two for an interval, and none for an event
    is_text: bool = False
    reply_pattern: str = ""  # the study's or the arm's, which may be for another kind of answer
    decimal_mark: str = ""
    takes_last: bool = False
    options: Options = ()  # with no levels each gets a chance, and with a point's one is picked
    is_played: bool = False  # by a persona, who answers for itself and cites no works

    @property
    def has_chances(self) -> bool:
        """Whether the question is an event or has options, and so is no number."""
        return bool(self.options) or not self.levels

    @property
    def is_pick(self) -> bool:
        return bool(self.options and self.levels)

    @property
    def in_json(self) -> "Form":
        """What decides the schema of a reply."""
        return Form(self.levels, options=self.options, is_played=self.is_played)

    @property
    def pattern(self) -> str:
        """The user's pattern if it is for this kind of answer, or else the built-in one."""
        if _fits(self.reply_pattern, self.levels, bool(self.options)):
            return self.reply_pattern
        if self.options:
            return "Answer: $option" if self.is_pick else "OPTION: $percent%"
        return _built_in_pattern(self.levels)

    def example_in(self, prompt: str) -> str | None:
        """Return text of a prompt that would be read as an answer, if a model repeated it."""
        matcher = matcher_of(self.pattern, self.decimal_mark)
        if self.is_pick:
            return of_options.pick_in(prompt, self.options, matcher)
        return matcher.example_in(prompt)

    def read(self, text: str | None, finish_reason: str | None) -> Answer:
        """Read a reply. Text for which the user has no pattern may also be JSON.

        >>> Form((500_000,), is_text=True).read("**Answer:** -2.75", None).quantiles
        [-2.75]
        """
        if not self.is_text:
            return self._as_json(text, finish_reason)
        if not text or "{" not in text or self.pattern == self.reply_pattern:
            return self._as_text(text, finish_reason)
        as_json = self._as_json(text, finish_reason)
        if as_json.status in ("json", "unwrapped"):
            return as_json
        as_text = self._as_text(text, finish_reason)
        return as_json if as_text.unusable_reason in (NO_MATCH, "truncated") else as_text

    def _as_json(self, text: str | None, finish_reason: str | None) -> Answer:
        if self.options:
            return of_options.read_json(text, finish_reason, self.options, self.is_pick)
        if self.levels:
            return parse_reply(text, self.levels, finish_reason)
        return parse_probability(text, finish_reason)

    def _as_text(self, text: str | None, finish_reason: str | None) -> Answer:
        if not text or text.isspace():
            return unusable("empty")
        if (said := after_reasoning(text)) is None:
            return unusable("unclosed_reasoning")
        if is_cut_off(finish_reason):  # a correction may have been lost
            return unusable("truncated")
        matcher = matcher_of(self.pattern, self.decimal_mark)
        if self.is_pick:
            answer = of_options.read_pick(said, self.options, matcher, self.takes_last)
        elif self.options:
            answer = of_options.read_lines(said, self.options, self.decimal_mark, self.takes_last)
        else:
            answer = matcher.read(said, self.levels, self.takes_last)
        gives_none = answer.unusable_reason in (NO_MATCH, "invalid_number", of_options.UNKNOWN)
        if gives_none and prose.declines(said):
            return unusable("refusal")
        return answer


@lru_cache(maxsize=256)
def _fits(pattern: str, levels: tuple[int, ...], has_options: bool) -> bool:
    return bool(pattern) and Pattern(pattern).fits(levels, has_options)


@lru_cache(maxsize=64)
def _built_in_pattern(levels: tuple[int, ...]) -> str:
    match len(levels):
        case 0:
            return "Probability: $probability"
        case 1:
            return "Answer: $point"
        case 2:
            return "Interval: [$lower, $upper]"
    return "\n".join(f"{key}: ${key}" for key in answer_keys(levels))


def parse_text(
    text: str,
    is_event: bool,
    levels: Levels,
    finish_reason: str,
    reply_pattern: str,
    decimal_mark: str,
    takes_last: bool,
) -> Answer:
    """Parse a reply in text, for SQL. A setting that the study lacks is given as empty."""
    asked = () if is_event else tuple(levels)
    return Form(asked, True, reply_pattern, decimal_mark, takes_last).read(text, finish_reason)


def parse_options(
    text: str,
    options: Options,
    is_pick: bool,
    is_text: bool,
    finish_reason: str,
    reply_pattern: str,
    decimal_mark: str,
    takes_last: bool,
) -> Answer:
    """Parse a pick, or a chance for each option, for SQL."""
    levels = POINT_LEVELS if is_pick else NO_LEVELS
    form = Form(levels, is_text, reply_pattern, decimal_mark, takes_last, tuple(options))
    return form.read(text, finish_reason)
