"""The list of models, and a page for each."""

from collections.abc import Iterator
from dataclasses import replace

from beliefs.report.catalog import ALL_RUNS, LAST_ARMS, Catalog
from beliefs.report.columns import POOLED
from beliefs.report.drawing import plots
from beliefs.report.page import Cell, Page, Row, count, dollars, number, sentences
from beliefs.report.pages.quantities import happened
from warehouse.exporting.units import OWN

_MOST_DRAWN = 60
# An arm may have runs, but no record of the requests that were made for them.
_COSTS = f"""
    select model_id, arm, sum(n_requests) as n_requests, sum(n_completion_tokens) as n_tokens,
        sum(known_cost_usd) as known,
        nullif(sum(n_unpriced_requests), 0) as n_unpriced,
        sum(n_runs) filter (where n_requests is null) as n_unrecorded
    from costs full join (
        select arm, model_id, count(*) as n_runs from {ALL_RUNS}
        where origin != 'table' group by all
    ) using (arm, model_id)
    group by grouping sets ((model_id, arm), (model_id), ())
    order by arm is null, arm != getvariable('lead_arm'), arm
"""


def traits(model: Row) -> dict[str, str]:
    """Return what a reader may filter the models by. The names are those in a page's address."""
    own = {name: model[name] for name in ("organization", "country", "wave", "group")}
    own["frontier"] = "yes" if model["is_frontier"] else "no"
    labels = {
        f"own_{name}" if name in own else name: value for name, value in model["labels"].items()
    }
    return {name: value for name, value in (own | labels).items() if value}


def trait_title(name: str) -> str:
    return "Lab" if name == "organization" else name.replace("_", " ").capitalize()


def models(catalog: Catalog) -> Page:
    costs = catalog.grouped(_COSTS, "model_id")
    rows = [
        {catalog.noun.capitalize(): model["link"]}
        | _titled_traits(catalog, model)
        | (_cost_cells(costs[key][-1]) if key in costs else {})
        for key, model in catalog.models.items()
    ]
    waves = list(dict.fromkeys(row.get("Wave") for row in rows))
    for row in filter(lambda row: "Wave" in row, rows):
        row["Wave"] = Cell(row["Wave"], waves.index(row["Wave"]))
    [total] = catalog.rows(f"from ({_COSTS}) where model_id is null")
    title = f"{catalog.noun.capitalize()}s"
    return Page("models.html", "models", title, {"rows": rows, "total": total})


def _titled_traits(catalog: Catalog, model: Row) -> Row:
    has_frontier = any(each["is_frontier"] for each in catalog.models.values())
    found = traits(model).items()
    return {trait_title(k): value for k, value in found if has_frontier or k != "frontier"}


def _cost_cells(row: Row) -> Row:
    return {
        "Cost": number(row["known"], dollars) or "unknown",
        "Requests with no cost counted": number(row["n_unpriced"], count),
        "Runs with no cost record": number(row["n_unrecorded"], count),
    }


def model_pages(catalog: Catalog) -> Iterator[Page]:
    found = {
        name: catalog.grouped(query, "model_id")
        for name, query in {
            "cells": """
                select cells.*, cell_standings.* exclude (model_id, quantity_id)
                from cells join cell_standings using (model_id, quantity_id)
                join panel_quantities using (quantity_id)
                where arm = getvariable('lead_arm') order by quantity_order""",
            "chances": f"""
                select event_cells.*, panel.probability as panel_probability
                from event_cells semi join {LAST_ARMS} using (quantity_id, arm)
                join panel_quantities using (quantity_id)
                left join event_beliefs as panel
                    on (event_cells.quantity_id, event_cells.arm, event_cells.option)
                    is not distinct from (panel.quantity_id, panel.arm, panel.option)
                order by quantity_order, event_cells.option_order""",
            "harness": f"from {'paper_' if catalog.paper else ''}harness_disclosure",
            "failures": "from failures order by n_attempts desc, arm, failure_class",
            "costs": _COSTS,
        }.items()
    }
    for key, model in catalog.models.items():
        values: Row = {name: groups.get(key, []) for name, groups in found.items()}
        cells, before = values["cells"], catalog.models.get(model["predecessor_id"])
        values |= {
            "traits": _titled_traits(catalog, model) | {"Succeeds": before and before["link"]},
            "rows": [_standing(catalog, cell, before) for cell in cells],
            "changes": cells + [cell | {"model_id": before["id"]} for cell in cells if before],
            "events": [_chance(catalog, cell) for cell in values["chances"]],
            "total": values["costs"][-1] if values["costs"] else None,
            "costs": [
                {"Arm": row["arm"] or "All arms", "Requests": number(row["n_requests"], count)}
                | {"Tokens received": number(row["n_tokens"], count)}
                | _cost_cells(row)
                for row in values["costs"][: 1 if len(values["costs"]) == 2 else None]
            ],
        }
        yield Page(model["path"], "model", model["name"], values, _offsets(catalog, model, cells))


def _standing(catalog: Catalog, cell: Row, predecessor: Row | None) -> Row:
    quantity = catalog.quantities[cell["quantity_id"]]
    write = quantity["write"]
    row = {
        "Quantity": Cell(quantity["name"], href=catalog.runs_path(cell)),
        **catalog.columns("cells").cells(cell, POOLED, catalog.as_recorded(cell)),
        "Rank": number(cell["center_rank"], lambda x: f"{x:g} of {cell['n_models']}"),
    }
    if predecessor:
        change = cell["change_from_predecessor"]
        is_noise = change is not None and abs(change) < 1e-9 * cell["width_90"]
        found = number(0 if is_noise else change, write)
        row[f"Change from {predecessor['name']}"] = found and replace(found, unit=OWN)
    return row


def _chance(catalog: Catalog, cell: Row) -> Row:
    event, columns = catalog.quantities[cell["quantity_id"]], catalog.columns("event_cells")
    is_earlier = cell["arm"] != catalog.study["lead_arm"]
    return {
        catalog.asked("event").capitalize(): Cell(event["name"], href=catalog.runs_path(cell)),
        "Option": cell["option"],
        "Its probability": columns.cell(cell, "probability"),
        "Mean of the panel": columns.cell(
            {"probability": cell["panel_probability"]}, "probability"
        ),
        "Happened": happened(event),
        "Last asked in": catalog.arms.round(cell["arm"]) if is_earlier else None,
    }


def _offsets(catalog: Catalog, model: Row, cells: list[Row]) -> dict[str, Row]:
    """Draw the quantities on which the model stands out most."""
    compared = [
        c
        for c in cells
        if c["offset_to_width"] is not None and c["n_models"] > 1 - model["is_benchmark"]
    ]
    drawn = sorted(compared, key=lambda cell: -round(abs(cell["offset_to_width"]), 9))[:_MOST_DRAWN]
    rows = [
        {
            "name": catalog.quantities[cell["quantity_id"]]["name"]
            + (" *" if catalog.change_note(cell) else ""),
            "center": cell["offset_to_width"],
            "href": catalog.runs_path(cell),
        }
        for cell in sorted(drawn, key=lambda cell: round(cell["offset_to_width"], 9))
    ]
    caption = sentences(
        f"How far the center of {model['name']} lies from the middle {catalog.noun}'s, on each "
        f"quantity{catalog.arms.scope(catalog.study['lead_arm'])}.",
        f"Only the {_MOST_DRAWN} furthest are drawn." if len(compared) > _MOST_DRAWN else None,
        "* It differs with the numbers as recorded."
        if any(map(catalog.change_note, drawn))
        else None,
    )
    if not rows:
        return {}
    axis = catalog.columns("cell_standings").axis("Offset", drawn[0], "offset_to_width")
    return {"offsets": plots.intervals(f"offsets-{model['slug']}", caption, rows, axis)}
