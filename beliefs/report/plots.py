"""Turn rows of a mart into the data and parameters of the charts in charts.py."""

import textwrap
from collections.abc import Sequence
from typing import Any

from beliefs.report.axes import Axis
from beliefs.report.page import Row, written

_ENDS = ("center", "low", "high", "inner_low", "inner_high", "other")


def chart(kind: str, datasets: dict[str, list[Row]], key: Sequence[str], **parameters: Any) -> Row:
    """`key` says what the marks mean, since a saved figure has no page around it."""
    return {"kind": kind, "datasets": datasets, "key": key, "parameters": parameters}


def wrapped(name: str, width: int = 24) -> list[str]:
    return textwrap.wrap(name, width, max_lines=4, placeholder=" …") or [""]


def intervals(
    rows: Sequence[Row],
    axis: Axis,
    key: Sequence[str],
    *,
    marks: Sequence[Row] = (),
    band: tuple[float, float] | None = None,
    dots: Sequence[Row] = (),
) -> Row:
    """Draw a center and its intervals for each row, which has a `name` and some of _ENDS.

    A row's `tags` decide whether the page's filters show it. A dot names its `row` by number.
    """
    cells: list[Row] = [
        {end: axis.place(row.get(end)) for end in _ENDS}
        | {"row": n, "href": row.get("href"), "tags": row.get("tags"), "tip": _tip(row, axis)}
        for n, row in enumerate(rows)
    ]
    placed = {
        name: [
            each | {"value": t} for each in group if (t := axis.place(each["value"])) is not None
        ]
        for name, group in {"marks": marks, "dots": dots}.items()
    }
    ends = [axis.place(end) for end in band or ()]
    parameters = axis.covering(
        [
            *(cell[end] for cell in cells for end in ("center", "other")),
            *(each["value"] for group in placed.values() for each in group),
            *ends,
        ],
        [(c["low"], c["high"]) for c in cells if None not in (c["low"], c["high"])],
    )
    start, stop = parameters["domain"]
    cuts = [
        {"row": cell["row"], "value": cell[end], "shape": shape}
        for cell in cells
        for end, shape in (("low", "triangle-left"), ("high", "triangle-right"))
        if cell[end] is not None and not start <= cell[end] <= stop
    ]
    bands = [{"low": start if ends[0] is None else ends[0], "high": ends[1]}] if ends else []
    labels = [wrapped(row["name"]) for row in rows]
    return chart(
        "intervals",
        {"cells": cells, "band": bands, "cuts": cuts} | placed,
        [*key, *["An arrowhead marks an interval that runs off the chart."] * bool(cuts)],
        labels=labels,
        step=max([26, *(13 * len(label) + 8 for label in labels)]),
        **parameters,
    )


def _tip(row: Row, axis: Axis) -> str:
    center, low, high = (written(row.get(end), axis.write) for end in _ENDS[:3])
    return f"{row['name']}: {center}" + f" ({low} to {high})" * (row.get("low") is not None)


def reference(value: float) -> list[Row]:
    """Return the line that stands for no effect, or for what was promised."""
    return [{"value": value, "letter": "", "kind": "reference", "tip": ""}]


def paths(points: Sequence[Row], rounds: Sequence[str], axis: Axis) -> Row:
    """Draw a line for each `name` through its `center` in each `round`."""
    placed = [
        {name: point.get(name) for name in ("name", "href", "tags")}
        | {"row": rounds.index(point["round"]), "value": axis.place(point["center"])}
        | {"tip": _tip(point | {"name": f"{point['name']}, {point['round']}"}, axis)}
        for point in points
    ]
    return chart(
        "paths",
        {"cells": placed},
        ["Each line is one model's center, round by round."],
        labels=[wrapped(name, 12) for name in rounds],
        **axis.covering(point["value"] for point in placed),
    )
