"""Tell which quantile levels a table's headings, or its cells, stand for."""

import re
from collections.abc import Iterable

from udfs.levels import PERCENT, WHOLE

_LEVEL = re.compile(
    r"(?P<prefix>p|q|x|quantile_?|percentile_?|)(?P<number>\d*[._,]?\d+(e[-_+]\d\d?)?)"
    r"(?P<sign>_?%|(st|nd|rd|th)?_?percentile|_?)"
)


def level_headings(columns: Iterable[str]) -> list[str]:
    """Pick the headings that name a level. A bare whole number does only if no other does.

    >>> level_headings(["age", "p2.5", "median", "97.5%", "q1", "2020"])
    ['p2.5', 'median', '97.5%']
    """
    matches = {name: _LEVEL.fullmatch(name) for name in columns}
    plain = [name for name in matches if re.fullmatch(r"\d\d?", name)]
    marked = [
        name
        for name, found in matches.items()
        if name == "median" or (found and not re.fullmatch(r"\d+|[qx]\d|x\d{3,}", name))
    ]
    chosen = marked if set(marked) - {"median"} else marked + plain
    has_50 = any(re.fullmatch(r"\D*(50|0?[._,]50*)\D*", name) for name in chosen)
    return [name for name in chosen if not (name == "median" and has_50)]


def read_levels(spellings: Iterable[str]) -> dict[str, int]:
    """Return each spelling's level. Numbers are fractions if all are below 1, and else percent.

    >>> read_levels(["0.05", "0,5", "95%"]), read_levels(["p0.5", "p50"])
    ({'0.05': 50000, '0,5': 500000, '95%': 950000}, {'p0.5': 5000, 'p50': 500000})
    >>> read_levels(["5e_02", "1st_percentile"])  # `5E-02` and `1st Percentile`, as columns
    {'5e_02': 50000, '1st_percentile': 10000}
    """
    found = {}
    for text in spellings:
        match = _LEVEL.fullmatch("50%" if text == "median" else text)
        if not match or re.fullmatch(r"0\d\d+", match["number"]):  # p025 may be 2.5% or 25%
            raise ValueError(f"{text[:40]!r} is no clear level. Write it as 0.025, 2.5% or p2.5")
        number = float(re.sub("[_,]", ".", match["number"].replace("e_", "e-")))
        found[text] = number, bool(match["sign"]) or match["prefix"].startswith("percentile")
    are_fractions = all(number <= 1 for number, is_percent in found.values() if not is_percent)
    levels = {
        text: round(number * (WHOLE if are_fractions and not is_percent else PERCENT))
        for text, (number, is_percent) in found.items()
    }
    for text, level in levels.items():
        if not 0 < level < WHOLE:
            raise ValueError(
                f"the level {text} is not between 0% and 100%. Rename it, or remove it: a lowest "
                "or highest value is no quantile"
            )
    return levels
