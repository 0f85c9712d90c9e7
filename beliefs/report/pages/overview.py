"""The first page: what was found, one question with its answer, and who answers high or low."""

from collections import Counter

from beliefs.report.catalog import Catalog
from beliefs.report.drawing import plots
from beliefs.report.drawing.figures import WIDE
from beliefs.report.findings import Finding
from beliefs.report.pages.page import Page
from beliefs.report.pages.question import featured
from beliefs.report.pages.runs import stated_numbers
from beliefs.report.words import Row, counted, sentences
from warehouse.exporting.units import UNITS

_MOST_ROWS, _MOST_COLUMNS, _MOST_NUMBERS = 40, 100, 8
_FIGURE_LINES, _FIGURE_COLUMNS = 40, 34  # which fit a page with type of 9 points
# The cells of the quantities on which the models differ most, in that order.
_SQUARES = f"""
    select arm, model_id, quantity_id, center, coalesce(offset_to_width, 0) as offset, n_compared
    from cells join cell_standings using (model_id, quantity_id) join (
        select quantity_id, round(max(offset_to_width) - min(offset_to_width), 9) as gap,
            count(*) over () as n_compared
        from cell_standings group by quantity_id order by gap desc, quantity_id limit {_MOST_ROWS}
    ) using (quantity_id)
    where arm = getvariable('lead_arm') order by gap desc, quantity_id
"""


def overview(catalog: Catalog, pages: list[Page], findings: list[Finding]) -> Page:
    headlines = [found for found in findings if found.row["is_headline"]]
    # The page of the first finding has the chart of what the study was designed to learn.
    charts = {page.path.removesuffix(".html"): page.figures[0] for page in pages if page.figures}
    chart = charts.get(headlines[0].row["page"] if headlines else "") or charts.get("survey")
    [counts] = catalog.rows(
        """select count(*) as n_runs, count_if(arm = getvariable('lead_arm')) as n_lead
        from any_runs where is_usable"""
    )
    values = {
        "counts": counts,
        "asked": Counter(quantity["kind"].noun for quantity in catalog.quantities.values()),
        "headlines": headlines,
        "chart": chart,
        "example": _example(catalog),
        "heat": (heat := _heat(catalog)),
    }
    figures = [heat["figure"]] if heat else []
    return Page("index.html", "overview", catalog.study["title"], values, figures)


def _example(catalog: Catalog) -> Row | None:
    if not (keys := featured(catalog)):
        return None
    quantity = catalog.quantities[keys[0]]
    [run] = catalog.rows(
        """from any_runs join panel_models using (model_id)
        where arm = ? and quantity_id = ? and is_usable
        order by origin = 'table', model_order, run_index
        limit 1""",
        quantity["arm"],
        quantity["id"],
    )
    numbers = stated_numbers(run, quantity)
    if len(run["levels"] or ()) > _MOST_NUMBERS:
        numbers = [numbers[n * (len(numbers) - 1) // 4] for n in range(5)]
    return run | {"quantity": quantity, "numbers": numbers}


def _heat(catalog: Catalog) -> Row | None:
    """Return the heat map's quantities, models and squares, and the same as a figure."""
    cells, squares = catalog.rows(_SQUARES), {}
    for cell in cells:
        shown = catalog.mart().cell(
            cell | {"recorded_center": catalog.recorded_center(cell)}, "center"
        )
        assert shown
        note = f". {catalog.change_note(cell)}" if shown.other else ""
        squares[cell["quantity_id"], cell["model_id"]] = cell | {
            "href": catalog.runs_path(cell),
            "tip": f"{catalog.cell_name(cell)}: {shown.text}{note}",
            "is_changed": bool(shown.other),
        }
    ranked = list(dict.fromkeys(cell["quantity_id"] for cell in cells))
    asked = {cell["model_id"] for cell in cells}
    models = [model for key, model in catalog.models.items() if key in asked]
    if len(models) < 2:
        return None
    return {
        "quantities": [quantity for key, quantity in catalog.quantities.items() if key in ranked],
        "n_compared": cells[0]["n_compared"],
        "models": models[:_MOST_COLUMNS],
        "n_models": len(models),
        "squares": squares,
        "figure": _figure(catalog, ranked, models[:_FIGURE_COLUMNS], squares),
    }


def _figure(
    catalog: Catalog, ranked: list[str], models: list[Row], squares: dict[tuple[str, str], Row]
) -> plots.Chart:
    # A hub's names differ only in the middle, which two lines would leave out.
    names = {catalog.quantities[key]["name"] for key in ranked[: _FIGURE_LINES // 2]}
    n_lines = 2 if len({tuple(plots.wrapped(name, 28, 2)) for name in names}) == len(names) else 3
    shown = ranked[: _FIGURE_LINES // n_lines]
    quantities = [quantity for key, quantity in catalog.quantities.items() if key in shown]
    cells, table = [], []
    for row, quantity in enumerate(quantities):
        for column, model in enumerate(models):
            if square := squares.get((quantity["id"], model["id"])):
                cells.append({"row": row, "column": column, "offset": square["offset"]})
                about = {"quantity": quantity["name"], "name": model["name"]}
                table.append(about | {"offset": square["offset"], "unit": "widths"})
    which, noun = counted(len(quantities), "quantity", "quantities"), catalog.noun
    if len(quantities) < len(ranked):
        which = f"the {which} on which they differ most"
    arm = next(iter(squares.values()))["arm"]
    caption = sentences(
        f"How far each {noun}'s center lies above (+) or below (−) the middle {noun}'s, for "
        f"{catalog.some(len(models))} and {which}{catalog.arms.scope(arm)}.",
        UNITS["widths"].meaning,
        "A sign marks a gap of over 0.05 widths, and full colour one of 0.3 or more.",
    )
    parameters = {
        "labels": [plots.wrapped(quantity["name"], 28, n_lines) for quantity in quantities],
        "columns": [model["name"] for model in models],
        "step": 6 + 12 * n_lines,
        "width": min(210 + 30 * max(len(models), 4), WIDE),
    }
    data = {"cells": cells}
    return plots.Chart("heat", "who-answers-high-or-low", caption, data, table, parameters)
