"""A page for each question, whether it asks for a number or for the chance of an event."""

import dataclasses
import itertools
from collections import defaultdict
from collections.abc import Iterator

from beliefs.report.catalog import ALL_RUNS, LAST_ARMS, Catalog, grouped_by
from beliefs.report.drawing import plots
from beliefs.report.page import Page, Row
from beliefs.report.pages import paths, strips
from beliefs.report.pages.audits import caution_row
from beliefs.report.pages.models import traits
from beliefs.report.pages.quantities import happened
from warehouse.issue_kinds import SLIPS

_MOST_OPTIONS, _MOST_FIGURES = 60, 6
_QUERIES = {
    "cells": f"from cells semi join {LAST_ARMS} using (quantity_id, arm) order by model_id",
    "chances": f"from event_cells semi join {LAST_ARMS} using (quantity_id, arm) "
    "order by model_id, option_order",
    "beliefs": "from event_beliefs order by arm, option_order",
    "contrasts": """
        from (from arm_contrasts union all by name from event_contrasts)
        order by arm, baseline_arm, model_id, option_order""",
    "issues": f"""
        from data_issues where run_index is null or issue in {SLIPS}
        order by issue, arm, model_id, detail""",
    "works": """
        select quantity_id, first_author, year, count(*) as n_models, sum(n_citing_runs) as n
        from works_cited group by quantity_id, first_author, year
        qualify row_number() over (
            partition by quantity_id order by n desc, first_author, year
        ) <= 10
        order by n desc, first_author, year""",
    "prompts": f"""
        select quantity_id, prompt_text, count(distinct model_id) as n_models,
            list(distinct arm order by arm) as arms
        from {ALL_RUNS} join prompts using (prompt_hash) where prompt_text != '' group by all
        order by getvariable('lead_arm') not in arms, n_models desc, prompt_text""",
    "unpooled": f"""
        select arm, model_id, quantity_id from {ALL_RUNS}
        group by all having not bool_or(is_usable) order by all""",
}
_RUNS = f"""
    select runs.*, is_usable and shown.arm is not null as is_shown
    from (
        select arm, model_id, quantity_id, run_index, is_usable, origin, point, belief.knots,
            belief.chances
        from runs
        union all by name
        select arm, model_id, quantity_id, run_index, is_usable, origin, probability as point
        from event_runs where coalesce(option_order, 1) = 1
    ) as runs
    left join {LAST_ARMS} as shown using (quantity_id, arm)
    order by quantity_id, model_id, run_index
"""


def featured(catalog: Catalog) -> list[str]:
    """Return the questions whose charts are saved. The first is the overview's example."""
    rows = catalog.rows(
        f"""select quantity_id from panel_quantities semi join {LAST_ARMS} using (quantity_id)
        order by
            quantity_id not in (select quantity_id from set_disagreements where is_headline),
            review_lower is null, quantity_order
        limit {_MOST_FIGURES}"""
    )
    return [row["quantity_id"] for row in rows]


def quantity_pages(catalog: Catalog) -> Iterator[Page]:
    found = {name: catalog.grouped(query, "quantity_id") for name, query in _QUERIES.items()}
    literature = catalog.paper_rows("from literature_comparison order by row_order")
    found["literature"] = grouped_by(literature, "quantity_id")
    saved, points = featured(catalog), paths.round_points(catalog)
    tags = {key: traits(model) for key, model in catalog.models.items()}
    for key, group in itertools.groupby(catalog.stream(_RUNS), lambda run: run["quantity_id"]):
        quantity, runs = catalog.quantities[key], [run for run in group if run["is_shown"]]
        values: Row = {name: groups.get(key, []) for name, groups in found.items()}
        cells = values["cells"] + values["chances"]
        filters = _filters(cells, tags)
        answers = strips.Strips(catalog, quantity, cells, runs, tags, filters)
        if quantity["kind"] == "event":
            values["beliefs"] = [row for row in values["beliefs"] if row["arm"] == quantity["arm"]]
            charts, rows = (
                answers.of_options(values["beliefs"]) if quantity["options"] else answers.of_event()
            )
            values["happened"] = happened(quantity)
        else:
            values["marks"] = strips.marks(quantity, values["literature"])
            charts, rows = answers.of_number(values["marks"])
            charts |= (
                _pool_charts(catalog, quantity)
                if charts and not quantity["has_only_points"]
                else {}
            )
            pooled = [run for run in runs if not catalog.models[run["model_id"]]["is_benchmark"]]
            values["pool"] = _pool(quantity, pooled, tags)
        if len({point["round"] for point in points.get(key, [])}) > 1:
            tagged = [point | {"tags": tags[point["model_id"]]} for point in points[key]]
            charts["paths"] = paths.path_chart(catalog, quantity, tagged)
        values |= _contrasts(catalog, values["contrasts"]) | {
            "quantity": quantity,
            "rows": rows,
            "filters": filters,
            "is_thinned": len(runs) > strips.MOST_DOTS,
            "has_replies": any(run["origin"] != "table" for run in runs),
            "cautions": [caution_row(catalog, issue) for issue in values["issues"]],
        }
        template = "event" if quantity["kind"] == "event" else "quantity"
        figures = ["pooled"] if key in saved else []
        yield Page(quantity["path"], template, quantity["name"], values, charts, figures)


def _pool_charts(catalog: Catalog, quantity: Row) -> dict[str, Row]:
    """These are filled in by pool.js."""
    pool = f"in the pool of the {catalog.noun}s shown{catalog.arms.scope(quantity['arm'])}"
    return {
        kind: plots.chart(kind, f"quantity-{quantity['slug']}-{kind}", f"{what}, {pool}.", {}, [])
        for kind, what in (
            ("density", f"{quantity['name']}: how likely each value is"),
            ("cdf", f"{quantity['name']}: the chance of a lower value"),
        )
    }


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
    """Return what pool.js needs to pool any choice of the models."""
    models = [
        {"tags": tags[key], "runs": [[run["knots"], run["chances"]] for run in group]}
        for key, group in itertools.groupby(
            (run for run in runs if run["knots"]), lambda run: run["model_id"]
        )
    ]
    about = {name: dataclasses.asdict(quantity[name]) for name in ("frame", "write")}
    return about | {"models": models}


def _contrasts(catalog: Catalog, rows: list[Row]) -> Row:
    """The main arm's later rounds go beneath its path, and each other arm has a table."""
    changes, tables, arms = [], defaultdict(list), catalog.arms
    for row in rows:
        if arms.base(row["arm"]) == "main":
            changes.append(row)
        else:
            tables[row["arm"], row["baseline_arm"]].append(paths.contrast_row(catalog, row))
    changes.sort(key=lambda row: (row["model_id"], arms.rounds.index(arms.round(row["arm"]))))
    tests = [paths.contrast_row(catalog, row, names_round=True) for row in changes]
    return {"round_tests": tests, "contrasts": tables}
