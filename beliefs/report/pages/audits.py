"""The pages that say how far to trust the results: robustness, claims, re-reading and cautions."""

import itertools
from collections.abc import Iterator

from beliefs.report.catalog import READINGS, Catalog
from beliefs.report.columns import Names
from beliefs.report.page import Cell, Page, Row, anchor, count, number, sentences
from warehouse.exporting.exporter import file_name
from warehouse.exporting.units import OWN
from warehouse.issue_kinds import ISSUE_KINDS

_CAUTIONS_PER_PAGE = 1000
_CHOICES = {
    "numbers": {"recorded": "As recorded", "reread": "Re-read"},
    "tail_rule": {"support": "Tails to bounds", "quarter_gap": "Short tails", "normal": "Normals"},
    "center_rule": {"mean": "Mean", "median": "Median", "mixture_median": "Pool's median"},
}
_MEASURES = {
    "est_model": "Mean rank of the model that comes first there",
    "_disputed": "Spread of centers over interval width, for the quantity named there",
    "score_rho": "Rank correlation",
    "country_difference": "Difference",
}


def robustness(catalog: Catalog) -> Iterator[Page]:
    findings = catalog.paper_rows(
        "from robustness join (select fact_id, fact_kind from paper_facts) using (fact_id) "
        "order by holding_share, fact_order"
    )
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
        kinds = (name for end, name in _MEASURES.items() if finding["fact_kind"].endswith(end))
        measure = next(kinds, "Value, as a fraction")
        rows = [
            {"Result": row["verdict"], "The same?": "yes" if row["holds"] else "no"}
            | {"Numbers": None if has_one_reading else numbers, "Tails": tails, "Center": center}
            | {measure: number(row["value"])}
            | catalog.columns("specification_curves").cells(row, {"Unadjusted p-value": "p_value"})
            for (numbers, tails, center), row in zip(analyses, finding["results"], strict=True)
            if row
        ]
        values: Row = {"finding": finding, "rows": rows}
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
    columns = catalog.columns("reading_changes")
    titles: dict[str, Names] = {f"Center {name}": f"{key}_center" for key, name in READINGS.items()}
    titles |= {
        f"90% interval {name}": (f"{key}_p05", f"{key}_p95") for key, name in READINGS.items()
    }
    rows = [
        {"Replies": Cell(catalog.cell_name(change), href=catalog.runs_path(change))}
        | columns.cells(change, titles)
        | {"Cause": change["cause"]}
        for change in catalog.changed(catalog.changes.values())
    ]
    counts = catalog.rows(
        """select arm, count(*) as n_runs, count_if(is_misrecorded) as n_misrecorded from paper_runs
        group by arm having n_misrecorded > 0 order by arm != getvariable('lead_arm'), arm"""
    )
    arms = [
        {"Arm": row["arm"], "_id": anchor("arm", row["arm"])}
        | columns.cells(row, {"Recorded with other numbers": "n_misrecorded", "Answers": "n_runs"})
        for row in counts
    ]
    yield Page("rereading.html", "rereading", "Re-reading", {"rows": rows, "arms": arms})


def caution_row(catalog: Catalog, issue: Row) -> Row:
    """Lead to the run, the cell, the quantity or the model that a data issue is about."""
    model, quantity = (
        catalog.models.get(issue["model_id"]),
        catalog.quantities.get(issue["quantity_id"]),
    )
    place, note = Cell(issue["quantity_id"] or issue["model_id"] or issue["arm"] or "Import"), None
    if model and quantity:
        run = "" if issue["run_index"] is None else f", run {issue['run_index']}"
        href = catalog.runs_path(issue, issue["run_index"])
        place = Cell(catalog.cell_name(issue) + run, href=href)
        note = None if run else catalog.change_note(issue)
    elif entry := quantity or model:
        place = entry["link"]
    return {"Where": place, "What": Cell(sentences(issue["detail"], note), unit=OWN)}


def cautions(catalog: Catalog) -> Iterator[Page]:
    kinds = catalog.grouped(
        "from data_issues order by arm != getvariable('lead_arm'), data_issues", "issue"
    )
    rows, details = [], []
    for kind in filter(kinds.__contains__, ISSUE_KINDS):
        issues, title = kinds[kind], ISSUE_KINDS[kind]
        starts = range(0, len(issues), _CAUTIONS_PER_PAGE)
        paths = [f"cautions/{kind}{f'.{n + 1}' if n else ''}.html" for n in range(len(starts))]
        n_lead = sum(issue["arm"] == catalog.study["lead_arm"] for issue in issues)
        heading = f"Of these, in {catalog.arms.name(catalog.study['lead_arm'])}"
        reason = issues[0]["accepted_reason"]
        rows.append(
            {"Kind": Cell(title, href=paths[0]), "Count": number(len(issues), count)}
            | {
                heading: number(n_lead, count)
                if len(catalog.arms) > 1 and issues[0]["arm"]
                else None
            }
            | {"Why it is accepted": reason}
        )
        for path, start in zip(paths, starts, strict=True):
            part = [caution_row(catalog, i) for i in issues[start : start + _CAUTIONS_PER_PAGE]]
            values = {"rows": part, "paths": paths, "lead": reason}
            details.append(Page(path, "cautions", title, values))
    if rows:
        lead = "What the checks found in the answers. Read these before you rely on a result."
        yield Page(
            "cautions.html", "cautions", "Cautions", {"rows": rows, "paths": [], "lead": lead}
        )
        yield from details
