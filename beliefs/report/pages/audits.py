"""The pages that say how far to trust the results: robustness, claims, re-reading and cautions."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace

from beliefs.report.catalog import Catalog
from beliefs.report.pages.page import Page
from beliefs.report.tables import Cell, Column, Table
from beliefs.report.words import Row, anchor, sentences
from warehouse.exporting.exporter import file_name
from warehouse.exporting.units import MISSING, OWN, UNITS
from warehouse.issue_kinds import ISSUE_KINDS

_MOST_CAUTIONS = 1000
_MISLABELLING = ("quantity_changed", "persona_changed", "arm_changed", "mixed_protocols")
_CHOICES = {
    "numbers": {"recorded": "As recorded", "reread": "Re-read"},
    "tail_rule": {"support": "Tails to bounds", "quarter_gap": "Short tails", "normal": "Normals"},
    "center_rule": {"mean": "Mean", "median": "Median", "mixture_median": "Pool's median"},
}
# What a result's value is, by a pattern for its fact's id.
_MEASURES = {
    r"\w+est_model": "Mean rank of the model that comes first there",
    r"\w+_disputed": "Spread of centers over interval width, for the quantity named there",
    "score_rho": "Rank correlation",
    "country_difference:top_rate": "Difference (percentage points)",
    "country_difference:width_rank": "Difference (ranks)",
    "country_difference": "Difference (elasticity)",
    "": "Value, as a fraction",
}


def robustness(catalog: Catalog) -> Iterator[Page]:
    findings = catalog.paper_rows("from robustness order by holding_share, fact_order")
    if not findings:
        return
    curves = catalog.grouped("from specification_curves", "fact_id")
    found = {_choices(row) for rows in curves.values() for row in rows}
    analyses = [a for a in itertools.product(*map(dict.values, _CHOICES.values())) if a in found]
    has_one_reading = len({analysis[0] for analysis in analyses}) == 1
    details = []
    for finding in findings:
        by_choices = {_choices(row): row for row in curves[finding["fact_id"]]}
        finding["results"] = [by_choices.get(analysis) for analysis in analyses]
        finding["path"] = f"robustness/{file_name(finding['fact_id'])}.html"
        measure = next(
            name for start, name in _MEASURES.items() if re.match(start, finding["fact_id"])
        )
        columns: dict[str, Column] = {
            "Result": "verdict",
            "The same?": lambda row: "yes" if row["holds"] else "no",
            "Numbers": lambda row: None if has_one_reading else _choices(row)[0],
            "Tails": lambda row: _choices(row)[1],
            "Center": lambda row: _choices(row)[2],
            measure: "value",
            "Unadjusted p-value": "p_value",
        }
        mart = catalog.mart("specification_curves", value="score")
        table = mart.table([row for row in finding["results"] if row], columns)
        values: Row = {"finding": finding, "table": table}
        details.append(Page(finding["path"], "finding", finding["fact_name"], values))
    headings = [
        [(key[-1], len(list(group))) for key, group in itertools.groupby(a[:n] for a in analyses)]
        for n in range(1 + has_one_reading, 4)
    ]
    values = {"findings": findings, "headings": headings}
    yield Page("robustness.html", "robustness", "Robustness", values)
    yield from details


def _choices(row: Row) -> tuple[str, ...]:
    return tuple(labels[row[name]] for name, labels in _CHOICES.items())


def claims(catalog: Catalog) -> Iterator[Page]:
    rows = catalog.rows("from claim_checks order by claim_order")
    failing = [row for row in rows if row["claim_verdict"] != "holds"]
    groups = {
        "Differences that change a conclusion": [row for row in failing if row["is_decisive"]],
        "Smaller differences" if any(row["is_decisive"] for row in failing) else "Differences": [
            row for row in failing if not row["is_decisive"]
        ],
        "Statements that hold": [row for row in rows if row["claim_verdict"] == "holds"],
    }
    if rows:
        yield Page("claims.html", "claims", "Claims", {"groups": groups})


def rereading(catalog: Catalog) -> Iterator[Page]:
    if not catalog.changes:
        return
    mart = catalog.mart("reading_changes")

    def reread(row: Row, now: Column, before: Column) -> Cell | None:
        cell, other = mart.cell(row, now), mart.cell(row, before)
        if cell and other and cell.text != other.text:
            return replace(cell, other=f"as recorded: {other.text}")
        return cell or (other and Cell(MISSING, other=f"as recorded: {other.text}"))

    ends = ("corrected_p05", "corrected_p95"), ("published_p05", "published_p95")
    headings: dict[str, Column] = {
        "Replies": lambda row: Cell(catalog.cell_name(row), href=catalog.runs_path(row)),
        "Center": lambda row: reread(row, "corrected_center", "published_center"),
        "90% interval": lambda row: reread(row, *ends),
        "Cause": "cause",
    }
    counts = catalog.rows(
        """select arm, count(*) as n_runs, count_if(is_misrecorded) as n_misrecorded from paper_runs
        group by arm having n_misrecorded > 0"""
    )
    of_arms: dict[str, Column] = {
        "Arm": lambda row: catalog.arms.name(row["arm"]),
        "Recorded with other numbers": "n_misrecorded",
        "Answers": "n_runs",
    }
    counts.sort(key=lambda row: catalog.arms.place(row["arm"]))
    values = {
        "arms": mart.table(counts, of_arms, lambda row: anchor("arm", row["arm"])),
        "table": mart.table(catalog.changed(catalog.changes.values()), headings),
    }
    yield Page("rereading.html", "rereading", "Re-reading", values)


def mislabelled(catalog: Catalog) -> dict[str, str]:
    """Return the kinds of caution that every page must warn of, with their titles."""
    found = catalog.grouped("select distinct issue from data_issues where not is_accepted", "issue")
    return {kind: ISSUE_KINDS[kind] for kind in _MISLABELLING if kind in found}


def cautions_table(catalog: Catalog, issues: list[Row]) -> Table:
    def place(issue: Row) -> Cell:
        """Lead to the run, the cell, the quantity or the model that a data issue is about."""
        model = catalog.models.get(issue["model_id"])
        quantity = catalog.quantities.get(issue["quantity_id"])
        if model and quantity:
            run = "" if issue["run_index"] is None else f", run {issue['run_index']}"
            href = catalog.runs_path(issue, issue["run_index"])
            return Cell(catalog.cell_name(issue) + run, href=href)
        if entry := quantity or model:
            return entry["link"]  # type: ignore[no-any-return]
        arm = issue["arm"] and catalog.arms.name(issue["arm"])
        return Cell(issue["quantity_id"] or issue["model_id"] or arm or "The study")

    def what(issue: Row) -> Cell:
        note = catalog.change_note(issue) if issue["run_index"] is None else None
        return Cell(sentences(issue["detail"], note), unit=UNITS[OWN])

    return catalog.mart().table(issues, {"Where": place, "What": what})


def cautions(catalog: Catalog) -> Iterator[Page]:
    kinds = catalog.grouped(
        "from data_issues order by arm != getvariable('lead_arm'), data_issues", "issue"
    )
    rows, details, lead_arm = [], [], catalog.study["lead_arm"]
    for kind in filter(kinds.__contains__, ISSUE_KINDS):
        issues, title, path = kinds[kind], ISSUE_KINDS[kind], f"cautions/{kind}.html"
        row = {"link": Cell(title, href=path), "n_issues": len(issues)}
        if catalog.arms.are_several and issues[0]["arm"]:
            row["n_lead"] = sum(issue["arm"] == lead_arm for issue in issues)
        rows.append(issues[0] | row)
        values = {"table": cautions_table(catalog, issues[:_MOST_CAUTIONS]), "n_rows": len(issues)}
        details.append(
            Page(path, "cautions", title, values | {"lead": issues[0]["accepted_reason"]})
        )
    headings: dict[str, Column] = {
        "Kind": "link",
        "Count": "n_issues",
        f"Of these, in {catalog.arms.name(lead_arm)}": "n_lead",
        "Why it is accepted": "accepted_reason",
    }
    if rows:
        lead = "What the checks found in the answers. Read these before you rely on a result."
        values = {"table": catalog.mart().table(rows, headings), "n_rows": len(rows), "lead": lead}
        yield Page("cautions.html", "cautions", "Cautions", values)
        yield from details
