"""The first page: what was found, one question with its answer, and who answers high or low."""

from beliefs.report import plots
from beliefs.report.catalog import Catalog
from beliefs.report.findings import findings
from beliefs.report.page import Page, Row, written
from beliefs.report.quantity_pages import featured
from beliefs.report.run_pages import stated_numbers

_MOST_ROWS, _MOST_COLUMNS, _MOST_NUMBERS = 40, 100, 8


def overview(catalog: Catalog) -> Page:
    quantities, grid = _grid(catalog)
    models = list(catalog.models.values())[:_MOST_COLUMNS]
    squares = [
        {"row": row, "column": column, "offset": square["offset"]}
        for row, quantity in enumerate(quantities)
        for column, model in enumerate(models)
        if (square := grid.get((quantity["id"], model["id"])))
    ]
    heat = plots.chart(
        "heat",
        {"cells": squares},
        ["Orange is above the other models, and blue below."],
        labels=[plots.wrapped(quantity["name"], 60) for quantity in quantities],
        columns=[model["name"] for model in models],
        step=28,
    )
    values = {
        "findings": findings(catalog),
        "example": _example(catalog),
        "counts": {row["fact_id"]: row["value"] for row in catalog.rows("from facts")},
        "quantities": quantities,
        "models": models,
        "grid": grid,
    }
    charts = {"heat": heat} if squares else {}
    return Page(
        "index.html", "overview", catalog.study["title"], values, charts, {"heat": "overview"}
    )


def _example(catalog: Catalog) -> Row | None:
    for run in catalog.rows(
        """from runs join panel_models using (model_id) left join prompts using (prompt_hash)
        where arm = getvariable('lead_arm') and quantity_id = ? and is_usable
        order by is_misrecorded, origin = 'table', model_order, run_index limit 1""",
        next(iter(featured(catalog)), None),
    ):
        quantity = catalog.quantities[run["quantity_id"]]
        numbers = stated_numbers(run, quantity)
        if len(numbers) > _MOST_NUMBERS:
            numbers = [numbers[n * (len(numbers) - 1) // 4] for n in range(5)]
        return run | {"quantity": quantity, "numbers": numbers}
    return None


def _grid(catalog: Catalog) -> tuple[list[Row], dict[tuple[str, str], Row]]:
    """Keep the quantities on which the models differ most, where there are too many for a page."""
    cells = catalog.rows(
        f"""from cells join cell_standings using (model_id, quantity_id)
        where arm = getvariable('lead_arm') and quantity_id in (
            select quantity_id from cell_standings group by quantity_id
            order by max(offset_to_width) - min(offset_to_width) desc, quantity_id
            limit {_MOST_ROWS}
        )"""
    )
    grid = {}
    for cell in cells:
        write = catalog.quantities[cell["quantity_id"]]["write"]
        center, other = written(cell["center"], write), catalog.other(cell, "center")
        is_changed = other is not None and written(other, write) != center
        note = f". {catalog.change_note(cell)}" * is_changed
        grid[cell["quantity_id"], cell["model_id"]] = {
            "offset": cell["offset_to_width"] or 0,
            "href": catalog.runs_path(cell),
            "tip": f"{catalog.cell_name(cell)}: {center}{note}",
            "is_changed": is_changed,
        }
    kept = {cell["quantity_id"] for cell in cells}
    return [quantity for key, quantity in catalog.quantities.items() if key in kept], grid
