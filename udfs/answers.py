"""Read the numbers or the probability out of a reply in JSON, or say why there are none.

The parser never repairs: a number is returned only if it stands whole in the text, with its sign.
It must also be the reply's own statement, and not a base rate, an example or a nested figure.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

from udfs import prose
from udfs.levels import (
    FEWEST_LEVELS,
    INTERVAL_KEYS,
    PERCENT,
    POINT_KEY,
    STANDARD_LEVELS,
    Levels,
    answer_keys,
    level_key,
)
from udfs.outline import QUOTE, SPACE, STRING, WRAPPERS, Outline
from udfs.reasoning import after_reasoning

QUANTILE_KEYS = tuple(map(level_key, STANDARD_LEVELS))
LARGEST_NUMBER = 1e30  # sums of squares of anything smaller stay finite
_POINT_KEY = "point_estimate"
PROBABILITY_KEY = "probability"
_RIVAL_KEY = "final_probability"
_CUT = {
    "length",
    "model_length",
    "max_tokens",
    "max_output_tokens",
    "pause_turn",
    "model_context_window_exceeded",
}

_LEVEL = r"[0-9]{1,2}(?:\.[0-9]{1,4})?"
_LEVEL_KEY = re.compile(rf"p({_LEVEL})|({_LEVEL}) ?%")
_REVISED_PROBABILITY = r"(?:final|posterior|updated|revised|adjusted)[ _]?probability"
_NUMBER = r"[-+−]?(?:[0-9]++(?:\.[0-9]++)?|\.[0-9]++)(?:[eE][-+−]?[0-9]++)?"
_PERCENTAGE = rf"{_NUMBER}[ \u00a0\u202f]?%"
_CUT_NUMBER = re.compile(r"[\\\"']*+[-+−.0-9eE]*+[\s\\nrt]*+\Z")
_OBJECT_START = re.compile(r"\{\s*+[\"'\\]")
_STRING_OR_COMMENT = re.compile(
    rf"({STRING})|(?:(?<!:)//|(?<=\s)#)[^\n]*+|/\*.*?(?:\*/|\Z)", re.DOTALL
)
_STRING_OR_BRACE = re.compile(rf"{STRING}|[{{}}]", re.DOTALL)
_OPENS_WITH_OBJECT = re.compile(r"\s*+(?:```\w*+\s*+)?\{")


@dataclass(frozen=True)
class Answer:
    """What a reply says. `quantiles` are as written, so they may be out of order."""

    status: str  # json, unwrapped, salvaged, matched (by a pattern) or unusable
    unusable_reason: str | None = None
    quantiles: list[float] | None = None
    stated_point: float | None = None
    is_coerced: bool = False  # a number was quoted, or written with a typographic minus
    probability: float | None = None
    chances: list[float] | None = None  # of each option, in the question's order
    is_rescaled: bool = False  # they added up to 1 only within their rounding


class _Patterns:
    """How keys and their numbers look in text that is not JSON."""

    def __init__(
        self, key: str, number: str, may_end: str = "(?!)", if_quoted: str = "(?!)", later: str = ""
    ) -> None:
        self.quoted_key = re.compile(
            rf"[\"']({key}|{if_quoted}){QUOTE}{SPACE}:{SPACE}", re.IGNORECASE
        )
        self.bare_key = re.compile(rf"\b({key})\**+[ \t]*+:\**+{SPACE}", re.IGNORECASE)
        # Only what follows shows that a number is whole: `1` may be a cut `1.8`, `0,5` a half,
        # and `20%, maybe 30%` is no one number.
        after_comma = rf"{QUOTE}|[^\W\d][\w.]*+[ \t]*+:|(?![-+−.])[^\n0-9]*+(?:\n|\Z)|(?:{key})"
        self.complete_number = re.compile(
            rf"{QUOTE}(?P<quoted>{number}){QUOTE}|(?P<bare>{number})(?={may_end}|{SPACE}"
            rf"(?:\}}|,{SPACE}(?:\}}|{after_comma}))|[ \t\r]*+\n\s*+(?:[\"'`]|{key}))"
        )
        # A figure that the prose gives after the answer, and that may take its place.
        self.restated = re.compile(
            rf"\b(?:(?P<key>{key})\**+[ \t]*+[:=]{later})[ \t*]*+(?P<number>{number})(?! ?%)",
            re.IGNORECASE,
        )


_FOR_QUANTILES = _Patterns(rf"p{_LEVEL}|{_POINT_KEY}", _NUMBER, if_quoted=rf"{_LEVEL} ?%")
_FOR_POINTS_AND_INTERVALS = _Patterns("|".join([_POINT_KEY, POINT_KEY, *INTERVAL_KEYS]), _NUMBER)
_FOR_PROBABILITY = _Patterns(
    PROBABILITY_KEY,
    f"{_PERCENTAGE}|{_NUMBER}",
    may_end=r"(?<=%)\**+\.?\s*+\Z",
    if_quoted=_REVISED_PROBABILITY,
    later=r"|(?:final|revised|updated) (?:answer|estimate|forecast|probability)\**+"
    r"(?: ?[:=]| is| of| would be)(?: about| around)?",
)

_NO_SALVAGE = _Patterns("(?!)", _NUMBER)


class _Object(list[tuple[str, Any]]):
    """A JSON object that keeps repeated keys."""


_Mentions = dict[str, list[Any]]  # every value that each key was given
_Judge = Callable[[_Mentions, Sequence[str], str], Answer]


@dataclass(frozen=True)
class _Found:
    """The values that a reply gives, and where in it the statement of them starts and ends."""

    mentions: _Mentions
    start: int = 0
    end: int = 0
    is_nested: bool = False  # it has no values of its own, and these are about something else


_DECODER = json.JSONDecoder(object_pairs_hook=_Object, parse_int=float)


def is_cut_off(finish_reason: str | None) -> bool:
    """Whether the provider says that it ended the reply before the model did."""
    return str(finish_reason).lower() in _CUT


def parse_reply(text: str | None, levels: Levels, finish_reason: str | None) -> Answer:
    """Parse a reply that should give quantiles, a point or an interval, in linear time.

    >>> parse_reply('{"lower": -1.3, "upper": 0, "note": "cu', (50_000, 950_000), None)
    Answer(status='salvaged', unusable_reason=None, quantiles=[-1.3, 0.0], ...)
    """
    patterns = _FOR_QUANTILES if len(levels) >= FEWEST_LEVELS else _FOR_POINTS_AND_INTERVALS
    return _parse(text, finish_reason, _keys(tuple(levels)), patterns, _judge)


def parse_probability(text: str | None, finish_reason: str | None) -> Answer:
    """Parse a reply that should give the chance of an event, by the same rules.

    >>> [parse_probability(f'{{"probability": {p}}}', None).probability for p in ('"40%"', 1, 70)]
    [0.4, 1.0, None]
    """
    return _parse(text, finish_reason, [PROBABILITY_KEY], _FOR_PROBABILITY, _judge_probability)


def parse_member(text: str | None, finish_reason: str | None, key: str, judge: _Judge) -> Answer:
    """Find a member of a reply's JSON by the same rules, and let `judge` read its values."""
    return _parse(text, finish_reason, [key], _NO_SALVAGE, judge)


def _parse(
    text: str | None,
    finish_reason: str | None,
    keys: Sequence[str],
    patterns: _Patterns,
    judge: _Judge,
) -> Answer:
    if not text or text.isspace():
        return unusable("empty")
    try:
        document = _DECODER.decode(text)
    except (ValueError, RecursionError):
        document = None
    if isinstance(document, _Object) and (mentions := _own_mentions(document)).keys() & keys:
        return _or_refusal(judge(mentions, keys, "json"), mentions, keys, text)

    if (answer := after_reasoning(text)) is None:
        return unusable("unclosed_reasoning")
    bare = _without_comments(answer)
    if is_cut_off(finish_reason) and not _is_one_object(bare):
        return unusable("truncated")  # it may be a draft, in reasoning that no marker shows
    in_objects = _in_objects(bare, keys)
    found = in_objects or _in_text(bare, keys, patterns)
    result = judge(
        found.mentions, keys, "unwrapped" if in_objects and bare == answer else "salvaged"
    )
    if not result.unusable_reason:
        return _in_context(result, found, bare, keys, patterns)
    is_open = not in_objects and bare.count("{") > bare.count("}")
    if is_open and result.unusable_reason.startswith("missing"):
        return unusable("truncated")
    return _or_refusal(result, found.mentions, keys, bare)


def _in_context(
    answer: Answer, found: _Found, text: str, keys: Sequence[str], patterns: _Patterns
) -> Answer:
    """Keep an answer only if the prose around it leaves it as the reply's last word."""
    if found.is_nested:
        return unusable("refusal" if prose.declines(text) else "ambiguous")
    after = text[found.end :]
    if reason := prose.why_not_stated(text[: found.start], after):
        return unusable(reason)
    values: Sequence[float | None] = answer.quantiles or (answer.probability,)
    stated = dict(zip(keys, values, strict=True))
    for later in patterns.restated.finditer(after):
        key = _standard_key(later["key"] or PROBABILITY_KEY)
        if key in stated and read_chance(later["number"]) != stated[key]:
            return unusable("ambiguous")
    return answer


def _or_refusal(answer: Answer, mentions: _Mentions, keys: Sequence[str], text: str) -> Answer:
    """Call a reply a refusal if it gives none of the numbers, and says that it will not."""
    if not answer.unusable_reason:
        return answer
    has_number = any(
        read_chance(value) is not None for key in keys for value in mentions.get(key, [])
    )
    return unusable("refusal") if not has_number and prose.declines(text) else answer


@lru_cache(maxsize=64)
def _keys(levels: tuple[int, ...]) -> list[str]:
    return answer_keys(levels)


@lru_cache(maxsize=1024)
def _standard_key(key: str) -> str:
    """Spell a key as the prompt does. A revised probability is a rival to the plain one.

    >>> [_standard_key(key) for key in ("P5", "5%", "p2.50", "Note")]
    ['p05', 'p05', 'p2.5', 'note']
    """
    key = key.lower()
    if level := _LEVEL_KEY.fullmatch(key):
        return level_key(round(float(level[1] or level[2]) * PERCENT))
    return _RIVAL_KEY if re.fullmatch(_REVISED_PROBABILITY, key) else key


def unusable(reason: str) -> Answer:
    return Answer("unusable", reason)


def _without_comments(text: str) -> str:
    """Blank the comments, from the line on which the first object starts."""
    if "{" not in text:
        return text
    start = text.rfind("\n", 0, text.index("{")) + 1
    return text[:start] + _STRING_OR_COMMENT.sub(lambda found: found[1] or "\n", text[start:])


def _is_one_object(text: str) -> bool:
    """Whether an object opens the text, and nothing follows if it closes."""
    if not _OPENS_WITH_OBJECT.match(text):
        return False
    depth = 0
    for token in _STRING_OR_BRACE.finditer(text):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            return not text[token.end() :].replace("`", "").strip()
    return True


def _own_mentions(document: _Object) -> _Mentions:
    """Collect the keys of an object and of its `quantiles` member."""
    mentions: _Mentions = defaultdict(list)
    for key, value in document:
        is_nested = key.lower() == "quantiles" and isinstance(value, _Object)
        for name, item in value if is_nested else [(key, value)]:
            mentions[_standard_key(name)].append(item)
    return mentions


def _in_objects(text: str, keys: Sequence[str]) -> _Found | None:
    """Collect the values in the objects of a text. None if there are none, or one is broken."""
    mentions: _Mentions = defaultdict(list)
    position, span = 0, None
    while start := _OBJECT_START.search(text, position):
        try:
            document, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            return None
        stated = _unwrapped_mentions(document, keys)
        if stated.keys() & keys:
            span = (start.start(), position)
        for key, values in stated.items():
            mentions[key] += values
    return _Found(mentions, *span) if span else None


def _unwrapped_mentions(document: _Object, keys: Sequence[str]) -> _Mentions:
    """Collect an object's own values or, if it has none, those that it only wraps.

    Nested figures under other names answer nothing. Beside wrapped ones they raise a doubt, and
    so they are collected too.
    """
    own = _own_mentions(document)
    if own.keys() & keys:
        return own
    mentions: _Mentions = defaultdict(list)
    is_answered = False
    pending: list[tuple[Any, bool]] = [(document, True)]
    while pending:
        node, is_wrapped = pending.pop()
        if isinstance(node, _Object):
            is_answer = is_wrapped and bool(_own_mentions(node).keys() & keys)
            is_answered |= is_answer
            for key, value in node:
                mentions[_standard_key(key)].append(value)
                if not is_answer or key.lower() == "quantiles":
                    pending.append((value, is_wrapped and key.lower() in WRAPPERS))
        elif isinstance(node, list):
            pending.extend((item, is_wrapped) for item in node)
    return mentions if is_answered else {}


def _in_text(text: str, keys: Sequence[str], patterns: _Patterns) -> _Found:
    """Take the number after each key from text that is not JSON."""
    outline = Outline(text)
    quoted = list(patterns.quoted_key.finditer(text))
    labels = quoted or list(patterns.bare_key.finditer(text))
    own = [label for label in labels if not outline.is_nested(label.start(1))]
    is_nested = not any(_standard_key(label[1]) in keys for label in own)
    mentions: _Mentions = defaultdict(list)
    spans = []
    for label in labels if is_nested else own:
        key, number = _standard_key(label[1]), patterns.complete_number.match(text, label.end())
        if number and (quoted or not prose.is_qualified(text, label.start())):
            mentions[key].append(_as_in_json(number))
            if key in keys:
                spans.append((label.start(), number.end()))
        elif not _CUT_NUMBER.match(text, label.end()):
            mentions[key].append(None)
    start, end = outline.widen(spans[0][0], spans[-1][1]) if spans else (0, 0)
    return _Found(mentions, start, end, is_nested)


def _as_in_json(number: re.Match[str]) -> str | float:
    """Return a plain number as one, and any other spelling as text."""
    bare = number["bare"]
    if bare and bare.isascii() and "%" not in bare:
        return float(bare)
    return number["quoted"] or bare


def _judge(mentions: _Mentions, keys: Sequence[str], status: str) -> Answer:
    """Accept the quantiles only if each key has exactly one value, and that is a number."""
    given = [mentions.get(key, []) for key in keys]
    numbers = [{_number(value) for value in values} for values in given]
    if any(None in values for values in numbers):
        return unusable("invalid_number")
    if any(len(values) > 1 for values in numbers):
        return unusable("ambiguous")
    if not all(numbers):
        return unusable("missing_quantiles" if len(keys) >= FEWEST_LEVELS else "missing_number")
    points = {_number(value) for value in mentions.get(_POINT_KEY, [])}
    return Answer(
        status,
        quantiles=[value for (value,) in numbers if value is not None],
        stated_point=points.pop() if len(points) == 1 else None,
        is_coerced=any(isinstance(value, str) for values in given for value in values),
    )


def _judge_probability(mentions: _Mentions, keys: Sequence[str], status: str) -> Answer:
    """A bare 70 may be 70% or a slip, and is never guessed at."""
    given = [value for key in keys for value in mentions.get(key, [])]
    rivals = mentions.get(_RIVAL_KEY, []) if given else []
    chances = {read_chance(value) for value in given + rivals}
    if None in chances:
        return unusable("invalid_number")
    if len(chances) != 1:
        return unusable("ambiguous" if chances else "missing_probability")
    if (chance := chances.pop()) is None or not 0 <= chance <= 1:
        return unusable("not_a_probability")
    is_coerced = any(isinstance(value, str) for value in given)
    return Answer(status, is_coerced=is_coerced, probability=abs(chance))


def read_chance(value: Any) -> float | None:
    """Read a number, or a percentage with its sign."""
    if isinstance(value, str) and re.fullmatch(_PERCENTAGE, value.strip()):
        percent = _number(value.strip()[:-1])
        return None if percent is None else float(Decimal(repr(percent)) / 100)
    return _number(value)


def _number(value: Any) -> float | None:
    if isinstance(value, str) and re.fullmatch(_NUMBER, value.strip()):
        value = float(value.strip().replace("−", "-"))
    return value if isinstance(value, float) and abs(value) <= LARGEST_NUMBER else None
