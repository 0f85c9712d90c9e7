"""Read five quantiles out of a model's reply, or name the reason that there are none.

The parser never repairs: a number is returned only if it stands whole in the text, with its sign.
"""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

QUANTILE_KEYS = ("p05", "p25", "p50", "p75", "p95")
LARGEST_NUMBER = 1e30  # sums of squares of anything smaller stay finite
_POINT_KEY = "point_estimate"

_NUMBER = r"[-+−]?(?:[0-9]++(?:\.[0-9]++)?|\.[0-9]++)(?:[eE][-+−]?[0-9]++)?"
_SPACE = r"(?:\s|\\++[nrt])*+"  # a reply that was escaped twice spells its line breaks out
_QUOTE = r"\\*+[\"']"
_KEY = "|".join((*QUANTILE_KEYS, _POINT_KEY))
_QUOTED_KEY = re.compile(rf"[\"']({_KEY}){_QUOTE}{_SPACE}:{_SPACE}", re.IGNORECASE)
_BARE_KEY = re.compile(rf"\b({_KEY})[ \t]*+:{_SPACE}", re.IGNORECASE)
# Only what follows a number shows that it is complete: `1` may be a cut `1.8`, `0,5` a half.
_COMPLETE_NUMBER = re.compile(
    rf"{_QUOTE}(?P<quoted>{_NUMBER}){_QUOTE}"
    rf"|(?P<bare>{_NUMBER})"
    rf"(?={_SPACE}(?:\}}|,(?!{_SPACE}[-+−.0-9]))|[ \t\r]*+\n\s*+(?:[\"'`]|{_KEY}))"
)
_CUT_NUMBER = re.compile(r"[\\\"']*+[-+−.0-9eE]*+[\s\\nrt]*+\Z")
_OBJECT_START = re.compile(r"\{\s*+[\"'\\]")
_REASONING_TAG = re.compile(r"<(/?)(?:think|thinking|thought|reasoning)>", re.IGNORECASE)


@dataclass(frozen=True)
class Answer:
    """What a reply says. `quantiles` are as written, so they may be out of order."""

    status: str  # json, unwrapped, salvaged or unusable
    unusable_reason: str | None = None
    quantiles: list[float] | None = None
    stated_point: float | None = None
    is_coerced: bool = False  # a number was quoted, or written with a typographic minus


class _Object(list[tuple[str, Any]]):
    """A JSON object that keeps repeated keys."""


_Mentions = dict[str, list[Any]]  # every value that each key was given
_DECODER = json.JSONDecoder(object_pairs_hook=_Object, parse_int=float)


def parse_answer(text: str | None) -> Answer:
    """Parse a reply in linear time.

    >>> parse_answer('{"p05": -1.3, "p25": -0.9, "p50": -0.6, "p75": -0.4, "p95": 0, "note": "cu')
    Answer(status='salvaged', unusable_reason=None, quantiles=[-1.3, -0.9, -0.6, -0.4, 0.0], ...)
    """
    if not text or text.isspace():
        return _unusable("empty")
    try:
        document = _DECODER.decode(text)
    except (ValueError, RecursionError):
        document = None
    if isinstance(document, _Object) and _has_quantile(mentions := _own_mentions(document)):
        return _judge(mentions, "json")

    if tags := list(_REASONING_TAG.finditer(text)):
        if not tags[-1][1]:
            return _unusable("unclosed_reasoning")
        text = text[tags[-1].end() :]
    if _has_quantile(mentions := _embedded_mentions(text)):
        return _judge(mentions, "unwrapped")
    return _salvage(text)


def _unusable(reason: str) -> Answer:
    return Answer("unusable", reason)


def _has_quantile(mentions: _Mentions) -> bool:
    return any(key in mentions for key in QUANTILE_KEYS)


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


def _salvage(text: str) -> Answer:
    """Take the number after each key from text that is not JSON."""
    mentions: _Mentions = defaultdict(list)
    for key in list(_QUOTED_KEY.finditer(text)) or _BARE_KEY.finditer(text):
        value: str | float | None = None
        if number := _COMPLETE_NUMBER.match(text, key.end()):
            value = number["quoted"] or number["bare"]
            if number["bare"] and number["bare"].isascii():
                value = float(number["bare"])
        elif _CUT_NUMBER.match(text, key.end()):
            continue
        mentions[key[1].lower()].append(value)
    answer = _judge(mentions, "salvaged")
    if answer.unusable_reason == "missing_quantiles" and text.count("{") > text.count("}"):
        return _unusable("truncated")
    return answer


def _judge(mentions: _Mentions, status: str) -> Answer:
    """Accept the quantiles only if each key has exactly one value, and that is a number."""
    given = [mentions.get(key, []) for key in QUANTILE_KEYS]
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


def _number(value: Any) -> float | None:
    if isinstance(value, str) and re.fullmatch(_NUMBER, value.strip()):
        value = float(value.strip().replace("−", "-"))
    return value if isinstance(value, float) and abs(value) <= LARGEST_NUMBER else None
