"""Each model's answer to one question: a chart with its single runs, and the same as a table."""

import string
from dataclasses import replace

from beliefs.report.catalog import Catalog
from beliefs.report.drawing import plots
from beliefs.report.drawing.axes import Axis
from beliefs.report.kinds import EVENT
from beliefs.report.tables import Column, Part, Table, side_by_side
from beliefs.report.words import Row, counted, each_of, grouped_by, sentences

_MOST_DOTS = 3000
_LINES = {"true": "solid", "reported": "dashed", "bias-corrected": "dotted"}


def answers_table(catalog: Catalog, quantity: Row, cells: list[Row]) -> Table:
    kind = quantity["kind"]
    runs = "Personas" if quantity["has_personas"] else "Runs"
    headings: dict[str, Column] = {catalog.noun.capitalize(): catalog.replies_of, runs: "n_runs"}
    if options := quantity["options"]:
        headings |= {f"“{option}”": Part(option, "center") for option in options}
    else:
        headings |= {kind.center: "center", kind.ends[0]: "low", kind.ends[1]: "high"}
    return catalog.mart().table(side_by_side(cells, ["model_id"], "option"), headings)


def answers_chart(
    catalog: Catalog, quantity: Row, cells: list[Row], runs: list[Row], found: Row
) -> plots.Chart:
    """`found` has the question's `pools`, its `literature`, and the page's `filters`."""
    kind, everyone = quantity["kind"], counted(len(grouped_by(cells, "model_id")), catalog.noun)
    name = f"{'quantity' if kind.scored_as == 'number' else 'event'}-{quantity['slug']}"
    caption = sentences(
        f"{quantity['name']}: what {each_of(everyone)}{catalog.arms.scope(cells[0]['arm'])} "
        f"{kind.verb}.",
        kind.key,
        "A run is one persona's answer." if quantity["has_personas"] else None,
    )
    rows = [
        cell | {"name": who.text + (" *" if who.flag else ""), "href": who.href}
        for cell, who in zip(cells, map(catalog.replies_of, cells), strict=True)
    ]
    if quantity["options"]:
        pooled = [row | {"name": "The pool", "center": row["estimate"]} for row in found["pools"]]
        if truth := quantity["true_option"]:
            caption += f" “{truth}” came about, and is orange and marked ✓."
        has_pool = bool(pooled) and pooled[0]["n_models"] > 1
        chart = plots.options(name, caption, pooled + rows if has_pool else rows, quantity)
        return replace(chart, everyone=everyone)

    marks, dots = _marks(quantity, found["literature"]), _dots(catalog, quantity, rows, runs)
    band = quantity["review_lower"], quantity["review_upper"]
    caption = sentences(
        caption,
        "Only each one's first runs are drawn."
        if len(dots) < sum(cell["n_runs"] for cell in cells)
        else None,
        None if band[0] is None else "The shade is the range that the literature gives.",
        "* Its answers differ as recorded." if catalog.changed(cells) else None,
        "A diamond is the center as recorded."
        if any(row["recorded_center"] is not None for row in rows)
        else None,
        *(f"{m['letter']} ({_LINES.get(m['kind'], 'line')}): {m['tip']}." for m in marks),
    )
    if kind == EVENT:
        marks += [*plots.reference(0), *plots.reference(1)]
    chart = plots.intervals(
        name,
        caption,
        rows,
        Axis.of(quantity, "Chance of the event" if kind == EVENT else quantity["name"]),
        marks=marks,
        band=None if band[0] is None else band,
        dots=dots,
        filters=found["filters"],
    )
    return replace(chart, everyone=everyone)


def _dots(catalog: Catalog, quantity: Row, rows: list[Row], runs: list[Row]) -> list[Row]:
    most = _MOST_DOTS // len(rows) + 1 if len(runs) > _MOST_DOTS else None
    by_model, dots = grouped_by(runs, "model_id"), []
    for place, row in enumerate(rows):
        name = catalog.models[row["model_id"]]["name"]
        for run in by_model.get(row["model_id"], [])[:most]:
            which = (
                f"persona {run['persona_id']}" if run["persona_id"] else f"run {run['run_index']}"
            )
            tip = f"{name}, {which}: {quantity['measure'].text(run['point'])}"
            href = catalog.runs_path(run, run["run_index"])
            dots.append({"row": place, "value": run["point"], "href": href, "tip": tip})
    return dots


def _marks(quantity: Row, literature: list[Row]) -> list[Row]:
    """Give a letter to each figure that is drawn as a line."""
    lines = [
        (row["estimate"], row["estimate_kind"], f"{row['work']}, {row['estimate_kind']}")
        for row in literature
        if row["estimate"] is not None
    ]
    if quantity["true_value"] is not None:
        lines.insert(0, (quantity["true_value"], "true", "The true value"))
    return [
        {"value": value, "kind": kind, "letter": letter}
        | {"tip": f"{name}: {quantity['measure'].text(value)}"}
        for letter, (value, kind, name) in zip(string.ascii_uppercase, lines, strict=False)
    ]
