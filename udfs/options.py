"""Read a chance for each option, or the pick of one, out of a reply.

An option is known by its whole name, and never by its position. A pick is a chance of 1.
"""

import itertools
import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any

from udfs import figures, prose
from udfs.answers import PROBABILITY_KEY, Answer, parse_member, read_chance, unusable
from udfs.figures import DASHES, EMPHASIS
from udfs.patterns import NO_MATCH, OPTION_KEY, Matcher

Options = tuple[str, ...]
YES_OR_NO = ("yes", "no")  # an event's options
CHANCES_KEY, PICK_KEY = "probabilities", "pick"
UNKNOWN, MISSING = "unknown_option", "missing_option"
_Stated = list[tuple[Any, Any]]  # names, each with its chance
_LONGEST_LINE = 600  # that can give a chance, which keeps the work linear
_BULLET = re.compile(rf"\A(?:[{DASHES}*+•#|]+|\d+[.)]) ")
_SEPARATOR = rf"[:=|]| [{DASHES}] "
_ENCLOSED = re.compile(r"\((.+)\)|\[(.+)\]|[\"“](.+)[\"”]|'(.+)'")


def option_key(name: str) -> str:
    """Return what names have in common that differ only in case, spacing or the kind of dash."""
    return re.sub(
        f"[{DASHES}]", "-", unicodedata.normalize("NFC", " ".join(name.casefold().split()))
    )


@lru_cache(maxsize=1024)
def _by_key(options: Options) -> dict[str, str]:
    return {option_key(option): option for option in options}


def find_option(name: str, options: Options) -> str | None:
    """Return the option of this name, as the question spells it.

    >>> find_option("1–2", ("1", "1-2")), find_option("1", ("1-2", "10 or more"))
    ('1-2', None)
    """
    return _by_key(options).get(option_key(name))


def _in_prose(name: str, options: Options) -> str | None:
    """Find an option that may have emphasis, brackets or a full stop around it."""
    bare = name.strip(f"{EMPHASIS} ")
    if sum(option_key(each.strip(EMPHASIS)) == option_key(bare) for each in options) > 1:
        return find_option(name, options)  # the grades A and A*, where a star is no emphasis
    unstopped = bare.removesuffix(".").strip(EMPHASIS)
    enclosed = _ENCLOSED.fullmatch(unstopped)
    inner = enclosed[enclosed.lastindex or 0].strip(EMPHASIS) if enclosed else ""
    found = (find_option(text, options) for text in (name, bare, unstopped, inner))
    return next(filter(None, found), None)


def read_json(
    text: str | None, finish_reason: str | None, options: Options, is_pick: bool
) -> Answer:
    """Read a pick, or chances: as an object by name, or as a list of an object for each option.

    >>> read_json('{"probabilities": {"b": 0.75, "A": "25%"}}', None, ("a", "b"), False).chances
    [0.25, 0.75]
    """

    def judge(mentions: Mapping[str, list[Any]], keys: Sequence[str], status: str) -> Answer:
        given = mentions.get(keys[0], [])
        if is_pick:
            answers = [
                _picked(find_option(_name(each), options), options, status) for each in given
            ]
        else:
            answers = [_judged(_pairs(each), options, status) for each in given]
        if not answers:
            return unusable(MISSING)
        is_one = all(each.chances == answers[0].chances for each in answers)
        return answers[0] if is_one else unusable("ambiguous")

    return parse_member(text, finish_reason, PICK_KEY if is_pick else CHANCES_KEY, judge)


def _name(value: Any) -> str:
    """An option such as `2` may come without its quotes."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return value if isinstance(value, str) else ""


def _pairs(value: Any) -> _Stated:
    """The decoder gives an object as a list of pairs."""
    pairs = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, tuple):
            pairs.append(item)
        elif isinstance(item, list) and all(isinstance(member, tuple) for member in item):
            names = [given for key, given in item if key.lower() == OPTION_KEY]
            chances = [given for key, given in item if key.lower() == PROBABILITY_KEY]
            pairs += [(names[0], chances[0]) if len(names) == len(chances) == 1 else ("", None)]
        else:
            pairs.append(("", None))
    return pairs


def _picked(option: str | None, options: Options, status: str) -> Answer:
    if option is None:
        return unusable(UNKNOWN)
    return Answer(status, chances=[float(each == option) for each in options])


def _judged(stated: _Stated, options: Options, status: str) -> Answer:
    """Accept one chance for each option, if they add up to 1, or to 100, within their rounding."""
    given: dict[str, float] = {}
    for name, value in stated:
        option, chance = find_option(_name(name), options), read_chance(value)
        if option is None or chance is None:
            return unusable("invalid_number" if option else UNKNOWN)
        if given.setdefault(option, chance) != chance:
            return unusable("ambiguous")
    if len(given) < len(options):
        return unusable(MISSING)
    if min(given.values()) < 0:
        return unusable("not_a_probability")
    is_coerced = any(isinstance(value, str) for _, value in stated)
    has_signs = any("%" in str(value) for _, value in stated)
    for whole in (1,) if has_signs else (1, 100):
        chances = [Decimal(repr(abs(given[option]))) / whole for option in options]
        if _add_up(chances):
            total = math.fsum(chances)
            is_rescaled = abs(total - 1) > 1e-9
            return Answer(
                status,
                chances=[float(chance) / total for chance in chances],
                is_coerced=is_coerced and status != "matched",
                is_rescaled=is_rescaled,
            )
    return unusable("wrong_sum")


def _add_up(chances: list[Decimal]) -> bool:
    """Each may be off by half of its last digit, which is a hundredth or less.

    >>> [_add_up([Decimal(n) / 100 for n in each]) for each in ((33, 33, 33), (50, 30, 10))]
    [True, False]
    """
    excess = sum(chances, Decimal(-1))
    rounded = [chance for chance in chances if chance or excess < 0]  # no zero was rounded up
    digits = (min(int(chance.normalize().as_tuple().exponent), -2) for chance in rounded)
    slack = sum((Decimal(10) ** digit / 2 for digit in digits), Decimal("1e-6"))
    return abs(excess) <= slack and abs(excess) < Decimal("0.1")


def read_pick(text: str, options: Options, matcher: Matcher, takes_last: bool) -> Answer:
    """Take the last match of a pattern with `$option`. It must name one option, and no more."""
    matches = matcher.picks(text)
    if not matches:
        return unusable(NO_MATCH)
    *earlier, option = [_in_prose(match[1], options) for match in matches]
    before, after = figures.line_before(text, matches[-1].start()), text[matches[-1].end() :]
    if option and (reason := prose.why_not_stated(before, "") or prose.why_not_stated("", after)):
        return unusable(reason)
    if option and not takes_last and set(earlier) - {None, option}:
        return unusable("ambiguous")
    return _picked(option, options, "matched")


def pick_in(prompt: str, options: Options, matcher: Matcher) -> str | None:
    """Return text of a prompt that would be read as a pick, if a model repeated it."""
    return next((each[0] for each in matcher.picks(prompt) if _in_prose(each[1], options)), None)


def read_lines(text: str, options: Options, decimal_mark: str, takes_last: bool) -> Answer:
    """Take the last run of lines such as `Red: 20%`. It must be the only one, unless `takes_last`.

    >>> read_lines("- 1: 40%\\n- 1-2: 60%", ("1-2", "1"), "", False).chances
    [0.6, 0.4]
    """
    lines = [" ".join(line.split()) for line in text.split("\n") if line.strip()]
    read = [(line, _on_line(line, options, decimal_mark)) for line in lines]
    answers: list[Answer] = []
    after: list[str] = []
    for _, group in itertools.groupby(read, lambda pair: bool(pair[1])):
        block = list(group)
        stated = [
            pair
            for _, pairs in block
            for pair in pairs
            if pair[0].casefold() != "total" or pair[0] in options
        ]
        if any(name in options for name, _ in stated):
            answers.append(_judged(stated, options, "matched"))
            after = []
        else:
            after += [line for line, _ in block]
    if not answers:
        return unusable(NO_MATCH)
    if any(_opens_with_option(line, options) for line in after):
        return unusable("invalid_number")
    if reason := prose.why_not_stated("", "\n".join(["", *after])):
        return unusable(reason)
    if answers[-1].chances and not takes_last and any(each != answers[-1] for each in answers):
        return unusable("ambiguous")
    return answers[-1]


def _on_line(line: str, options: Options, decimal_mark: str) -> _Stated:
    """Return the chances that a line gives: one, or several between commas."""
    if len(line) > _LONGEST_LINE:
        return []
    parts = [_chance_in(part, options, decimal_mark) for part in re.split(r"(?<=[\d%])[,;] ", line)]
    if all(part and part[0] in options for part in parts):
        return list(filter(None, parts))
    return list(filter(None, [_chance_in(line, options, decimal_mark)]))


def _chance_in(line: str, options: Options, decimal_mark: str) -> tuple[str, str] | None:
    gap = rf"[ {EMPHASIS}]*+"
    found = re.fullmatch(
        rf"(.+?)(?:{_SEPARATOR}){gap}({figures.number(decimal_mark)}) ?(%?){gap}[.,;|]?"
        r"(?: ?\([^\d()]*\)\.?)?",
        line,
    )
    if not found:
        return None
    name = _listed(found[1], options) or found[1].strip(f"{EMPHASIS}| ")
    return name, figures.plain(found[2], decimal_mark) + found[3]


def _listed(name: str, options: Options) -> str | None:
    """A bullet has a space after it, and so is no minus."""
    return _in_prose(name, options) or _in_prose(_BULLET.sub("", name), options)


def _opens_with_option(line: str, options: Options) -> bool:
    """Whether a line gives an option some figure, as `Red: 20 to 30%` does."""
    found = re.match(rf"(?i)(.{{1,200}}?):[ {EMPHASIS}]*{figures.LEAD_IN}", line)
    return bool(found and _listed(found[1], options))
