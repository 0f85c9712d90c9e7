"""The figures behind the study's own sentences."""

from collections.abc import Iterator

from beliefs.report.catalog import Catalog
from beliefs.report.findings import Finding, own
from beliefs.report.pages.page import Page
from beliefs.report.tables import Column


def cited_facts(catalog: Catalog, findings: list[Finding]) -> Iterator[Page]:
    headings: dict[str, Column] = {
        "Figure": "fact_name",
        "Value": lambda fact: own.value_of(catalog, fact),
    }
    sections = [
        (found, own.facts_anchor(found.row), catalog.mart().table(list(facts.values()), headings))
        for found in findings
        if found.row["fact_ids"] and (facts := own.cited(catalog, found.row))
    ]
    if sections:
        title = "The figures behind the findings"
        yield Page(own.FACTS_PAGE, "facts", title, {"sections": sections})
