"""The list of models, and a page for each."""

from collections.abc import Iterator

from beliefs.report import plots
from beliefs.report.axes import Axis
from beliefs.report.catalog import Catalog
from beliefs.report.page import Cell, Page, Row, count, dollars, number

_MOST_DRAWN = 60
_COSTS = """
    select model_id, coalesce(arm, 'All arms') as arm_name, sum(n_requests) as n_requests,
        sum(n_completion_tokens) as n_tokens, sum(known_cost_usd) as known,
        sum(left_out_cost_usd) as left_out, nullif(sum(n_unpriced_requests), 0) as n_unpriced
    from costs group by grouping sets ((model_id, arm), (model_id), ())
    order by arm is null, arm != getvariable('lead_arm'), arm
"""


def traits(model: Row) -> dict[str, str]:
    """Return what a reader may filter the models by. The names are those in a page's address."""
    own = {name: model[name] for name in ("organization", "country", "wave", "group")}
    own["frontier"] = "yes" if model["is_frontier"] else "no"
    taken = {*own, "method"}
    labels = {"own_" * (name in taken) + name: value for name, value in model["labels"].items()}
    return {name: value for name, value in (own | labels).items() if value}


def trait_title(name: str) -> str:
    return "Lab" if name == "organization" else name.replace("_", " ").capitalize()


def models(catalog: Catalog) -> Page:
    costs = catalog.grouped(_COSTS, "model_id")
    rows = [
        {"Model": model["link"]}
        | _titled_traits(catalog, model)
        | (_cost_cells(costs[key][-1]) if key in costs else {})
        for key, model in catalog.models.items()
    ]
    waves = list(dict.fromkeys(row.get("Wave") for row in rows))
    for row in filter(lambda row: "Wave" in row, rows):
        row["Wave"] = Cell(row["Wave"], waves.index(row["Wave"]))
    [total] = catalog.rows(f"from ({_COSTS}) where model_id is null")
    return Page("models.html", "models", "Models", {"rows": rows, "total": total})


def _titled_traits(catalog: Catalog, model: Row) -> Row:
    has_frontier = any(each["is_frontier"] for each in catalog.models.values())
    found = traits(model).items()
    return {trait_title(k): value for k, value in found if has_frontier or k != "frontier"}


def _cost_cells(row: Row) -> Row:
    return {
        "Cost": number(row["known"], dollars),
        "Reported, but not counted": number(row["left_out"] or None, dollars),
        "Requests with no cost counted": number(row["n_unpriced"], count),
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
            "harness": "from paper_harness_disclosure",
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
            "costs": [
                {"Arm": row["arm_name"], "Requests": number(row["n_requests"], count)}
                | {"Tokens received": number(row["n_tokens"], count)}
                | _cost_cells(row)
                for row in values["costs"][: 1 if len(values["costs"]) == 2 else None]
            ],
        }
        yield Page(model["path"], "model", model["name"], values, _offsets(catalog, cells))


def _standing(catalog: Catalog, cell: Row, predecessor: Row | None) -> Row:
    quantity = catalog.quantities[cell["quantity_id"]]
    write = quantity["write"]
    row = {
        "Quantity": Cell(quantity["name"], href=catalog.runs_path(cell)),
        "Center": number(cell["center"], write, catalog.other(cell, "center")),
        "90% interval": catalog.pooled_interval(cell),
        "Rank": number(
            cell["center_rank"], lambda x: f"{x:g} of {cell['n_models']}", cell["other_center_rank"]
        ),
    }
    if predecessor:
        change, other_change = (
            cell["change_from_predecessor"],
            cell["other_change_from_predecessor"],
        )
        is_noise = change is not None and abs(change) < 1e-9 * cell["width_90"]
        row[f"Change from {predecessor['name']}"] = number(
            0 if is_noise else change, write, None if other_change == change else other_change
        )
    return row


def _offsets(catalog: Catalog, cells: list[Row]) -> dict[str, Row]:
    """Draw the quantities on which the model stands out most."""
    compared = [c for c in cells if c["n_models"] > 1 and c["offset_to_width"] is not None]
    drawn = sorted(compared, key=lambda cell: -abs(cell["offset_to_width"]))[:_MOST_DRAWN]
    rows = [
        {
            "name": catalog.quantities[cell["quantity_id"]]["name"]
            + " *" * bool(catalog.change_note(cell)),
            "center": cell["offset_to_width"],
            "href": catalog.runs_path(cell),
        }
        for cell in sorted(drawn, key=lambda cell: cell["offset_to_width"])
    ]
    key = [
        "How far the model's center lies from the middle model's, in usual interval widths.",
        *[f"Only the {_MOST_DRAWN} furthest are drawn."] * (len(compared) > _MOST_DRAWN),
        *["* The two readings differ."] * any(map(catalog.change_note, drawn)),
    ]
    chart = plots.intervals(rows, Axis("Offset, in widths"), key, marks=plots.reference(0))
    return {"offsets": chart} if rows else {}
