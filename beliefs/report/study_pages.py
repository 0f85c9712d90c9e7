"""The pages about the study as a whole. Each is left out where the study lacks its data."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from beliefs.report.catalog import Catalog, Page, Row, chart
from warehouse.export import read_index
from warehouse.issue_kinds import ISSUE_KINDS
from warehouse.texts import read_text

_MOST_HEAT_CELLS = 20_000
_CHOICES = {
    "numbers": {"recorded": "As recorded", "reread": "Re-read"},
    "tail_rule": {"support": "Tails to bounds", "quarter_gap": "Short tails", "normal": "Normals"},
    "center_rule": {
        "mean": "Mean point",
        "median": "Median point",
        "mixture_median": "Mixture median",
    },
}
_UNITS = {"score_rho": "Spearman's rho", "country_difference": "Difference"}


def overview(catalog: Catalog) -> Page:
    cells = catalog.rows(
        "from cells join cell_standings using (model_id, quantity_id) "
        "where arm = getvariable('lead_arm') order by model_id, quantity_id"
    )
    n_drawn = max(_MOST_HEAT_CELLS // len(catalog.quantities), 1)
    models = dict(list(catalog.models.items())[:n_drawn])
    rows = [
        {
            "label": quantity["label"],
            "column": model["label"],
            "name": f"{model['name']} on {quantity['name']}",
            "center": cell["center"],
            "offset": cell["offset_to_width"] or 0,
            "href": catalog.cell_path(cell),
        }
        for cell in cells
        if (model := models.get(cell["model_id"]))
        for quantity in [catalog.quantities[cell["quantity_id"]]]
    ]
    order, columns = (
        [e["label"] for e in group.values()] for group in (catalog.quantities, models)
    )
    heat = chart("heat", {"cells": rows}, order=order, columns=columns, labelLimit=330)
    values = {
        "counts": {row["fact_id"]: row["value"] for row in catalog.rows("from facts")},
        "findings": catalog.rows(
            "from facts left join robustness using (fact_id, fact_name, fact_order) "
            "where finding is not null and fact_kind != 'country_difference' "
            "or finding like '%<%' order by fact_order"
        ),
        "issues": catalog.rows(
            "select issue, count(*) as n, "
            "list(data_issues order by arm != getvariable('lead_arm'), data_issues)[:30] "
            "as examples from data_issues group by issue order by n desc, issue"
        ),
        "n_drawn": len(models),
        "meanings": ISSUE_KINDS,
    }
    charts = {"heat": heat} if rows else {}
    return Page(
        "index.html", "overview", catalog.study["title"], values, charts, {"heat": "overview"}
    )


def top_rates(catalog: Catalog) -> Iterator[Page]:
    rates = catalog.rows("from paper_top_rate order by top_rate_p50 desc, model_order")
    for rate in rates:
        rate["path"] = catalog.cell_path(rate)
    cells = [
        {
            "label": catalog.models[rate["model_id"]]["label"],
            "name": rate["model_name"],
            "href": rate["path"],
            "method": "pooled",
        }
        | {
            key: 100 * rate[f"top_rate_{column}"]
            for key, column in (("center", "p50"), ("p05", "p05"), ("p95", "p95"))
        }
        for rate in rates
    ]
    if rates:
        datasets = {"cells": cells, "runs": [], "marks": [], "band": []}
        strip = chart("strip", datasets, unit="Top marginal tax rate (%)")
        yield Page(
            "top-rates.html",
            "top_rates",
            "Top rates",
            {"rates": rates},
            {"strip": strip},
            {"strip": "top-rates"},
        )


def calibration(catalog: Catalog) -> Iterator[Page]:
    scores = catalog.rows(
        "from calibration left join (select model_id, global_weight from expert_weights "
        "where is_headline) using (model_id) order by relative_wis, model_id"
    )
    points = [
        {
            "label": model["label"],
            "name": model["name"],
            "href": model["path"],
            "kind": f"{level}% interval",
            "value": row[f"coverage_{level}"],
        }
        for row in scores
        for model in [catalog.models[row["model_id"]]]
        for level in (50, 90)
    ]
    pits = catalog.rows(
        "select pit from calibration_scores "
        "where is_pooled and arm = getvariable('lead_arm') order by all"
    )
    charts = {
        "coverage": chart(
            "coverage", {"points": points}, order=[point["label"] for point in points[::2]]
        ),
        "histogram": chart("histogram", {"points": pits}),
    }
    if scores:
        yield Page(
            "calibration.html",
            "calibration",
            "Calibration",
            {"scores": scores},
            charts,
            {name: f"calibration-{name}" for name in charts},
        )


def robustness(catalog: Catalog) -> Iterator[Page]:
    findings = catalog.rows(
        "from robustness join (select fact_id, fact_kind from facts) using (fact_id) "
        "order by holding_share, fact_order"
    )
    curves = catalog.grouped("from specification_curves order by value, spec_id", "fact_id")
    order = [label for labels in _CHOICES.values() for label in labels.values()]
    charts = {}
    for number, finding in enumerate(findings):
        points = [
            {
                "place": place,
                "name": row["verdict"],
                "value": round(row["value"], 9),
                "kind": "Holds" if row["holds"] else "Does not hold",
                "choices": [labels.get(row[name], row[name]) for name, labels in _CHOICES.items()],
            }
            for place, row in enumerate(curves[finding["fact_id"]])
        ]
        kind = finding["fact_kind"]
        unit = _UNITS.get(kind, "Its mean rank" if kind.endswith("est_model") else "Fraction")
        used = [label for point in points for label in point["choices"]]
        charts[f"curve-{number}"] = chart(
            "curve", {"points": points}, order=list(dict.fromkeys(order + used)), unit=unit
        )
    if findings:
        yield Page("robustness.html", "robustness", "Robustness", {"findings": findings}, charts)


def claims(catalog: Catalog) -> Iterator[Page]:
    groups = catalog.grouped(
        "from claim_checks order by claim_verdict, claim_order", "claim_verdict"
    )
    if groups:
        yield Page("claims.html", "claims", "Claims", {"groups": groups})


def current_exports(catalog: Catalog, exports: Path) -> list[Row]:
    """Return the index's entries that were made from the same inputs as the marts."""
    return [
        entry | {"stem": Path(entry["file"]).stem}
        for entry in read_index(exports)
        if all(entry.get(column) == catalog.study[column] for column in ("fingerprint", "reading"))
        and (exports / f"{Path(entry['file']).stem}.csv").exists()
    ]


def tables(entries: list[Row], exports: Path) -> Iterator[Page]:
    if entries:
        yield Page("tables.html", "tables", "Tables", {"entries": entries})
    for entry in entries:
        header, *rows = csv.reader(io.StringIO(read_text(exports / f"{entry['stem']}.csv")))
        values = {"entry": entry, "header": header, "rows": rows}
        yield Page(f"tables/{entry['stem']}.html", "table", entry["title"], values)
