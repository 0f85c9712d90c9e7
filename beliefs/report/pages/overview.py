"""The first page: what was found, one question with its answer, and who answers high or low."""

from beliefs.report.catalog import ALL_RUNS, CHANCE_RUNS, Catalog
from beliefs.report.drawing import plots
from beliefs.report.drawing.figures import WIDE
from beliefs.report.page import Page, Row, counted, sentences, written
from beliefs.report.pages.question import featured
from beliefs.report.pages.runs import stated_numbers

_MOST_ROWS, _MOST_COLUMNS, _MOST_NUMBERS = 40, 100, 8
_FIGURE_LINES, _FIGURE_COLUMNS = 40, 34  # which fit a page with type of 9 points


def overview(catalog: Catalog) -> Page:
    quantities, grid = _grid(catalog)
    asked = {model_id for _, model_id in grid}
    models = [model for key, model in catalog.models.items() if key in asked][:_MOST_COLUMNS]
    [counts] = catalog.rows(
        f"""select count(*) as n_runs, count_if(arm = getvariable('lead_arm')) as n_lead
        from {ALL_RUNS} where is_usable"""
    )
    values: Row = {"example": _example(catalog), "counts": counts, "grid": grid, "models": models}
    values["quantities"] = [q for key, q in catalog.quantities.items() if key in quantities]
    [compared] = catalog.rows("select count(distinct quantity_id) as n from cell_standings")
    values |= {"n_asked": len(asked), "n_compared": compared["n"]}
    charts = {"heat": _heat(catalog, quantities, models, grid)} if len(models) > 1 else {}
    return Page("index.html", "overview", catalog.study["title"], values, charts, ["heat"])


def _heat(
    catalog: Catalog, ranked: list[str], everyone: list[Row], grid: dict[tuple[str, str], Row]
) -> Row:
    # A hub's names differ only in the middle, which two lines would leave out.
    names = {catalog.quantities[key]["name"] for key in ranked[: _FIGURE_LINES // 2]}
    n_lines = 2 if len({tuple(plots.wrapped(name, 28, 2)) for name in names}) == len(names) else 3
    shown = ranked[: _FIGURE_LINES // n_lines]
    quantities = [q for key, q in catalog.quantities.items() if key in shown]
    models, noun = everyone[:_FIGURE_COLUMNS], catalog.noun
    squares = [
        {"row": row, "column": column, "offset": square["offset"]}
        for row, quantity in enumerate(quantities)
        for column, model in enumerate(models)
        if (square := grid.get((quantity["id"], model["id"])))
    ]
    unit = catalog.columns("cell_standings").units["offset_to_width"]
    table = [
        {"quantity": quantities[each["row"]]["name"], "name": models[each["column"]]["name"]}
        | {"offset": each["offset"], "unit": unit.name}
        for each in squares
    ]
    which = counted(len(quantities), "quantity", "quantities")
    if len(quantities) < len(ranked):
        which = f"the {which} on which they differ most"
    caption = sentences(
        f"How far each {noun}'s center lies above (+) or below (−) the middle {noun}'s, for "
        f"{catalog.some(len(models))} and {which}{catalog.arms.scope(catalog.study['lead_arm'])}.",
        unit.meaning,
        "A sign marks a gap of over 0.05 widths, and full colour one of 0.3 or more.",
    )
    return plots.chart(
        "heat",
        "who-answers-high-or-low",
        caption,
        {"cells": squares},
        table,
        labels=[plots.wrapped(quantity["name"], 28, n_lines) for quantity in quantities],
        columns=[model["name"] for model in models],
        step=6 + 12 * n_lines,
        width=min(210 + 30 * max(len(models), 4), WIDE),
    )


def _example(catalog: Catalog) -> Row | None:
    for key in featured(catalog)[:1]:
        quantity = catalog.quantities[key]
        is_event = quantity["kind"] == "event"
        [run] = catalog.rows(
            f"""from {CHANCE_RUNS if is_event else "runs"} join panel_models using (model_id)
            where arm = ? and quantity_id = ? and is_usable
            order by origin = 'table', model_order, run_index
            limit 1""",
            quantity["arm"],
            key,
        )
        numbers = stated_numbers(run, quantity)
        if len(numbers) > _MOST_NUMBERS and not is_event:
            numbers = [numbers[n * (len(numbers) - 1) // 4] for n in range(5)]
        return run | {"quantity": quantity, "numbers": numbers}
    return None


def _grid(catalog: Catalog) -> tuple[list[str], dict[tuple[str, str], Row]]:
    """Return the quantities on which the models differ most, in that order, and their squares."""
    cells = catalog.rows(
        f"""from cells join cell_standings using (model_id, quantity_id) join (
            select quantity_id, round(max(offset_to_width) - min(offset_to_width), 9) as gap
            from cell_standings group by quantity_id order by gap desc, quantity_id
            limit {_MOST_ROWS}
        ) using (quantity_id)
        where arm = getvariable('lead_arm') order by gap desc, quantity_id"""
    )
    grid = {}
    for cell in cells:
        write = catalog.quantities[cell["quantity_id"]]["write"]
        center, other = written(cell["center"], write), catalog.as_recorded(cell)["center"]
        is_changed = other is not None and written(other, write) != center
        note = f". {catalog.change_note(cell)}" if is_changed else ""
        grid[cell["quantity_id"], cell["model_id"]] = {
            "offset": cell["offset_to_width"] or 0,
            "href": catalog.runs_path(cell),
            "tip": f"{catalog.cell_name(cell)}: {center}{note}",
            "is_changed": is_changed,
        }
    return list(dict.fromkeys(cell["quantity_id"] for cell in cells)), grid
