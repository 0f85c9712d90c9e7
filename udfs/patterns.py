"""Find the numbers in a reply of plain text, by a pattern such as `<answer>$point</answer>`.

A pattern is text with placeholders, and no regular expression. Case, white space and Markdown's
emphasis make no difference. As with JSON, nothing is guessed or repaired, and time is linear.
"""

import re
from decimal import Decimal
from functools import lru_cache

from udfs import figures, prose
from udfs.answers import LARGEST_NUMBER, PROBABILITY_KEY, Answer, unusable
from udfs.figures import DASHES, EMPHASIS
from udfs.levels import (
    FEWEST_LEVELS,
    INTERVAL_KEYS,
    PERCENT,
    POINT_KEY,
    Levels,
    answer_keys,
    level_key,
)

PERCENT_KEY, OPTION_KEY = "percent", "option"
NO_MATCH = "no_match"
_LONGEST = 2000  # characters of a pattern
_CHANCES = (PROBABILITY_KEY, PERCENT_KEY)
_LEVEL = r"p[0-9]{1,2}(?:\.[0-9]{1,4})?"
_PLACEHOLDER = re.compile(rf"(?ai)\$(?:\$|\{{([\w.]*)\}}|({_LEVEL}(?!\w)|\w*))")
_TOKEN = re.compile(r"[a-zA-Z]+|[0-9]+|\*+|\S")
_GAP = rf"[\s{EMPHASIS}]*+"
_WIDE_GAP = rf"[{EMPHASIS}]*+\s{_GAP}"
_PERCENT_SIGN = r"(?:%|per ?cent\b)"
_OPENERS, _CLOSERS = tuple('<[({"'), tuple('>])}"')


class Pattern:
    """A checked pattern: its placeholders' `names`, and the `texts` around and between them.

    >>> pattern = Pattern("[$lower, $upper]")
    >>> pattern.names, pattern.texts, pattern.example
    (['lower', 'upper'], ['[', ', ', ']'], '[LOWER, UPPER]')
    """

    def __init__(self, typed: str) -> None:
        if len(typed) > _LONGEST:
            raise ValueError(f"is longer than {_LONGEST:,} characters. Keep only the answer's line")
        self.names: list[str] = []
        self.texts, position = [""], 0
        for found in _PLACEHOLDER.finditer(typed):
            self.texts[-1] += typed[position : found.start()]
            position = found.end()
            if found[0] == "$$":
                self.texts[-1] += "$"
            else:
                self.names.append(_name(found[1] or found[2] or ""))
                self.texts.append("")
        self.texts[-1] += typed[position:]
        self._check()

    def _check(self) -> None:
        names = self.names
        if not names:
            raise ValueError(
                "has no placeholder. It is no regular expression: write the reply's own text, with "
                "a placeholder for the number, as in Answer: $point"
            )
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"has ${repeated[0]} twice. Keep one")
        if not all(text.strip(EMPHASIS) for text in self.texts[1:-1]):
            raise ValueError("has two placeholders that touch. Put a space or a sign between them")
        others = set(names) - {POINT_KEY}
        are_levels = all(re.fullmatch(_LEVEL, name) for name in others)
        is_one = len(names) == 1 and names[0] in (POINT_KEY, OPTION_KEY, *_CHANCES)
        if not (
            is_one or others == {*INTERVAL_KEYS} or (are_levels and len(others) >= FEWEST_LEVELS)
        ):
            raise ValueError(
                f"has ${', $'.join(names)}, which is no whole answer. Use $point, or $lower and "
                f"$upper, or {FEWEST_LEVELS} or more quantiles, or $probability, $percent or "
                "$option alone"
            )

    @property
    def is_for_events(self) -> bool:
        return self.names[0] in _CHANCES

    @property
    def is_for_picks(self) -> bool:
        return self.names == [OPTION_KEY]

    def fits(self, levels: Levels, has_options: bool = False) -> bool:
        """Whether it reads an answer at these levels. Any may have a `$point` beside them."""
        if self.is_for_picks or has_options:
            return self.is_for_picks and has_options and len(levels) == 1
        if self.is_for_events or not levels:
            return self.is_for_events and not levels
        keys = {*answer_keys(levels)}
        return keys in ({*self.names}, {*self.names} - {POINT_KEY})

    @property
    def has_label(self) -> bool:
        """Whether words open it, and so mark an answer even where no number follows."""
        return any(map(str.isalpha, self.texts[0]))

    @property
    def stand_ins(self) -> list[str]:
        if len(self.names) == 1 and not self.is_for_picks:
            return ["NUMBER"]
        return [name.upper() for name in self.names]

    @property
    def example(self) -> str:
        """The pattern as a model is shown it, with a word in capitals for each number."""
        pairs = zip(self.texts, [*self.stand_ins, ""], strict=True)
        return "".join(text + word for text, word in pairs).strip()


def _name(typed: str) -> str:
    name = typed.lower()
    if re.fullmatch(_LEVEL, name):
        return level_key(round(float(name[1:]) * PERCENT))
    if name not in (POINT_KEY, *INTERVAL_KEYS, *_CHANCES, OPTION_KEY):
        raise ValueError(
            f"has the unknown placeholder ${typed[:20]}. Use $point, $lower, $upper, a quantile "
            "such as $p05, $probability, $percent or $option. Write a dollar sign as $$, and "
            "${point} where a letter follows"
        )
    return name


class Matcher:
    """A pattern as regular expressions, for one way of writing numbers."""

    def __init__(self, pattern: Pattern, decimal_mark: str) -> None:
        self._pattern, self._decimal_mark = pattern, decimal_mark
        # Asterisks are emphasis, unless the pattern has nothing else to mark its number.
        is_starred = not "".join(pattern.texts).replace("*", "").strip()
        self._gap = r"[^\S\n]*+" if is_starred else _GAP
        self._ignored = "" if is_starred else EMPHASIS
        self._tokens = [self._split(text) for text in pattern.texts]
        opening, *following = map(self._literal, self._tokens)
        numbers = [f"({figures.number(decimal_mark)})" for _ in pattern.names]
        if pattern.is_for_events and "%" not in self._tokens[-1]:
            numbers[0] += rf"(?>(?:[^\S\n]?{_PERCENT_SIGN})?)"

        lead = opening and opening + self._gap
        whole, garbled = lead, lead
        for place, (number, literal) in enumerate(zip(numbers, following, strict=True), start=1):
            is_last = place == len(numbers)
            after = literal and self._gap + literal
            if not is_last:
                after = after + self._gap if literal else _WIDE_GAP
            whole += number + after
            garbled += rf"(?>{figures.LEAD_IN}[^\n]{{0,20}}?{after})"
        self._whole = re.compile(whole, re.IGNORECASE)
        self._garbled = re.compile(garbled, re.IGNORECASE)  # the same text around any figures
        self._attempt = re.compile(opening, re.IGNORECASE) if pattern.has_label else self._garbled

    def _split(self, text: str) -> list[str]:
        return [token for token in _TOKEN.findall(text) if token[0] not in self._ignored]

    def _literal(self, tokens: list[str]) -> str:
        return self._gap.join(map(_as_expression, tokens))

    def picks(self, text: str) -> list[re.Match[str]]:
        """Find what stands in the place of `$option`: up to the closing text, or the line's end."""
        opening, closing = map(self._literal, self._tokens)
        start = rf"{opening}\s*+" if opening else r"^(?=[^\S\n]*+\S)"
        end = rf"\s{{0,9}}{closing}(?![^\W_])" if closing else "$"
        # Text that is too long or is never closed names no option, but is still the last word.
        return list(re.finditer(rf"(?im){start}(?=([^\n]{{0,300}}?(?={end})|))(?:\1{end})?", text))

    def example_in(self, prompt: str) -> str | None:
        """Return text of a prompt that would be read as an answer, if a model repeated it."""
        found = (match[0] for match in self._whole.finditer(prompt) if self._values(match))
        return next(found, None)

    def read(self, text: str, levels: Levels, takes_last: bool) -> Answer:
        """Take the last match. It must be the only answer, unless `takes_last` is set."""
        matches = list(self._whole.finditer(text))
        if not matches:
            return unusable("invalid_number" if self._attempt.search(text) else NO_MATCH)
        last = matches.pop()
        values = self._values(last)
        if not values or self._attempt.search(text, last.end()):
            return unusable("invalid_number")
        # Its own line says whose figure it is. What follows may take it back.
        before, after = figures.line_before(text, last.start()), text[last.end() :]
        if reason := prose.why_not_stated(before, "") or prose.why_not_stated("", after):
            return unusable(reason)
        if not takes_last:
            has_rival = any(self._values(match) != values for match in matches)
            if has_rival or self._garbled.search(self._whole.sub("\n", text)):
                return unusable("ambiguous")
        if levels:
            quantiles = [values[key] for key in answer_keys(levels)]
            stated_point = values.get(POINT_KEY) if len(levels) > 1 else None
            return Answer("matched", quantiles=quantiles, stated_point=stated_point)
        if not 0 <= (chance := values[self._pattern.names[0]]) <= 1:
            return unusable("not_a_probability")
        return Answer("matched", probability=abs(chance))

    def _values(self, match: re.Match[str]) -> dict[str, float] | None:
        """Return the numbers of a match by name, or None if one may be part of something else."""
        if not self._stands_whole(match):
            return None
        written = [figures.plain(number, self._decimal_mark) for number in match.groups()]
        numbers = [float(number) for number in written]
        if max(map(abs, numbers)) > LARGEST_NUMBER:
            return None
        if self._pattern.is_for_events:
            has_sign = re.search(_PERCENT_SIGN, match.string[match.end(1) : match.end()], re.I)
            is_percent = self._pattern.names == [PERCENT_KEY]
            if is_percent and not has_sign and 0 < numbers[0] < 1:
                return None  # 0.7 may be meant as 70%
            if is_percent or has_sign:
                numbers = [float(Decimal(repr(numbers[0])) / 100)]
        return dict(zip(self._pattern.names, numbers, strict=True))

    def _stands_whole(self, match: re.Match[str]) -> bool:
        """Look outside the match, on each side where the pattern's own text does not close it."""
        text, (start, end) = match.string, match.span()
        opening, closing = "".join(self._tokens[0]), "".join(self._tokens[-1])
        is_opened = self._pattern.has_label or opening.startswith(_OPENERS)
        if not is_opened and figures.began_earlier(text, start):
            return False
        if not closing and figures.numbers_a_list(text, *match.span(len(self._pattern.names))):
            return False
        if figures.is_scaled(text, end):
            return False
        return closing.endswith(_CLOSERS) or not figures.goes_on(text, end)


def _as_expression(token: str) -> str:
    """Match a word or digits only whole, and any dash for a dash."""
    if token.isascii() and token.isalpha():
        return rf"(?<![a-z]){token}(?![a-z])"
    if token.isdigit():
        return rf"(?<!\d){token}(?!\d)"
    if token[0] == "*":
        return r"(?<!\*)\*++"
    if token in DASHES:
        return f"[{DASHES}]"
    return _PERCENT_SIGN if token == "%" else re.escape(token)


@lru_cache(maxsize=256)
def matcher_of(pattern: str, decimal_mark: str) -> Matcher:
    return Matcher(Pattern(pattern), decimal_mark)
