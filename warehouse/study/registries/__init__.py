"""The rows of a study's registries and its settings, validated once, on entry."""

from warehouse.study.registries.entries import Entry, Labelled, Renamable
from warehouse.study.registries.fields import Id, Reading, check_id, split_list
from warehouse.study.registries.personas import Persona
from warehouse.study.registries.questions import (
    CHOICE,
    EVENT,
    NUMBER,
    ORDERED,
    WITH_OPTIONS,
    Context,
    Quantity,
    QuantitySet,
    check_options,
)
from warehouse.study.registries.respondents import LeaderboardScore, Model, Predictor
from warehouse.study.registries.settings import Settings
from warehouse.study.registries.statements import AcceptedIssue, Claim, OwnFinding
from warehouse.study.registries.variations import Arm, FactorLevel, Round, Variation

__all__ = [
    "CHOICE",
    "EVENT",
    "NUMBER",
    "ORDERED",
    "REGISTRIES",
    "RENAMABLE",
    "SEEDED",
    "WITH_OPTIONS",
    "AcceptedIssue",
    "Arm",
    "Claim",
    "Context",
    "Entry",
    "FactorLevel",
    "Id",
    "Labelled",
    "LeaderboardScore",
    "Model",
    "OwnFinding",
    "Persona",
    "Predictor",
    "Quantity",
    "QuantitySet",
    "Reading",
    "Renamable",
    "Round",
    "Settings",
    "Variation",
    "check_id",
    "check_options",
    "split_list",
]

REGISTRIES: tuple[type[Entry], ...] = (
    Model,
    Quantity,
    Arm,
    QuantitySet,
    LeaderboardScore,
    Predictor,
    Claim,
    OwnFinding,
    AcceptedIssue,
    FactorLevel,
    Round,
    Context,
    Persona,
)
RENAMABLE: tuple[type[Renamable], ...] = (Arm, Model, Quantity)  # in the order of a cell's key
SEEDED: tuple[type[Entry], ...] = (Settings, *REGISTRIES)
