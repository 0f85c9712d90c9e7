"""One question's answers from arm to arm and from round to round, with the test of each change."""

from dataclasses import replace

from beliefs.report.catalog import Catalog
from beliefs.report.drawing import plots
from beliefs.report.drawing.axes import Axis
from beliefs.report.tables import Cell, Column, Estimate, Table
from beliefs.report.words import Row, counted, each_of, grouped_by, sentences

_N_MOVED = 4
_IN_ROUNDS = "join arm_factors using (arm) where factor = 'round' and base_arm = 'main'"
_POINTS = f"""
    select arm, model_id, quantity_id, center, level as round, margin, is_clear,
        concat_ws(': ', model_name, option) as name
    from (select *, coalesce(option_order, 0) as place from any_cells)
    join panel_models using (model_id)
    left join (
        select arm, model_id, quantity_id, coalesce(option_order, 0) as place, margin, is_clear
        from any_contrasts
    ) using (arm, model_id, quantity_id, place)
    {_IN_ROUNDS} order by model_order, place, level_order
"""
# Those of each kind with the largest mean change. One with a change that stands out comes first.
_MOVED = f"""
    select quantity_id, unit, avg(abs(change)) as change, count(change) as n_changes,
        coalesce(
            list(any_contrasts order by level_order, model_id, option_order) filter (is_clear), []
        ) as clear
    from any_contrasts {_IN_ROUNDS} group by quantity_id, unit having avg(abs(change)) > 0
    qualify row_number() over (
        partition by unit order by round(avg(abs(change)), 9) desc, quantity_id
    ) <= {_N_MOVED}
    order by not bool_or(is_clear), unit desc, round(avg(abs(change)), 9) desc, quantity_id
"""


def points(catalog: Catalog) -> dict[str, list[Row]]:
    """Return each question's centers in the main arm of each round, with the noise of a change."""
    rows = [row | {"href": catalog.runs_path(row)} for row in catalog.rows(_POINTS)]
    return grouped_by(rows, "quantity_id")


def path_chart(catalog: Catalog, quantity: Row, points: list[Row]) -> plots.Chart:
    axis, is_chance = (
        Axis.of(quantity, quantity["kind"].center),
        quantity["measure"].name == "share",
    )
    for point in points:
        if point["margin"] is not None and (t := axis.place(point["center"])) is not None:
            ends = [t - point["margin"], t + point["margin"]]
            if is_chance:
                ends = [max(ends[0], 0), min(ends[1], 1)]
            point["low"], point["high"] = axis.frame.from_working(ends).tolist()
    arms, asked = catalog.arms, {point["round"] for point in points}
    rounds = [name for name in arms.rounds if name in asked]
    everyone = counted(len({point["model_id"] for point in points}), catalog.noun)
    caption = sentences(
        f"{quantity['name']}: the {quantity['kind'].center.lower()} of {each_of(everyone)}, round "
        f"by round{', in the main arm' if len(arms.bases) > 1 else ''}.",
        f"The dashed line is that of the round {rounds[0]}.",
        "A bar is the 95% interval of the change from that round, given the noise between runs. A "
        "filled point stands out: its p-value is under 0.05 after adjusting for such changes "
        "alone, which is a lower bar than a finding has to pass."
        if any(point["margin"] is not None for point in points)
        else "No change is tested, which needs two runs in a later round and in the study's first.",
    )
    chart = plots.paths(f"rounds-{quantity['slug']}", caption, points, rounds, axis)
    return replace(chart, everyone=everyone)


def most_moved(catalog: Catalog) -> list[Row]:
    """Return the questions that changed most, with their charts and the changes that stand out."""
    centers, mart, moved = points(catalog), catalog.mart(), []
    for row in catalog.rows(_MOVED):
        quantity = catalog.quantities[row["quantity_id"]]
        moved.append(
            {
                "quantity": quantity,
                "size": f"{mart.text(row, 'change')} {mart.unit(row, 'change').label}",
                "n_changes": row["n_changes"],
                "chart": path_chart(catalog, quantity, centers[quantity["id"]]),
                "changes": contrasts_table(catalog, row["clear"]),
            }
        )
    return moved


def contrasts_table(catalog: Catalog, rows: list[Row]) -> Table:
    """Set cells of one question beside their baselines, from rows of any_contrasts."""
    if not rows:
        return Table([], [])

    def round_of(row: Row) -> Cell | None:
        name, before = (catalog.arms.round(row[key]) for key in ("arm", "baseline_arm"))
        return Cell(name, catalog.places[name]) if name and name != before else None

    rows = [
        row
        | {"recorded_center": catalog.recorded_center(row)}
        | {"recorded_baseline_center": catalog.recorded_center(row | {"arm": row["baseline_arm"]})}
        for row in rows
    ]
    center = catalog.quantities[rows[0]["quantity_id"]]["kind"].center
    headings: dict[str, Column] = {
        catalog.noun.capitalize(): catalog.replies_of,
        "Option": "option",
        "Round": round_of,
        f"{center} before": "baseline_center",
        f"{center} after": "center",
        "Shift": Estimate("change", "p_bh"),
        "After over before": "center_ratio",
        "90% interval before": ("baseline_low", "baseline_high"),
        "90% interval after": ("low", "high"),
    }
    return catalog.mart(p_bh="p-value", center_ratio="ratio").table(rows, headings)
