"""Fill the facts into the study's own sentences, which findings.csv has."""

import re
from dataclasses import replace

from beliefs.report.catalog import READINGS, Catalog
from beliefs.report.tables import Cell
from beliefs.report.words import Row, sentences
from warehouse.exporting.units import MISSING, OWN, UNITS, Unit
from warehouse.terminal import warn

FACTS_PAGE = "findings/facts.html"
_FACT = re.compile(r"\{([^{}]+)\}")
_OWN_UNIT_FACTS = ("center", "lowest_center", "highest_center")
# The facts that only the paper's method gives, each with how far it holds. Of a test, that is its
# sign, since its p-value in the other analyses is not adjusted.
_WITH_THE_PAPERS = """
    from facts left join (
        select
            facts.fact_id, other_text_value, other_value, what_holds,
            count(curves.spec_id) as n_specifications,
            count_if(if(p_value is null, holds, sign(curves.value) = sign(facts.value)))
                as n_holding
        from paper_facts as facts left join specification_curves as curves using (fact_id)
        where fact_kind in (select fact_kind from seeds.paper_fact_kinds)
        group by all
    ) using (fact_id)
"""


def cited(catalog: Catalog, row: Row) -> dict[str, Row]:
    """Return the facts that a sentence cites, by id."""
    query = f"{_WITH_THE_PAPERS if catalog.paper else 'from facts'} where fact_id in ?::varchar[]"
    facts = {fact["fact_id"]: fact for fact in catalog.rows(query, row["fact_ids"])}
    return {key: facts[key] for key in row["fact_ids"] if key in facts}


def facts_anchor(row: Row) -> str:
    return f"finding-{row['finding_order']}" if row["fact_ids"] else ""


def is_in_own_unit(fact_id: str) -> bool:
    return fact_id.partition(":")[0] in _OWN_UNIT_FACTS


def value_of(catalog: Catalog, fact: Row) -> Cell:
    """Write a fact, with what the paper's other reading makes of it."""
    key, unit = fact["fact_id"], Unit("", write=f"{{:{fact['number_format']}}}".format)
    if is_in_own_unit(key):
        quantities = catalog.quantities.items()
        unit = next((each["measure"] for k, each in quantities if key.endswith(f":{k}")), unit)
    text = fact["text_value"] or unit.text(fact["value"])
    cell = Cell(text, unit=UNITS[OWN] if is_in_own_unit(key) else None)
    other = fact.get("other_text_value") or unit.text(fact.get("other_value"))
    if other in (text, MISSING):
        return cell
    [name] = (name for k, name in READINGS.items() if k != catalog.paper["reading"])
    return replace(cell, other=f"{name}: {other}")


def sentence(catalog: Catalog, row: Row) -> tuple[str, str, str] | None:
    facts = cited(catalog, row)
    if unknown := [key for key in row["fact_ids"] if key not in facts]:
        warn(
            f"findings.csv cites {unknown[0]!r}, which is no fact. That sentence is "
            "left out of the report."
        )
        return None

    def filled(match: re.Match[str]) -> str:
        cell = value_of(catalog, facts[match[1].strip()])
        return f"{cell.text} ({cell.other})" if cell.other else cell.text

    whose = "The study's own words."
    if catalog.study["is_paper"]:
        whose = "This report's words, not the paper's."
    note = sentences(whose, _origin(catalog, list(facts.values())))
    return _FACT.sub(filled, row["sentence"]), note, facts_anchor(row)


def _origin(catalog: Catalog, facts: list[Row]) -> str | None:
    """Say if a sentence rests on the paper's method. It is as firm as its least robust fact."""
    of_paper = [fact for fact in facts if fact.get("n_specifications") is not None]
    if not of_paper:
        return None
    numbers = READINGS[catalog.paper["reading"]]
    origin = f"Its figures follow the paper's method, with the numbers {numbers}."
    if not (checked := [fact for fact in of_paper if fact["n_specifications"]]):
        return origin
    least = min(checked, key=lambda fact: fact["n_holding"] / fact["n_specifications"])
    share = f"{least['n_holding']} of {least['n_specifications']}"
    return f"{origin} {least['what_holds']} stays the same in {share} analyses."
