"""Turn rows of a mart into the data and parameters of the charts in charts.py."""

import itertools
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from beliefs.report.drawing.axes import Axis
from beliefs.report.drawing.charts import BLUE, GREEN, MUTED, ORANGE, PURPLE
from beliefs.report.page import Row, sentences, written
from warehouse.exporting.exporter import file_name

_ENDS = ("center", "low", "high", "inner_low", "inner_high", "other")
_COLUMNS = {
    "name": "name",
    "group": "group",
    "round": "round",
    "center": "estimate",
    **{end: end for end in _ENDS[1:5]},
    "other": "as_recorded",
    "is_clear": "is_clear",
}
# Each colour has a shape, so that groups stay apart in grey.
_STYLES = [
    (BLUE, "circle"),
    (ORANGE, "square"),
    (GREEN, "triangle-up"),
    (PURPLE, "diamond"),
    (MUTED, "cross"),
]
_MOST_PANELS = 60


def chart(
    kind: str,
    name: str,
    caption: str,
    datasets: dict[str, list[Row]],
    table: Sequence[Row],
    **parameters: Any,
) -> Row:
    """A saved chart is called `name`. Its caption and its data, `table`, are put beside it."""
    about = {"kind": kind, "name": name, "caption": caption, "table": table}
    return about | {"datasets": datasets, "parameters": parameters, "axes": []}


def named(*words: str | None) -> str:
    """Return a file's name that says what a figure shows."""
    return "-".join(file_name(word) for word in words if word)


def wrapped(name: str, width: int = 24, most: int = 4) -> list[str]:
    """A long name loses its middle, since names that start alike are told apart by their ends.

    >>> wrapped("The elasticity of a primary earner, decile 10", 18, 2)
    ['The elasticity of', '…earner, decile 10']
    """
    lines = textwrap.wrap(name, width) or [""]
    if len(lines) <= most:
        return lines
    return [*lines[: most - 1], f"…{' '.join(name.split())[1 - width :].lstrip()}"]


def intervals(
    name: str,
    caption: str,
    rows: Sequence[Row],
    axis: Axis,
    *,
    marks: Sequence[Row] = (),
    band: tuple[float, float] | None = None,
    dots: Sequence[Row] = (),
    groups: Sequence[str] = (),
    filters: Mapping[str, Sequence[str]] | None = None,
) -> Row:
    """Draw a center and its intervals for each row, which has a `name` and some of _ENDS.

    A row may have a `group`, and is hollow if `is_clear` is False. Its `tags` decide whether the
    page's `filters` show it. A dot names its `row` by number. `groups` keeps their colours the same
    from chart to chart.
    """
    present = list(dict.fromkeys(row.get("group") for row in rows))
    styles = dict(zip(dict.fromkeys([*groups, *present]), itertools.cycle(_STYLES)))
    cells: list[Row] = [
        {end: axis.place(row.get(end)) for end in _ENDS}
        | {"row": n, "href": row.get("href"), "tags": row.get("tags"), "tip": _tip(row, axis)}
        | _style(*styles[row.get("group")], is_filled=row.get("is_clear") is not False)
        for n, row in enumerate(rows)
    ]
    if axis.neutral is not None:
        marks = [*marks, *reference(axis.neutral)]
    placed = {
        key: [each | {"value": t} for each in group if (t := axis.place(each["value"])) is not None]
        for key, group in {"marks": marks, "dots": dots}.items()
    }
    ends = [axis.place(end) for end in band or ()]
    legend = [
        {"line": n, "text": wrapped(group, 34, 1)[0]} | _style(*styles[group], is_filled=True)
        for n, group in enumerate(filter(None, present) if len(present) > 1 else ())
    ]
    shade = [{"low": ends[0], "high": ends[1]}] if ends else []
    datasets = {"cells": cells, "band": shade, "legend": legend} | placed
    labels = [wrapped(row["name"]) for row in rows]
    step = max([22, *(13 * len(label) + 6 for label in labels)])
    table = _table(rows, axis)
    drawn = chart("intervals", name, caption, datasets, table, labels=labels, step=step)
    fixed = [*ends, *(mark["value"] for mark in placed["marks"])]
    for tag in [None, *((key, value) for key in filters or () for value in (filters or {})[key])]:
        shown = {c["row"]: c for c in cells if not tag or c["tags"].get(tag[0]) == tag[1]}
        runs = [dot["value"] for dot in placed["dots"] if dot["row"] in shown]
        if shown:
            drawn["axes"].append({"tag": tag} | _axes(axis, list(shown.values()), [*fixed, *runs]))
    return drawn | {"unit": axis.unit}


def _axes(axis: Axis, cells: list[Row], places: list[float | None]) -> Row:
    """On a page, a far longer interval is cut so that the rest can be read. In a figure none is."""
    places = [*places, *(cell[end] for cell in cells for end in ("center", "other"))]
    spans = [(c["low"], c["high"]) for c in cells if None not in (c["low"], c["high"])]
    shown = axis.covering(places, spans)
    low, high = shown["domain"]
    ends = [end for span in spans for end in span]
    is_cut = any(not low <= end <= high for end in ends)
    return {"shown": shown, "whole": axis.covering([*places, *ends]) if is_cut else None}


def _style(color: str, shape: str, is_filled: bool) -> Row:
    return {"color": color, "shape": shape, "fill": color if is_filled else "white"}


def _tip(row: Row, axis: Axis) -> str:
    center, low, high = (written(row.get(end), axis.write) for end in _ENDS[:3])
    name = ", ".join(filter(None, [row["name"], row.get("round")]))
    return f"{name}: {center}" if row.get("low") is None else f"{name}: {center} ({low} to {high})"


def _table(rows: Sequence[Row], axis: Axis) -> list[Row]:
    used = [key for key in _COLUMNS if any(row.get(key) is not None for row in rows)]
    return [{_COLUMNS[key]: row.get(key) for key in used} | {"unit": axis.unit} for row in rows]


def reference(value: float) -> list[Row]:
    """Return the line that stands for no effect, or for what was promised."""
    return [{"value": value, "letter": "", "kind": "reference", "tip": ""}]


def paths(name: str, caption: str, points: Sequence[Row], rounds: Sequence[str], axis: Axis) -> Row:
    """Draw a panel for each `name`, with its `center`, `low` and `high` in each `round`."""
    names, caption = _panels(points, caption)
    points = [point for point in points if point["name"] in names]
    cells: list[Row] = [
        {key: point.get(key) for key in ("href", "tags")}
        | {end: axis.place(point.get(end)) for end in _ENDS[:3]}
        | {"panel": names.index(point["name"]), "round": rounds.index(point["round"])}
        | {"tip": _tip(point, axis), "is_clear": bool(point.get("is_clear"))}
        for point in points
    ]
    return chart(
        "paths",
        name,
        caption,
        {"cells": cells},
        _table(points, axis),
        labels=[wrapped(each, 14, 1) for each in rounds],
        columns=[wrapped(each, 20, 2) for each in names],
        **axis.covering(cell[end] for cell in cells for end in _ENDS[:3])
        | {"unit": wrapped(axis.title, 18, 3)},
    ) | {"unit": axis.unit}


def reliability(name: str, caption: str, points: Sequence[Row]) -> Row:
    """Draw a panel for each `name`, from the rows of event_reliability."""
    names, caption = _panels(points, caption)
    columns = ("probability", "n_questions", "observed_share", "recalibrated_probability")
    table = [{key: p[key] for key in ("name", *columns)} for p in points if p["name"] in names]
    cells = [row | {"panel": names.index(row["name"])} for row in table]
    titles = [wrapped(each, 20, 2) for each in names]
    return chart("reliability", name, caption, {"cells": cells}, table, columns=titles)


def options(
    name: str, caption: str, bars: Sequence[Row], options: Sequence[str], truth: str | None
) -> Row:
    """Draw a panel for each `name`, with the `probability` of each `option`."""
    names, caption = _panels(bars, caption)
    bars = [bar for bar in bars if bar["name"] in names]
    table = [{key: bar[key] for key in ("name", "option", "probability")} for bar in bars]
    cells = [
        {key: bar.get(key) for key in ("probability", "href", "tags")}
        | {"panel": names.index(bar["name"]), "option": options.index(bar["option"])}
        | {"color": ORANGE if bar["option"] == truth else BLUE}
        | {"tip": f"{bar['name']}, {bar['option']}: {bar['probability']:.1%}"}
        for bar in bars
    ]
    labels = [" ".join(wrapped(each, 16, 2)) + (" ✓" if each == truth else "") for each in options]
    titles = [wrapped(each, 20, 2) for each in names]
    return chart(
        "options", name, caption, {"cells": cells}, table, columns=titles, tickLabels=labels
    ) | {"unit": "share"}


def _panels(points: Sequence[Row], caption: str) -> tuple[list[str], str]:
    names = list(dict.fromkeys(point["name"] for point in points))
    limit = f"Only the first {_MOST_PANELS} are drawn." if len(names) > _MOST_PANELS else None
    return names[:_MOST_PANELS], sentences(caption, limit)
