"""The list of quantities, and a page for each."""

import dataclasses
import itertools
import string
from collections import Counter, defaultdict
from collections.abc import Iterator

from beliefs.report import plots
from beliefs.report.audit_pages import caution_row
from beliefs.report.axes import Axis
from beliefs.report.catalog import Catalog
from beliefs.report.model_pages import traits
from beliefs.report.page import Cell, Page, Row, count, interval, number, p_value, written

_MOST_DOTS, _MOST_OPTIONS, _N_FIGURES = 3000, 60, 3
_METHODS = {
    "pooled": ("center", "pooled_p05", "pooled_p95", "pooled_p25", "pooled_p75"),
    "reml": ("reml_center", "reml_predictive_p05", "reml_predictive_p95"),
    "bayes": ("bayes_center", "bayes_predictive_p05", "bayes_predictive_p95"),
}
_QUERIES = {
    "cells": "from cells where arm = getvariable('lead_arm') order by model_id",
    "literature": "from literature_comparison order by row_order",
    "contrasts": "from arm_contrasts order by arm, baseline_arm, model_name",
    "issues": "from data_issues where run_index is null order by all",
    "works": """
        select quantity_id, first_author, year, count(*) as n_models, sum(n_citing_runs) as n
        from works_cited group by quantity_id, first_author, year
        qualify row_number() over (
            partition by quantity_id order by n desc, first_author, year
        ) <= 10
        order by n desc, first_author, year""",
    "prompts": """
        select quantity_id, prompt_text, count(distinct model_id) as n_models,
            list(distinct arm order by arm) as arms
        from runs join prompts using (prompt_hash) where prompt_text != '' group by all
        order by getvariable('lead_arm') not in arms, n_models desc, prompt_text""",
    "unpooled": """
        select distinct arm, model_id, quantity_id from runs
        anti join cells using (arm, model_id, quantity_id) order by all""",
}


def featured(catalog: Catalog) -> list[str]:
    """Return the few quantities whose charts are saved, and of which the first is the example."""
    rows = catalog.rows(
        "select quantity_id from set_disagreements join panel_quantities using (quantity_id) "
        "where is_headline order by review_lower is null, mean_width_90 desc, quantity_id "
        f"limit {_N_FIGURES}"
    )
    return [row["quantity_id"] for row in rows]


def quantities(catalog: Catalog) -> Page:
    pools = catalog.grouped(
        "from panel_beliefs left join (select quantity_id, n_models_in_range from review_ranges) "
        "using (quantity_id)",
        "quantity_id",
    )
    changed = Counter(key for arm, _, key in catalog.changes if arm == catalog.study["lead_arm"])
    rows = []
    for key, quantity in catalog.quantities.items():
        pool, write = next(iter(pools.get(key, [])), {}), quantity["write"]
        n_inside = pool.get("n_models_in_range")
        rows.append(
            {
                "Quantity": quantity["link"],
                "Median": number(pool.get("pooled_p50"), write),
                "90% interval": interval(pool.get("pooled_p05"), pool.get("pooled_p95"), write),
                "Unit": quantity["unit"],
                "True value": number(quantity["true_value"], write),
                "Review range": interval(quantity["review_lower"], quantity["review_upper"], write),
                "Models inside it": None
                if n_inside is None
                else Cell(f"{n_inside} of {pool['n_models']}", n_inside),
                "Models whose two readings differ": number(changed.get(key)),
                "Sets": ", ".join(name for name in quantity["set_ids"] if name != "all") or None,
            }
            | {name.capitalize(): value for name, value in quantity["labels"].items()}
        )
    return Page("quantities.html", "quantities", "Quantities", {"rows": rows})


def quantity_pages(catalog: Catalog) -> Iterator[Page]:
    found = {name: catalog.grouped(query, "quantity_id") for name, query in _QUERIES.items()}
    saved, (rounds, points) = featured(catalog), round_points(catalog)
    tags = {key: traits(model) for key, model in catalog.models.items()}
    stream = catalog.stream(
        "select quantity_id, model_id, run_index, point, belief.knots, belief.chances, "
        "is_usable and arm = lead_arm as is_shown from runs, (select lead_arm from study) "
        "order by quantity_id, model_id, run_index"
    )
    for key, group in itertools.groupby(stream, lambda run: run["quantity_id"]):
        quantity, runs = catalog.quantities[key], [run for run in group if run["is_shown"]]
        values: Row = {name: groups.get(key, []) for name, groups in found.items()}
        values |= {"quantity": quantity, "marks": _marks(quantity, values["literature"])}
        charts, rows = _strips(catalog, values, runs, tags)
        if charts:
            pooled = {"kind": "", "datasets": {}, "key": ["All the models shown, pooled."]}
            pooled["parameters"] = charts["pooled"]["parameters"] | {"labels": [], "step": None}
            charts |= {kind: pooled | {"kind": kind} for kind in ("density", "cdf")}
        if len({point["round"] for point in points.get(key, [])}) > 1:
            tagged = [point | {"tags": tags[point["model_id"]]} for point in points[key]]
            charts["paths"] = plots.paths(tagged, rounds, Axis.of(quantity))
        values |= {
            "rows": rows,
            "filters": _filters(values["cells"], tags),
            "pool": _pool(quantity, runs, tags),
            "is_thinned": len(runs) > _MOST_DOTS,
            "cautions": [caution_row(catalog, issue) for issue in values["issues"]],
            "contrasts": _contrasts(catalog, values["contrasts"]),
        }
        figures = {"pooled": f"quantity-{quantity['slug']}"} if key in saved else {}
        yield Page(quantity["path"], "quantity", quantity["name"], values, charts, figures)


def round_points(catalog: Catalog) -> tuple[list[str], dict[str, list[Row]]]:
    """Return the rounds in order, and each quantity's centers in the main arm of each."""
    rows = catalog.rows(
        """select arm, model_id, quantity_id, center, level as round, model_name as name
        from cells join arm_factors using (arm) join panel_models using (model_id)
        where factor = 'round' and base_arm = 'main' order by level_order, model_order"""
    )
    points = defaultdict(list)
    for row in rows:
        points[row["quantity_id"]].append(row | {"href": catalog.runs_path(row)})
    return list(dict.fromkeys(row["round"] for row in rows)), points


def _marks(quantity: Row, literature: list[Row]) -> list[Row]:
    """Give a letter to each figure that is drawn as a line."""
    lines = [
        (row["estimate"], row["estimate_kind"], f"{row['work']}, {row['estimate_kind']}")
        for row in literature
    ]
    lines = [(quantity["true_value"], "true", "The true value"), *lines]
    return [
        {"value": value, "kind": kind, "letter": letter}
        | {"tip": f"{name}: {written(value, quantity['write'])}"}
        for letter, (value, kind, name) in zip(
            string.ascii_uppercase, (line for line in lines if line[0] is not None), strict=False
        )
    ]


def _strips(
    catalog: Catalog, values: Row, runs: list[Row], tags: dict[str, Row]
) -> tuple[dict[str, Row], list[Row]]:
    """Return a chart for each way to sum up a model's runs, and the same numbers as a table."""
    quantity, charts, table = values["quantity"], {}, []
    write, band = quantity["write"], (quantity["review_lower"], quantity["review_upper"])
    most = _MOST_DOTS // len(values["cells"]) + 1 if len(runs) > _MOST_DOTS else None
    by_model = {k: list(g)[:most] for k, g in itertools.groupby(runs, lambda run: run["model_id"])}
    for method, columns in _METHODS.items():
        cells = [cell for cell in values["cells"] if cell[columns[0]] is not None]
        rows, dots = [], []
        for place, cell in enumerate(sorted(cells, key=lambda cell: cell[columns[0]])):
            names = ("center", "low", "high", "inner_low", "inner_high")
            row = dict(zip(names, map(cell.get, columns), strict=False))
            others = [catalog.other(cell, end) for end in ("center", "p05", "p95")]
            others = others if method == "pooled" else [None] * 3
            shown = [number(row[n], write, other) for n, other in zip(names, others, strict=False)]
            name, href = catalog.models[cell["model_id"]]["name"], catalog.runs_path(cell)
            row |= {"name": name, "href": href, "tags": tags[cell["model_id"]]}
            rows.append(row | {"other": others[0] if shown[0] and shown[0].other else None})
            table.append(
                {"Model": Cell(name, href=href), "Runs": number(cell["n_runs"], count)}
                | dict(zip(("Center", "5% quantile", "95% quantile"), shown, strict=True))
                | {"_tags": row["tags"] | {"method": method}}
            )
            dots += [
                {"row": place, "value": run["point"]}
                | {"href": catalog.runs_path(run, run["run_index"])}
                | {"tip": f"{name}, run {run['run_index']}: {written(run['point'], write)}"}
                for run in by_model.get(cell["model_id"], [])
                if method == "pooled"
            ]
        key = [
            "Centers, with 50% and 90% intervals. Small dots are single runs."
            if method == "pooled"
            else f"Centers and 90% intervals by {'REML' if method == 'reml' else 'Bayes'}.",
            *["The shade is the review range."] * (band[0] is not None),
            *[f"A diamond is the center {catalog.other_name}."] * any(r["other"] for r in rows),
            *(f"{mark['letter']}. {mark['tip']}" for mark in values["marks"]),
        ]
        if rows:
            shade = None if band[0] is None else band
            charts[method] = plots.intervals(
                rows, Axis.of(quantity), key, marks=values["marks"], band=shade, dots=dots
            )
    return charts, table


def _filters(cells: list[Row], tags: dict[str, Row]) -> dict[str, list[str]]:
    """Offer the traits that tell these models apart, with their values in the registry's order."""
    present, options = {cell["model_id"] for cell in cells}, defaultdict(list)
    for key in filter(present.__contains__, tags):
        for name, value in tags[key].items():
            options[name].append(value)
    distinct = {name: list(dict.fromkeys(found)) for name, found in options.items()}
    return {
        name: found
        for name, found in distinct.items()
        if len(found) <= _MOST_OPTIONS and (len(found) > 1 or len(options[name]) < len(present))
    }


def _pool(quantity: Row, runs: list[Row], tags: dict[str, Row]) -> Row:
    """Return what quantity.js needs to pool any choice of the models."""
    models = [
        {"tags": tags[key], "runs": [[run["knots"], run["chances"]] for run in group]}
        for key, group in itertools.groupby(
            (run for run in runs if run["knots"]), lambda run: run["model_id"]
        )
    ]
    about = {name: dataclasses.asdict(quantity[name]) for name in ("frame", "write")}
    return about | {"models": models}


def _contrasts(catalog: Catalog, rows: list[Row]) -> dict[tuple[str, str], list[Row]]:
    tables = defaultdict(list)
    for row in rows:
        write = catalog.quantities[row["quantity_id"]]["write"]
        before = catalog.other(row | {"arm": row["baseline_arm"]}, "center")
        tables[row["arm"], row["baseline_arm"]].append(
            {
                "Model": Cell(row["model_name"], href=catalog.runs_path(row)),
                "Center before": number(row["baseline_center"], write, before),
                "Center in this arm": number(row["center"], write, catalog.other(row, "center")),
                "Shift, in widths": number(row["position_shift"], "{:.2f}".format),
                "Its 95% interval": interval(
                    row["position_shift_low"], row["position_shift_high"], "{:.2f}".format
                ),
                "Adjusted p-value": number(row["p_bh"], p_value),
                "90% interval before": interval(row["baseline_p05"], row["baseline_p95"], write),
                "90% interval in this arm": interval(row["pooled_p05"], row["pooled_p95"], write),
            }
        )
    return tables
