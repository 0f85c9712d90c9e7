"""Whom a survey's answers are given as: a persona for a model to play, or a real person."""

from typing import Annotated

from pydantic import AfterValidator

from warehouse.study.registries.entries import Renamable, meaning
from warehouse.study.registries.fields import Id, is_total


def _no_total(persona_id: str) -> str:
    """Any row would pass for a persona, since only its id is required."""
    if is_total(persona_id):
        raise ValueError("should not label a total of other rows. Delete the row, or change its id")
    return persona_id


class Persona(Renamable):
    """Its traits are its labels: the cells under the user's own headings."""

    registry = "personas"
    key = ("persona_id",)
    synonyms = meaning(is_excluded="exclude")
    persona_id: Annotated[Id, AfterValidator(_no_total)]
