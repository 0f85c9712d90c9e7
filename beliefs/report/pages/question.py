"""A page for each question, of whatever kind."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict

from beliefs.report.catalog import Catalog
from beliefs.report.drawing.plots import Chart
from beliefs.report.findings.beliefs import belief
from beliefs.report.kinds import NUMBER
from beliefs.report.pages import rounds
from beliefs.report.pages.answers import answers_chart, answers_table
from beliefs.report.pages.audits import cautions_table
from beliefs.report.pages.models import trait_title, traits
from beliefs.report.pages.page import Page
from beliefs.report.pages.quantities import POOLS
from beliefs.report.tables import Column
from beliefs.report.words import Row, counted, grouped_by
from warehouse.issue_kinds import SLIPS

_MOST_OPTIONS, _MOST_FIGURES = 60, 6
_QUERIES = {
    "cells": """
        from any_cells semi join shown_arms using (quantity_id, arm)
        order by
            if(option is null, format('{:.10g}', center)::double, 0), model_id, option_order""",
    "pools": "from any_pools order by option_order",
    "likeliest": POOLS,
    "contrasts": "from any_contrasts order by model_id, option_order",
    "issues": f"""
        from data_issues where run_index is null or issue in {SLIPS}
        order by issue, arm, model_id, detail""",
    "works": """
        select quantity_id, format('{} ({})', first_author, year) as work,
            count(*) as n_models, sum(n_citing_runs) as n_runs
        from works_cited group by quantity_id, work
        qualify row_number() over (partition by quantity_id order by n_runs desc, work) <= 10
        order by n_runs desc, work""",
    "prompts": """
        select quantity_id, prompt_text, count(distinct model_id) as n_models,
            list(distinct arm) as arms
        from any_runs join prompts using (prompt_hash) where prompt_text != '' group by all
        order by getvariable('lead_arm') not in arms, n_models desc, prompt_text""",
    "replies": """
        select arm, model_id, quantity_id, bool_or(is_usable) as is_usable,
            bool_or(origin != 'table') as has_text
        from any_runs join panel_models using (model_id) group by all order by min(model_order)""",
}
_RUNS = """
    select arm, model_id, quantity_id, run_index, persona_id, point, belief.knots, belief.chances,
        is_usable and shown.arm is not null as is_shown
    from shown_runs left join shown_arms as shown using (quantity_id, arm)
    order by quantity_id, model_id, run_index
"""
_LITERATURE: dict[str, Column] = {
    "Meta-analysis": "work",
    "Kind": "estimate_kind",
    "Figure": "estimate",
    "Range": ("estimate_lower", "estimate_upper"),
    "Covering": "coverage",
}
_WORKS: dict[str, Column] = {
    "First author and year": "work",
    "Runs": "n_runs",
    "Models": "n_models",
}


def featured(catalog: Catalog) -> list[str]:
    """Return the questions whose charts are saved. The first is the overview's example."""
    rows = catalog.rows(
        f"""select quantity_id from panel_quantities semi join shown_arms using (quantity_id)
        order by
            quantity_id not in (select quantity_id from set_disagreements where is_headline),
            review_lower is null, quantity_order
        limit {_MOST_FIGURES}"""
    )
    return [row["quantity_id"] for row in rows]


def question_pages(catalog: Catalog) -> Iterator[Page]:
    everything = {name: catalog.grouped(query, "quantity_id") for name, query in _QUERIES.items()}
    literature = catalog.paper_rows("from literature_comparison order by row_order")
    everything["literature"] = grouped_by(literature, "quantity_id")
    everything["points"], saved = rounds.points(catalog), featured(catalog)
    tags = {key: traits(model) for key, model in catalog.models.items()}
    for key, group in itertools.groupby(catalog.stream(_RUNS), lambda run: run["quantity_id"]):
        found: Row = {name: groups.get(key, []) for name, groups in everything.items()}
        for row in found["cells"] + found["points"]:
            row["tags"] = tags[row["model_id"]]
        runs = [run for run in group if run["is_shown"]]
        yield _page(catalog, catalog.quantities[key], found, runs, is_saved=key in saved)


def _page(catalog: Catalog, quantity: Row, found: Row, runs: list[Row], is_saved: bool) -> Page:
    cells, arms = found["cells"], catalog.arms
    for cell in cells:
        recorded, unit = catalog.recorded_center(cell), quantity["measure"]
        differs = recorded is not None and unit.text(recorded) != unit.text(cell["center"])
        cell["recorded_center"] = recorded if differs else None
    found["filters"] = _filters(catalog, cells)
    chart = answers_chart(catalog, quantity, cells, runs, found) if cells else None
    # The main arm's later rounds go beneath its path, and each other arm has a table.
    contrasts = sorted(found["contrasts"], key=lambda row: arms.place(row["arm"]))
    later = [row for row in contrasts if arms.base(row["arm"]) == "main"]
    others = grouped_by((row for row in contrasts if row not in later), "arm", "baseline_arm")
    has_rounds = len({point["round"] for point in found["points"]}) > 1
    can_pool = cells and quantity["kind"] == NUMBER and not quantity["has_personas"]
    mart = catalog.mart("literature_comparison", "panel_quantities")
    values = found | {
        "quantity": quantity,
        "review_range": mart.cell(quantity, ("review_lower", "review_upper")),
        "beliefs": [(row, belief(catalog, row)) for row in found["likeliest"]],
        "menus": {name: trait_title(name) for name in found["filters"]},
        "chart": chart,
        "table": answers_table(catalog, quantity, cells),
        "together": _together(catalog, quantity, cells, runs) if can_pool else None,
        "path": rounds.path_chart(catalog, quantity, found["points"]) if has_rounds else None,
        "changes": rounds.contrasts_table(catalog, later),
        "contrasts": {key: rounds.contrasts_table(catalog, rows) for key, rows in others.items()},
        "cautions": cautions_table(catalog, found["issues"]),
        "literature": mart.table(found["literature"], _LITERATURE),
        "works": mart.table(found["works"], _WORKS),
        "replies": grouped_by(sorted(found["replies"], key=lambda r: arms.place(r["arm"])), "arm"),
        "has_text": any(row["has_text"] for row in found["replies"]),
    }
    figures = [chart] if chart and is_saved else []
    return Page(quantity["path"], "question", quantity["name"], values, figures)


def _filters(catalog: Catalog, cells: list[Row]) -> dict[str, list[str]]:
    """Offer the traits that tell these models apart, with their values in the registry's order."""
    tags, options = {cell["model_id"]: cell["tags"] for cell in cells}, defaultdict(list)
    for key in filter(tags.__contains__, catalog.models):
        for name, value in tags[key].items():
            options[name].append(value)
    distinct = {name: list(dict.fromkeys(found)) for name, found in options.items()}
    return {
        name: found
        for name, found in distinct.items()
        if len(found) <= _MOST_OPTIONS and (len(found) > 1 or len(options[name]) < len(tags))
    }


def _together(catalog: Catalog, quantity: Row, cells: list[Row], runs: list[Row]) -> Row:
    """Return what pool.js needs to pool any choice of the models, and the charts that it fills."""
    by_model = grouped_by((run for run in runs if run["knots"]), "model_id")
    models = [
        {"tags": cell["tags"], "runs": [[run["knots"], run["chances"]] for run in by_model[key]]}
        for cell in cells
        if (key := cell["model_id"]) in by_model and not catalog.models[key]["is_benchmark"]
    ]
    everyone = counted(len(models), catalog.noun)
    where = f"in the pool of {everyone}{catalog.arms.scope(cells[0]['arm'])}"
    charts = [
        Chart(
            kind,
            f"quantity-{quantity['slug']}-{kind}",
            f"{quantity['name']}: {what}, {where}.",
            {},
            everyone=everyone,
        )
        for kind, what in (
            ("density", "how likely each value is"),
            ("cdf", "the chance of a lower value"),
        )
    ]
    notation = asdict(quantity["measure"].write)
    pool = {"frame": asdict(quantity["frame"]), "write": notation, "models": models}
    return {"pool": pool, "charts": charts}
