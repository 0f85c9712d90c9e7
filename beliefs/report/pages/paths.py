"""One question's answers from arm to arm and from round to round, with the test of each change."""

from collections import defaultdict
from dataclasses import replace

from beliefs.report.catalog import Catalog
from beliefs.report.columns import Names
from beliefs.report.drawing import plots
from beliefs.report.drawing.axes import Axis
from beliefs.report.page import Cell, Row, counted, sentences

_N_MOVED = 4
_ROUNDS = "join arm_factors using (arm) where factor = 'round' and base_arm = 'main'"
# For each kind of question: its marts, and the columns of its answer and of its unit-free shift.
_KINDS = {
    "number": ("cells", "arm_contrasts", "center", "position_shift"),
    "event": ("event_cells", "event_contrasts", "probability", "shift"),
}


def round_points(catalog: Catalog) -> dict[str, list[Row]]:
    """Return each question's centers in the main arm of each round, with the noise of a change."""
    points = defaultdict(list)
    for cells, contrasts, center, _ in _KINDS.values():
        item = "''" if cells == "cells" else "coalesce(option, '')"
        place = "item" if cells == "cells" else "option_order"
        for row in catalog.rows(
            f"""select arm, model_id, quantity_id, cells.{center} as center, level as round,
                shift_high - shift as margin, is_clear,
                concat_ws(': ', model_name, nullif(item, '')) as name
            from (select *, {item} as item from {cells}) as cells
            join panel_models using (model_id)
            left join (
                select arm, model_id, quantity_id, {item} as item, shift, shift_high, is_clear
                from {contrasts}
            ) using (arm, model_id, quantity_id, item)
            {_ROUNDS} order by model_order, {place}, level_order"""
        ):
            points[row["quantity_id"]].append(row | {"href": catalog.runs_path(row)})
    return points


def path_chart(catalog: Catalog, quantity: Row, points: list[Row]) -> Row:
    axis, asked = Axis.of(quantity), {point["round"] for point in points}
    axis = replace(axis, title=_short_title(quantity))  # to fit a panel
    for point in points:
        if point["margin"] is not None and (t := axis.place(point["center"])) is not None:
            ends = [t - point["margin"], t + point["margin"]]
            if quantity["kind"] == "event":
                ends = [max(ends[0], 0), min(ends[1], 1)]
            point["low"], point["high"] = axis.frame.from_working(ends).tolist()
    n_models = len({point["model_id"] for point in points})
    caption = sentences(
        f"{quantity['name']}: the {_KINDS[quantity['kind']][2]} "
        f"of each of {counted(n_models, catalog.noun)}, round by round, in the main arm.",
        "The dashed line is its first round. A bar is the 95% interval of the change from that "
        "round, given the noise between runs, and needs two runs in each.",
        "A filled point is a clear change: its p-value is under 0.05 after adjusting for the "
        "number of such comparisons.",
    )
    rounds = [name for name in catalog.arms.rounds if name in asked]
    drawn = plots.paths(f"rounds-{quantity['slug']}", caption, points, rounds, axis)
    if rounds[0] != catalog.arms.rounds[0]:
        drawn["caption"] += " It was not asked in the study's first round, so no change is tested."
    return drawn


def _short_title(quantity: Row) -> str:
    return "Chance" if quantity["kind"] == "event" else Axis.of(quantity | {"name": "Center"}).title


def most_moved(catalog: Catalog) -> tuple[list[Row], dict[str, Row]]:
    """Return the questions with the largest mean change of each kind, and their charts."""
    points, charts = round_points(catalog), {}
    moved: list[Row] = []
    for _, mart, _, shift in _KINDS.values():
        for row in catalog.rows(
            f"""select quantity_id, avg(abs({shift})) as {shift}, count({shift}) as n_changes,
                list({mart} order by level_order, model_id, {shift})
                    filter (where is_clear) as clear
            from {mart} {_ROUNDS} group by quantity_id having avg(abs({shift})) > 0
            order by round(avg(abs({shift})), 9) desc, quantity_id limit {_N_MOVED}"""
        ):
            quantity, columns = catalog.quantities[row["quantity_id"]], catalog.columns(mart)
            key, clear = f"path-{len(moved)}", row["clear"] or []
            charts[key] = path_chart(catalog, quantity, points[quantity["id"]])
            size = f"{columns.text(row, shift)} {columns.unit(row, shift).label}"
            tests = [contrast_row(catalog, each, names_round=True) for each in clear]
            moved.append(row | {"quantity": quantity, "chart": key, "size": size, "tests": tests})
    return moved, charts


def contrast_row(catalog: Catalog, row: Row, names_round: bool = False) -> Row:
    """Set a cell beside its baseline, from a row of arm_contrasts or event_contrasts."""
    kind = catalog.quantities[row["quantity_id"]]["kind"]
    _, mart, center, shift = _KINDS[kind]
    columns, model = catalog.columns(mart), catalog.models[row["model_id"]]
    before = catalog.as_recorded(row | {"arm": row["baseline_arm"]})["center"]
    other = catalog.as_recorded(row) | {"baseline_center": before}
    cells = {
        catalog.noun.capitalize(): Cell(model["name"], href=catalog.runs_path(row)),
        "Option": row.get("option"),
        "Round": catalog.arms.round(row["arm"]) if names_round else None,
    }
    noun = center.capitalize()
    cells |= columns.cells(
        row, {f"{noun} before": f"baseline_{center}", f"{noun} after": center}, other
    )
    cells |= columns.estimate("Shift", row, shift, "p_bh")
    if kind == "number":
        spans: dict[str, Names] = {
            "After over before": "center_ratio",
            "90% interval before": ("baseline_p05", "baseline_p95"),
            "90% interval after": ("pooled_p05", "pooled_p95"),
        }
        cells |= columns.cells(row, spans)
    return cells
