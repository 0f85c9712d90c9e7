"""The kinds of cell that several registries have, each with its check."""

import re
import unicodedata
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from udfs.levels import PERCENT, check_levels
from udfs.patterns import Pattern
from warehouse.study.sheets import column_name

_JOINERS = dict.fromkeys(range(0x200C, 0x2010))  # invisible, and ordinary in Persian and Hebrew
_TOTAL = re.compile(  # as people and spreadsheets label such a row
    r"(?:grand |sub-?)?(?:totals?|sum|average|mean)|total g[ée]n[ée]ral|totale|totaal|summe"
    r"|gesamt(?:ergebnis)?"
)
TRUTH_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}  # in lower case


def check_id(text: str) -> str:
    if not text.translate(_JOINERS).isprintable() or not 0 < len(text) <= 200:
        raise ValueError("should be one line of 1 to 200 characters")
    return text


def normal_forms(text: str) -> tuple[str, str]:
    """Return the text with each é as one character, and as two. They look alike."""
    return unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)


def fold(text: str) -> str:
    """Return what ids have in common that differ only in case or in their Unicode form."""
    return unicodedata.normalize("NFC", text.casefold())


def is_total(label: str) -> bool:
    return bool(_TOTAL.fullmatch(label.casefold().strip("/:* ")))


def _part_of_an_arm(text: str) -> str:
    if re.search("[,=]", text) or len(text) > 60:
        raise ValueError("should have at most 60 characters, and no comma or equals sign")
    return text


def _none(text: str | None) -> str | None:
    return None if text is None or text.casefold() == "none" else text


def split_list(text: str | None) -> list[str]:
    """Split a cell that lists names, as the staging models do."""
    return [item.strip() for item in re.split(r"[;,|\n]", text or "") if item.strip()]


def _percents(given: object) -> list[float]:
    items = given
    if isinstance(given, str):  # between semicolons, a comma is a decimal mark
        listed = re.sub(r"(?<=\d),(?=\d)", ".", given) if ";" in given else given
        items = re.findall(r"[^\s;,|\[\]%]+", listed)
    try:
        percents = sorted(float(str(item).strip("p%")) for item in items)  # type: ignore[attr-defined]
        levels = [round(percent * PERCENT) for percent in percents]
    except (OverflowError, TypeError, ValueError):
        raise ValueError("should be a list of percentages, such as [5, 50, 95]") from None
    if percents and percents[-1] < 1:
        raise ValueError("should be in percent: [5, 50, 95], and not [0.05, 0.5, 0.95]")
    check_levels(levels)
    return percents


def read_confidence(given: object) -> float:
    """Return an interval's confidence in percent. A spreadsheet may have saved 90% as 0.9.

    >>> [read_confidence(given) for given in (90, "99,5 %", "0.9")]
    [90.0, 99.5, 90.0]
    """
    found = re.fullmatch(r"([0-9]*[.,]?[0-9]+)\s*(%?)", str(given))
    percent = float(found[1].replace(",", ".")) if found else 0
    if found and percent < 1 and not found[2]:
        percent *= 100
    if not 1 < percent <= 99.999:
        raise ValueError("should be a percentage above 1 and below 100, such as 90")
    return round(percent, 3)


def _pattern(text: str) -> str:
    Pattern(text)
    return text


Id = Annotated[str, AfterValidator(check_id)]
Name = Annotated[Id, AfterValidator(_part_of_an_arm)]
TextOrNone = Annotated[str | None, AfterValidator(_none)]
Number = Annotated[float, Field(ge=-1e30, le=1e30)]
Ids = Annotated[
    tuple[str, ...], BeforeValidator(lambda ids: split_list(ids) if isinstance(ids, str) else ids)
]
AnyCase = BeforeValidator(lambda text: column_name(str(text)))
Mechanism = Annotated[Literal["json_schema", "function_call", "json_object", "text"], AnyCase]
AnswerKind = Annotated[Literal["quantiles", "point", "interval"], AnyCase]
Confidence = Annotated[float, BeforeValidator(read_confidence)]
Percents = Annotated[tuple[float, ...], BeforeValidator(_percents)]
ReplyPattern = Annotated[str, AfterValidator(_pattern)]
Reading = Annotated[Literal["published", "corrected"], AnyCase]
