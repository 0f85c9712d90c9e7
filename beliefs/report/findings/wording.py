"""Word the rows of key_findings, and link each to the place that shows its numbers.

What is found, what is clear and what comes first are all settled in SQL.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from beliefs.report.catalog import READINGS, Catalog
from beliefs.report.columns import Columns
from beliefs.report.findings import effects, skill
from beliefs.report.page import Cell, Page, Row, anchor, count, counted, sentences, written
from warehouse.exporting.units import OWN
from warehouse.terminal import warn

_FACT = re.compile(r"\{([^{}]+)\}")
_FACTS_PAGE = "findings/facts.html"
_OWN_UNIT_FACTS = ("center", "lowest_center", "highest_center")
Words = tuple[str, str, str]  # the sentence, its note, and the anchor of its numbers


@dataclass(frozen=True)
class Finding:
    sentence: str
    note: str  # its interval, its scope and how far it holds
    evidence: list[Cell]
    row: Row
    unit: str | None  # OWN if any of its numbers is in a quantity's own unit


def findings(catalog: Catalog) -> list[Finding]:
    facts, found = _Facts(catalog), []
    for row in catalog.rows("from key_findings order by finding_order"):
        if row["page"] == "facts":
            words = facts.own(row) if row["finding_kind"] == "own" else facts.literature(row)
        else:
            words = _WORDS[row["finding_kind"]](catalog, catalog.columns("key_findings"), row)
        if words:
            sentence, note, place = words
            units = {row["unit"], *(each["unit"] for each in row["details"])}
            is_own = OWN in units or any(map(_is_in_own_unit, row["fact_ids"]))
            links = _evidence(catalog, row, place)
            found.append(Finding(sentence, note, links, row, OWN if is_own else None))
    return found


def _evidence(catalog: Catalog, row: Row, place: str) -> list[Cell]:
    """The first link leads to the finding's numbers, which are marked there."""
    page, names = row["page"], [name for name in row["evidence"] if name != row["page"]]
    if row["finding_kind"] != "own":  # an export may be missing
        names = [name for name in names if name in catalog.tables or name in catalog.quantities]
    others = catalog.evidence(names, "findings.csv")
    if page != "facts":
        return [Cell(catalog.sections[page], href=f"{page}.html#{place}"), *others]
    return [Cell("Its figures", href=f"{_FACTS_PAGE}#{place}"), *others] if place else others


def _is_in_own_unit(fact_id: str) -> bool:
    return fact_id.partition(":")[0] in _OWN_UNIT_FACTS


def _facts_anchor(row: Row) -> str:
    return f"finding-{row['finding_order']}" if row["fact_ids"] else ""


# The facts that only the paper's method gives, each with how far it holds. Of a test, that is its
# sign, since its p-value in the other analyses is not adjusted.
_PAPER_FACTS = """
    select
        facts.fact_id, other_text_value, other_value, what_holds,
        count(curves.spec_id) as n_specifications,
        count_if(if(p_value is null, holds, sign(curves.value) = sign(facts.value))) as n_holding
    from paper_facts as facts left join specification_curves as curves using (fact_id)
    where fact_kind in (select fact_kind from seeds.paper_fact_kinds)
    group by all
"""


class _Facts:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.by_id = {row["fact_id"]: row for row in catalog.rows("from facts")}
        self.of_paper = {row["fact_id"]: row for row in catalog.paper_rows(_PAPER_FACTS)}

    def cell(self, key: str) -> Cell:
        fact, quantities = self.by_id[key], self.catalog.quantities
        write = f"{{:{fact['number_format']}}}".format
        if _is_in_own_unit(key):
            write = next(
                (q["write"] for k, q in quantities.items() if key.endswith(f":{k}")), write
            )
        text = fact["text_value"] or written(fact["value"], write)
        cell = Cell(text, unit=OWN if _is_in_own_unit(key) else None)
        if own := self.of_paper.get(key):
            other = own["other_text_value"] or written(own["other_value"], write)
            [name] = (name for k, name in READINGS.items() if k != self.catalog.paper["reading"])
            return replace(cell, other=None if other in (text, "—") else f"{name}: {other}")
        return cell

    def own(self, row: Row) -> Words | None:
        if unknown := [name for name in row["fact_ids"] if name not in self.by_id]:
            warn(
                f"findings.csv cites {unknown[0]!r}, which is not in exports/facts.csv. That "
                "sentence is left out of the report."
            )
            return None
        sentence = _FACT.sub(lambda match: self._text(match[1].strip()), row["sentence"])
        return sentence, sentences("The study's own words.", self._origin(row)), _facts_anchor(row)

    def _origin(self, row: Row) -> str | None:
        """Say if a sentence rests on the paper's method. It is as firm as its least robust fact."""
        cited = [self.of_paper[key] for key in sorted(row["fact_ids"]) if key in self.of_paper]
        if not cited:
            return None
        numbers = READINGS[self.catalog.paper["reading"]]
        origin = f"Its figures follow the paper's method, with the numbers {numbers}."
        if not (checked := [fact for fact in cited if fact["n_specifications"]]):
            return origin
        least = min(checked, key=lambda fact: fact["n_holding"] / fact["n_specifications"])
        share = f"{least['n_holding']} of {least['n_specifications']}"
        return f"{origin} {least['what_holds']} stays the same in {share} analyses."

    def literature(self, row: Row) -> Words:
        catalog, quantities = self.catalog, counted(row["n_questions"], "quantity", "quantities")
        return (
            f"Of the {catalog.noun}s' centers, {self._text(*row['fact_ids'])} lie inside the range "
            f"that the literature gives, on the {quantities} with such a range.",
            f"Over {catalog.some(row['n_models'])}{catalog.arms.scope(row['arm'])}.",
            _facts_anchor(row),
        )

    def _text(self, key: str) -> str:
        cell = self.cell(key)
        return f"{cell.text} ({cell.other})" if cell.other else cell.text


def cited_facts(catalog: Catalog) -> Iterator[Page]:
    facts = _Facts(catalog)
    tables = {
        _facts_anchor(row): [
            {"Figure": facts.by_id[key]["fact_name"], "Value": facts.cell(key)}
            for key in dict.fromkeys(row["fact_ids"])
        ]
        for row in catalog.rows("from key_findings where page = 'facts' order by finding_order")
        if row["fact_ids"] and facts.by_id.keys() >= set(row["fact_ids"])
    }
    if tables:
        yield Page(_FACTS_PAGE, "facts", "The figures behind the findings", {"tables": tables})


def _disagreement(catalog: Catalog, columns: Columns, row: Row) -> Words:
    low, high = (f"{columns.text(row | d, 'estimate')} ({d['name']})" for d in row["details"])
    which = "headline quantities" if row["set_id"] else "quantities"
    return (
        f"Of the {count(row['n_questions'])} {which}, the {catalog.noun}s disagree most on "
        f"{catalog.quantities[row['quantity_id']]['name']}, next to their own uncertainty: their "
        f"centers run from {low} to {high}.",
        f"That gap is {columns.text(row, 'estimate')} widths, over "
        f"{catalog.some(row['n_models'])}{catalog.arms.scope(row['arm'])}.",
        anchor("quantity", row["quantity_id"]),
    )


def _rereading(catalog: Catalog, columns: Columns, row: Row) -> Words:
    sentence = (
        f"{columns.text(row, 'estimate')} of {count(row['n_runs'])} answers "
        f"{'was' if row['estimate'] == 1 else 'were'} recorded with other numbers than the reply "
        "gives."
    )
    if row["details"]:
        before, after = (columns.text(row | each, "estimate") for each in row["details"])
        moved = f"{catalog.cell_name(row)} furthest: from {before} to {after}"
        sentence += f" Reading them again moves {moved}."
    return sentence, f"An exact count{catalog.arms.scope(row['arm'])}.", anchor("arm", row["arm"])


def _pool(catalog: Catalog, columns: Columns, row: Row) -> Words:
    quantity = catalog.quantities[row["quantity_id"]]
    middle, low, high = (columns.text(row, f"estimate{end}") for end in ("", "_low", "_high"))
    panel = "panel's members" if catalog.benchmarks else f"{catalog.noun}s"
    who = f"Together, the {panel}" if row["n_models"] > 1 else "The answers"
    unit = f" ({quantity['unit']})" if quantity["unit"] else ""
    if row["option"]:
        sentence = (
            f"{who} find “{row['option']}” the likeliest for {quantity['name']}, at {middle}."
        )
    elif row["kind"] == "event":
        sentence = f"{who} put the chance of “{quantity['name']}” at {middle}."
    elif row["estimate_low"] is None:
        sentence = (
            f"The middle answer for {quantity['name']} is {middle}{unit}. The answers are points, "
            "and state no uncertainty."
        )
    else:
        sentence = (
            f"{who} put {quantity['name']} at {middle}{unit}, with a 90% chance that it lies "
            f"between {low} and {high}."
        )
    scope = f"From {catalog.some(row['n_models'])}{catalog.arms.scope(row['arm'])}."
    note = sentences(scope, catalog.members(each["name"] for each in row["details"]), row["remark"])
    return sentence, note, anchor("quantity", row["quantity_id"])


_WORDS = {
    "disagreement": _disagreement,
    "rereading": _rereading,
    "pool": _pool,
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
}
