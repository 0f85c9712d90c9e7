"""The kinds of cell that several registries have, each with its check."""

import re
import unicodedata
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
)

from warehouse.study.sheets import column_name

_JOINERS = dict.fromkeys(range(0x200C, 0x2010))  # invisible, and ordinary in Persian and Hebrew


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


def _part_of_an_arm(text: str) -> str:
    if re.search("[,=]", text) or len(text) > 60:
        raise ValueError("should have at most 60 characters, and no comma or equals sign")
    return text


def _none(text: str | None) -> str | None:
    return None if text is None or text.casefold() == "none" else text


def split_list(text: str | None) -> list[str]:
    """Split a cell that lists names, as the staging models do."""
    return [item.strip() for item in re.split(r"[;,|\n]", text or "") if item.strip()]


Id = Annotated[str, AfterValidator(check_id)]
Name = Annotated[Id, AfterValidator(_part_of_an_arm)]
TextOrNone = Annotated[str | None, AfterValidator(_none)]
Number = Annotated[float, Field(ge=-1e30, le=1e30)]
Ids = Annotated[
    tuple[str, ...], BeforeValidator(lambda ids: split_list(ids) if isinstance(ids, str) else ids)
]
AnyCase = BeforeValidator(lambda text: column_name(str(text)))
Mechanism = Annotated[Literal["json_schema", "function_call", "json_object"], AnyCase]
Reading = Annotated[Literal["published", "corrected"], AnyCase]
