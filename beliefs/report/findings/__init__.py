"""Word the rows of key_findings, and link each to the place that shows its numbers.

What is found, what is clear and what comes first are all settled in SQL. Each function here returns
a finding's sentence, its note, and the anchor of its numbers.
"""

from dataclasses import dataclass

from beliefs.report.catalog import Catalog
from beliefs.report.findings import beliefs, effects, own, skill, survey
from beliefs.report.tables import Cell
from beliefs.report.words import Row
from warehouse.exporting.units import OWN, UNITS, Unit

_WORDS = {
    "own": own.sentence,
    "literature": beliefs.literature,
    "disagreement": beliefs.disagreement,
    "rereading": beliefs.rereading,
    "pool": beliefs.pool,
    "effect": effects.effect,
    "question_effect": effects.effect,
    "no_effect": effects.no_effect,
    "models_differ": effects.models_differ,
    "interaction": effects.interaction,
    "best": skill.best,
    "elsewhere": skill.elsewhere,
    "groups": skill.groups,
    "crowd": skill.crowd,
    "overconfidence": skill.overconfidence,
    "gap_in_level": survey.level,
    "gap_in_variety": survey.variety,
    "gap_in_traits": survey.traits,
}


@dataclass(frozen=True)
class Finding:
    sentence: str
    note: str  # its interval, its scope and how far it holds
    evidence: list[Cell]  # the first leads to its numbers, which are marked there
    row: Row
    unit: Unit | None  # the own unit, if any of its numbers is in a quantity's


def findings(catalog: Catalog) -> list[Finding]:
    found = []
    for row in catalog.rows("from key_findings order by finding_order"):
        if words := _WORDS[row["finding_kind"]](catalog, row):
            sentence, note, place = words
            units = {row["unit"], *(each["unit"] for each in row["details"])}
            is_own = OWN in units or any(map(own.is_in_own_unit, row["fact_ids"]))
            links = _evidence(catalog, row, place)
            found.append(Finding(sentence, note, links, row, UNITS[OWN] if is_own else None))
    return found


def _evidence(catalog: Catalog, row: Row, place: str) -> list[Cell]:
    page = row["page"]
    others = catalog.evidence([name for name in row["evidence"] if name != page], "findings.csv")
    if page != "facts":
        return [Cell(catalog.sections[page], href=f"{page}.html#{place}"), *others]
    return [Cell("Its figures", href=f"{own.FACTS_PAGE}#{place}"), *others] if place else others
