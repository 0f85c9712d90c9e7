"""Whom a survey's answers are given as: a persona for a model to play, or a real person."""

from warehouse.study.registries.entries import Renamable, meaning
from warehouse.study.registries.fields import Id


class Persona(Renamable):
    """Its traits are its labels: the cells under the user's own headings."""

    registry = "personas"
    key = ("persona_id",)
    synonyms = meaning(is_excluded="exclude")
    persona_id: Id
