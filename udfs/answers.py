"""Read the quantiles or the probability out of a model's reply, or say why there are none.

The parser never repairs: a number is returned only if it stands whole in the text, with its sign.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

from udfs.levels import STANDARD_LEVELS, Levels, level_key
from udfs.reasoning import after_reasoning

QUANTILE_KEYS = tuple(map(level_key, STANDARD_LEVELS))
LARGEST_NUMBER = 1e30  # sums of squares of anything smaller stay finite
_POINT_KEY = "point_estimate"
PROBABILITY_KEY = "probability"
_CUT = {
    "length",
    "model_length",
    "max_tokens",
    "max_output_tokens",
    "pause_turn",
    "model_context_window_exceeded",
}

_NUMBER = r"[-+−]?(?:[0-9]++(?:\.[0-9]++)?|\.[0-9]++)(?:[eE][-+−]?[0-9]++)?"
_SPACE = r"(?:\s|\\++[nrt])*+"  # a reply that was escaped twice spells its line breaks out
_QUOTE = r"\\*+[\"']"
_PERCENTAGE = rf"{_NUMBER}[ \u00a0\u202f]?%"
_CUT_NUMBER = re.compile(r"[\\\"']*+[-+−.0-9eE]*+[\s\\nrt]*+\Z")
_OBJECT_START = re.compile(r"\{\s*+[\"'\\]")
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_STRING_OR_COMMENT = re.compile(
    rf"({_STRING})|(?:(?<!:)//|(?<=\s)#)[^\n]*+|/\*.*?(?:\*/|\Z)", re.DOTALL
)
_STRING_OR_BRACE = re.compile(rf"{_STRING}|[{{}}]", re.DOTALL)
_OPENS_WITH_OBJECT = re.compile(r"\s*+(?:```\w*+\s*+)?\{")


@dataclass(frozen=True)
class Answer:
    """What a reply says. `quantiles` are as written, so they may be out of order."""

    status: str  # json, unwrapped, salvaged or unusable
    unusable_reason: str | None = None
    quantiles: list[float] | None = None
    stated_point: float | None = None
    is_coerced: bool = False  # a number was quoted, or written with a typographic minus
    probability: float | None = None


class _Patterns:
    """How keys and their numbers look in text that is not JSON."""

    def __init__(self, key: str, number: str, may_end: str = "(?!)") -> None:
        self.quoted_key = re.compile(rf"[\"']({key}){_QUOTE}{_SPACE}:{_SPACE}", re.IGNORECASE)
        self.bare_key = re.compile(rf"\b({key})[ \t]*+:{_SPACE}", re.IGNORECASE)
        # Only what follows shows that a number is whole: `1` may be a cut `1.8`, `0,5` a half.
        self.complete_number = re.compile(
            rf"{_QUOTE}(?P<quoted>{number}){_QUOTE}|(?P<bare>{number})(?={may_end}|{_SPACE}"
            rf"(?:\}}|,(?!{_SPACE}[-+−.0-9]))|[ \t\r]*+\n\s*+(?:[\"'`]|{key}))"
        )


_FOR_QUANTILES = _Patterns(rf"p[0-9]{{1,2}}(?:\.[0-9]{{1,4}})?|{_POINT_KEY}", _NUMBER)
_FOR_PROBABILITY = _Patterns(PROBABILITY_KEY, f"{_PERCENTAGE}|{_NUMBER}", r"(?<=%)\.?\s*+\Z")


class _Object(list[tuple[str, Any]]):
    """A JSON object that keeps repeated keys."""


_Mentions = dict[str, list[Any]]  # every value that each key was given
_Judge = Callable[[_Mentions, Sequence[str], str], Answer]
_DECODER = json.JSONDecoder(object_pairs_hook=_Object, parse_int=float)


def is_cut_off(finish_reason: str | None) -> bool:
    """Whether the provider says that it ended the reply before the model did."""
    return str(finish_reason).lower() in _CUT


def parse_answer(text: str | None) -> Answer:
    """Parse a whole reply at the standard levels.

    >>> parse_answer('{"p05": -1.3, "p25": -0.9, "p50": -0.6, "p75": -0.4, "p95": 0, "note": "cu')
    Answer(status='salvaged', unusable_reason=None, quantiles=[-1.3, -0.9, -0.6, -0.4, 0.0], ...)
    """
    return parse_reply(text, STANDARD_LEVELS, None)


def parse_reply(text: str | None, levels: Levels, finish_reason: str | None) -> Answer:
    """Parse a reply that should give quantiles, in linear time."""
    return _parse(text, finish_reason, _keys(tuple(levels)), _FOR_QUANTILES, _judge)


def parse_probability(text: str | None, finish_reason: str | None) -> Answer:
    """Parse a reply that should give the chance of an event, by the same rules.

    >>> [parse_probability(f'{{"probability": {p}}}', None).probability for p in ('"40%"', 1, 70)]
    [0.4, 1.0, None]
    """
    return _parse(text, finish_reason, [PROBABILITY_KEY], _FOR_PROBABILITY, _judge_probability)


def _parse(
    text: str | None,
    finish_reason: str | None,
    keys: Sequence[str],
    patterns: _Patterns,
    judge: _Judge,
) -> Answer:
    if not text or text.isspace():
        return _unusable("empty")
    try:
        document = _DECODER.decode(text)
    except (ValueError, RecursionError):
        document = None
    if isinstance(document, _Object) and (mentions := _own_mentions(document)).keys() & keys:
        return judge(mentions, keys, "json")

    if (answer := after_reasoning(text)) is None:
        return _unusable("unclosed_reasoning")
    bare = _without_comments(answer)
    if is_cut_off(finish_reason) and not _is_one_object(bare):
        return _unusable("truncated")  # it may be a draft, in reasoning that no marker shows
    if (mentions := _embedded_mentions(bare)).keys() & keys:
        return judge(mentions, keys, "unwrapped" if bare == answer else "salvaged")
    return _salvage(bare, keys, patterns, judge)


@lru_cache(maxsize=64)
def _keys(levels: tuple[int, ...]) -> list[str]:
    return list(map(level_key, levels))


def _unusable(reason: str) -> Answer:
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
            mentions[name.lower()].append(item)
    return mentions


def _embedded_mentions(text: str) -> _Mentions:
    """Collect the keys of all the objects in prose, at any depth; nothing if one is broken."""
    pending: list[Any] = []
    position = 0
    while start := _OBJECT_START.search(text, position):
        try:
            document, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            return {}
        pending.append(document)
    mentions: _Mentions = defaultdict(list)
    while pending:
        node = pending.pop()
        if isinstance(node, _Object):
            for key, value in node:
                mentions[key.lower()].append(value)
                pending.append(value)
        elif isinstance(node, list):
            pending.extend(node)
    return mentions


def _salvage(text: str, keys: Sequence[str], patterns: _Patterns, judge: _Judge) -> Answer:
    """Take the number after each key from text that is not JSON."""
    mentions: _Mentions = defaultdict(list)
    for key in list(patterns.quoted_key.finditer(text)) or patterns.bare_key.finditer(text):
        value: str | float | None = None
        if number := patterns.complete_number.match(text, key.end()):
            value = number["quoted"] or number["bare"]
            if number["bare"] and number["bare"].isascii() and "%" not in number["bare"]:
                value = float(number["bare"])
        elif _CUT_NUMBER.match(text, key.end()):
            continue
        mentions[key[1].lower()].append(value)
    answer = judge(mentions, keys, "salvaged")
    if str(answer.unusable_reason).startswith("missing") and text.count("{") > text.count("}"):
        return _unusable("truncated")
    return answer


def _judge(mentions: _Mentions, keys: Sequence[str], status: str) -> Answer:
    """Accept the quantiles only if each key has exactly one value, and that is a number."""
    given = [mentions.get(key, []) for key in keys]
    numbers = [{_number(value) for value in values} for values in given]
    if any(None in values for values in numbers):
        return _unusable("invalid_number")
    if any(len(values) > 1 for values in numbers):
        return _unusable("ambiguous")
    if not all(numbers):
        return _unusable("missing_quantiles")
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
    chances = {_chance(value) for value in given}
    if None in chances:
        return _unusable("invalid_number")
    if len(chances) != 1:
        return _unusable("ambiguous" if chances else "missing_probability")
    if (chance := chances.pop()) is None or not 0 <= chance <= 1:
        return _unusable("not_a_probability")
    is_coerced = any(isinstance(value, str) for value in given)
    return Answer(status, is_coerced=is_coerced, probability=abs(chance))


def _chance(value: Any) -> float | None:
    if isinstance(value, str) and re.fullmatch(_PERCENTAGE, value.strip()):
        percent = _number(value.strip()[:-1])
        return None if percent is None else float(Decimal(repr(percent)) / 100)
    return _number(value)


def _number(value: Any) -> float | None:
    if isinstance(value, str) and re.fullmatch(_NUMBER, value.strip()):
        value = float(value.strip().replace("−", "-"))
    return value if isinstance(value, float) and abs(value) <= LARGEST_NUMBER else None
