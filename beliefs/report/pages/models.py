"""The list of models, and a page for each."""

from collections.abc import Iterator
from dataclasses import replace

from beliefs.report.catalog import Catalog
from beliefs.report.drawing import plots
from beliefs.report.drawing.axes import Axis
from beliefs.report.pages.page import Page
from beliefs.report.pages.runs import FAILURES
from beliefs.report.tables import Cell, Column, Table
from beliefs.report.words import Row, grouped_by, sentences
from warehouse.exporting.units import UNITS

_MOST_DRAWN = 10
# An arm may have runs, but no record of the requests that were made for them.
_COSTS = """
    select model_id, arm, sum(n_requests) as n_requests, sum(n_completion_tokens) as n_tokens,
        sum(known_cost_usd) as known,
        nullif(sum(n_unpriced_requests), 0) as n_unpriced,
        sum(n_runs) filter (where n_requests is null) as n_unrecorded
    from costs full join (
        select arm, model_id, count(*) as n_runs from any_runs where origin != 'table' group by all
    ) using (arm, model_id)
    group by grouping sets ((model_id, arm), (model_id), ())
"""
_COST_HEADINGS: dict[str, Column] = {
    "Cost": "known",
    "Requests with no cost counted": "n_unpriced",
    "Runs with no cost record": "n_unrecorded",
}
# A model's cell in the arm that the question's page shows, or else in another that it answered in.
_CELLS = """
    with wordings as (
        select arm, model_id, quantity_id, list_sort(list(distinct prompt_hash)) as wording
        from runs where arm = getvariable('lead_arm') and prompt_hash is not null group by all
    )
    select cells.*, standings.* exclude (model_id, quantity_id),
        if(pools.n_models > 1, pools.estimate, null) as estimate,
        mine.wording != earlier.wording as is_reworded
    from any_cells as cells
    join panel_models using (model_id)
    join panel_quantities using (quantity_id)
    join shown_arms as shown using (quantity_id)
    left join wordings as mine on (cells.arm, cells.model_id, cells.quantity_id)
        = (mine.arm, mine.model_id, mine.quantity_id)
    left join wordings as earlier
        on (predecessor_id, cells.quantity_id) = (earlier.model_id, earlier.quantity_id)
    left join cell_standings as standings on cells.arm = getvariable('lead_arm')
        and (cells.model_id, cells.quantity_id) = (standings.model_id, standings.quantity_id)
    left join any_pools as pools on (cells.arm, cells.quantity_id) = (pools.arm, pools.quantity_id)
        and cells.option is not distinct from pools.option
    qualify rank() over (
        partition by cells.model_id, cells.quantity_id order by cells.arm != shown.arm, cells.arm
    ) = 1
    order by quantity_order, cells.option_order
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


def _titled_traits(catalog: Catalog, model: Row) -> dict[str, Cell]:
    has_frontier = any(each["is_frontier"] for each in catalog.models.values())
    return {
        trait_title(name): Cell(value, catalog.places[value] if name == "wave" else None)
        for name, value in traits(model).items()
        if has_frontier or name != "frontier"
    }


def models(catalog: Catalog) -> Page:
    costs = {row["model_id"]: row for row in catalog.rows(f"from ({_COSTS}) where arm is null")}
    described = {key: _titled_traits(catalog, model) for key, model in catalog.models.items()}
    rows = [model | costs.get(key, {}) | described[key] for key, model in catalog.models.items()]
    headings: dict[str, Column] = {catalog.noun.capitalize(): "link"}
    headings |= {title: title for found in described.values() for title in found}
    table = catalog.mart(known="dollars").table(rows, headings | _COST_HEADINGS)
    title = f"{catalog.noun.capitalize()}s"
    return Page("models.html", "models", title, {"table": table, "total": costs[None]})


def model_pages(catalog: Catalog) -> Iterator[Page]:
    queries = {
        "cells": _CELLS,
        "harness": f"from {'paper_' if catalog.paper else ''}harness_disclosure",
        "failures": "from failures order by n_attempts desc, arm, failure_class",
        "costs": _COSTS,
    }
    everything = {name: catalog.grouped(query, "model_id") for name, query in queries.items()}
    for key, model in catalog.models.items():
        found = {name: groups.get(key, []) for name, groups in everything.items()}
        cells, before = found["cells"], catalog.models.get(model["predecessor_id"])
        for cell in cells:
            cell["recorded_center"] = catalog.recorded_center(cell)
            cell["scored_as"] = catalog.quantities[cell["quantity_id"]]["kind"].scored_as
        values = {
            "traits": _titled_traits(catalog, model) | {"Succeeds": before and before["link"]},
            "tables": [
                _answers(catalog, same, before) for same in grouped_by(cells, "scored_as").values()
            ],
            "changes": cells + [cell | {"model_id": before["id"]} for cell in cells if before],
            "chart": _offsets(catalog, model, cells),
            "harness": found["harness"],
            "total": next((row for row in found["costs"] if row["arm"] is None), None),
            "costs": _costs(catalog, found["costs"]),
            "failures": _failures(catalog, found["failures"]),
        }
        yield Page(model["path"], "model", model["name"], values)


def _answers(catalog: Catalog, cells: list[Row], predecessor: Row | None) -> Table:
    mart, kind = catalog.mart("cell_standings"), catalog.quantities[cells[0]["quantity_id"]]["kind"]
    is_of_the_lead = all(cell["arm"] == catalog.study["lead_arm"] for cell in cells)

    def question(cell: Row) -> Cell:
        quantity = catalog.quantities[cell["quantity_id"]]
        below = [quantity["unit"]] if quantity["unit"] else []
        return Cell(quantity["name"], href=catalog.runs_path(cell), below=below)

    def rank(cell: Row) -> Cell | None:
        place = cell["center_rank"]
        return (
            Cell(f"{place:g} of {cell['n_models']}", place)
            if place and cell["n_models"] > 1
            else None
        )

    def change(cell: Row) -> Cell | None:
        name = "change_from_predecessor"
        is_noise = cell[name] is not None and abs(cell[name]) < 1e-9 * abs(cell["center"])
        found = mart.cell(cell | {name: 0} if is_noise else cell, name)
        return found and replace(found, flag="other wording" if cell["is_reworded"] else None)

    headings: dict[str, Column] = {
        catalog.asked(kind.scored_as).capitalize(): question,
        "Option": "option",
        "Asked in": lambda cell: None if is_of_the_lead else catalog.arms.name(cell["arm"]),
        kind.center: "center",
        kind.span: lambda cell: (
            mart.cell(cell, ("low", "high")) if cell["low"] != cell["high"] else None
        ),
        "Rank": rank,
        f"Change from {predecessor['name'] if predecessor else ''}": change,
        f"The pool of all {catalog.noun}s": "estimate",
        kind.truth: lambda cell: catalog.quantities[cell["quantity_id"]]["truth"],
    }
    return mart.table(cells, headings)


def _arm(catalog: Catalog) -> Column:
    if not catalog.arms.are_several:
        return lambda row: None
    return lambda row: catalog.arms.name(row["arm"]) if row["arm"] else "All arms"


def _costs(catalog: Catalog, rows: list[Row]) -> Table:
    """The row of all arms is left out where there is only one."""
    rows = sorted(rows, key=lambda row: (not row["arm"], catalog.arms.place(row["arm"] or "")))
    headings = {"Arm": _arm(catalog), "Requests": "n_requests", "Tokens received": "n_tokens"}
    has_total = len(rows) > 2
    return catalog.mart(known="dollars").table(
        rows if has_total else rows[:1], headings | _COST_HEADINGS, has_total=has_total
    )


def _failures(catalog: Catalog, rows: list[Row]) -> Table:
    headings: dict[str, Column] = {
        "Failure": lambda row: row["failure_class"].replace("_", " "),
        "Meaning": lambda row: FAILURES.get(row["failure_class"]),
        "Arm": _arm(catalog),
        "Attempts": "n_attempts",
    }
    return catalog.mart().table(rows, headings)


def _offsets(catalog: Catalog, model: Row, cells: list[Row]) -> plots.Chart | None:
    """Draw the quantities on which the model stands out most."""
    compared = [
        cell
        for cell in cells
        if cell["offset_to_width"] is not None and (cell["n_models"] > 1 or model["is_benchmark"])
    ]
    if not compared:
        return None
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
    which = "each quantity"
    if len(drawn) < len(compared):
        which = f"the {len(drawn)} of {len(compared)} quantities where that is furthest"
    caption = sentences(
        f"How far the center of {model['name']} lies from the middle {catalog.noun}'s, on "
        f"{which}{catalog.arms.scope(drawn[0]['arm'])}.",
        "* It differs with the numbers as recorded." if catalog.changed(drawn) else None,
    )
    axis = Axis.in_unit("Offset", UNITS["widths"])
    return plots.intervals(f"offsets-{model['slug']}", caption, rows, axis)
