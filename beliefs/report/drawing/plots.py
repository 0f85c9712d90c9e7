"""Turn rows of a mart into the data and parameters of the charts in charts.py."""

import itertools
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from beliefs.report.drawing.axes import Axis
from beliefs.report.drawing.charts import BLUE, ORANGE, STYLES
from beliefs.report.words import Row, sentences
from warehouse.exporting.exporter import file_name
from warehouse.exporting.units import UNITS

_ENDS = ("center", "low", "high", "inner_low", "inner_high", "recorded_center")
# The columns of a figure's data, from those of its rows.
_COLUMNS = {
    **{name: name for name in ("name", "group", "round", "n_models", "n_questions")},
    "center": "estimate",
    **{end: end for end in _ENDS[1:5]},
    "recorded_center": "as_recorded",
    "is_clear": "is_clear",
}
_MOST_PANELS = 60


@dataclass(frozen=True)
class Chart:
    """`kind` is one of charts.py. It is saved as `name`, with its caption and its `table`."""

    kind: str
    name: str
    caption: str
    datasets: dict[str, list[Row]]
    table: Sequence[Row] = ()
    parameters: Row = field(default_factory=dict)
    axes: Sequence[Row] = ()  # one for all rows, and then one for each of the page's filters
    unit: str = ""
    brief: str = ""  # stands for the caption on a page that explains the chart itself
    everyone: str = ""  # the words of the caption that count the rows, which filters may cut

    @property
    def for_page(self) -> Row:
        return {key: value for key, value in vars(self).items() if key != "table"}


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


def estimates(
    name: str,
    caption: str,
    rows: Sequence[Row],
    column: str,
    axis: Axis,
    *,
    marks: Sequence[Row] = (),
    groups: Sequence[str] = (),
) -> Chart:
    """Draw a column that has its 95% interval in _low and _high. The caption gets the key."""
    rows = [
        row | {"center": row[column], "low": row[f"{column}_low"], "high": row[f"{column}_high"]}
        for row in rows
    ]
    n_bars = sum(row["low"] is not None for row in rows)
    caption = sentences(
        caption,
        "Bars are 95% intervals." if n_bars else None,
        "A mark alone has no interval." if 0 < n_bars < len(rows) else None,
        "A filled mark is clear: its p-value is under 0.05 after adjusting for all of the study's "
        "tests."
        if n_bars and any(row.get("is_clear") is not None for row in rows)
        else None,
    )
    return intervals(name, caption, rows, axis, marks=marks, groups=groups)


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
) -> Chart:
    """Draw a center and its intervals for each row, which has a `name` and some of _ENDS.

    A row may have a `group` and a line `below` its name, and is hollow if `is_clear` is False. Its
    `tags` decide whether the page's `filters` show it. A dot names its `row` by number. `groups`
    keeps their colours the same from chart to chart.
    """
    present = list(dict.fromkeys(row.get("group") for row in rows))
    styles = dict(zip(dict.fromkeys([*groups, *present]), itertools.cycle(STYLES.items())))
    cells: list[Row] = [
        {end: axis.place(row.get(end)) for end in _ENDS}
        | _about(row)
        | {"row": n, "tip": _tip(row, axis)}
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
    labels = [[*wrapped(row["name"]), *filter(None, [row.get("below")])] for row in rows]
    step = max([22, *(13 * len(label) + 6 for label in labels)])
    fixed, axes = [*ends, *(mark["value"] for mark in placed["marks"])], []
    choices = [(key, value) for key, values in (filters or {}).items() for value in values]
    for tag in [None, *choices]:
        shown = {c["row"]: c for c in cells if not tag or c["tags"].get(tag[0]) == tag[1]}
        runs = [dot["value"] for dot in placed["dots"] if dot["row"] in shown]
        if shown:
            axes.append({"tag": tag} | _axes(axis, list(shown.values()), [*fixed, *runs]))
    parameters, table = {"labels": labels, "step": step}, _table(rows, axis)
    return Chart("intervals", name, caption, datasets, table, parameters, axes, axis.unit.name)


def _about(row: Row) -> Row:
    """Return where a mark leads, and what the page's filters need to know of it."""
    return {key: row.get(key) for key in ("href", "tags", "model_id")}


def _axes(axis: Axis, cells: list[Row], places: list[float | None]) -> Row:
    """On a page, a far longer interval is cut so that the rest can be read. In a figure none is."""
    places = [*places, *(cell[end] for cell in cells for end in ("center", "recorded_center"))]
    spans = [(c["low"], c["high"]) for c in cells if None not in (c["low"], c["high"])]
    shown = axis.covering(places, spans)
    low, high = shown["domain"]
    ends = [end for span in spans for end in span]
    is_cut = any(not low <= end <= high for end in ends)
    return {"shown": shown, "whole": axis.covering([*places, *ends]) if is_cut else None}


def _style(color: str, shape: str, is_filled: bool) -> Row:
    return {"color": color, "shape": shape, "fill": color if is_filled else "white"}


def _tip(row: Row, axis: Axis) -> str:
    center, low, high = (axis.unit.text(row.get(end)) for end in _ENDS[:3])
    name = ", ".join(filter(None, [row["name"], row.get("round")]))
    return f"{name}: {center}" if row.get("low") is None else f"{name}: {center} ({low} to {high})"


def _table(rows: Sequence[Row], axis: Axis) -> list[Row]:
    used = [key for key in _COLUMNS if any(row.get(key) is not None for row in rows)]
    unit = "share, from 0 to 1" if axis.unit.name == "share" else axis.unit.label
    if axis.unit.name == "change of share":
        unit = "change of share, where 0.01 is a percentage point"
    return [{_COLUMNS[key]: row.get(key) for key in used} | {"unit": unit} for row in rows]


def reference(value: float) -> list[Row]:
    """Return the line that stands for no effect, or for what was promised."""
    return [{"value": value, "letter": "", "kind": "reference", "tip": ""}]


def paths(
    name: str, caption: str, points: Sequence[Row], rounds: Sequence[str], axis: Axis
) -> Chart:
    """Draw a panel for each `name`, with its `center`, `low` and `high` in each `round`."""
    names, points, caption = _panels(points, caption)
    cells: list[Row] = [
        _about(point)
        | {end: axis.place(point.get(end)) for end in _ENDS[:3]}
        | {"panel": names.index(point["name"]), "round": rounds.index(point["round"])}
        | {"tip": _tip(point, axis), "is_clear": bool(point.get("is_clear"))}
        for point in points
    ]
    parameters = axis.covering([cell[end] for cell in cells for end in _ENDS[:3]]) | {
        "unit": wrapped(axis.title, 18, 3),
        "labels": [wrapped(each, 14, 1) for each in rounds],
        "columns": [wrapped(each, 20, 2) for each in names],
    }
    table = _table(points, axis)
    return Chart("paths", name, caption, {"cells": cells}, table, parameters, unit=axis.unit.name)


def reliability(name: str, caption: str, points: Sequence[Row]) -> Chart:
    """Draw a panel for each `name`, from the rows of event_reliability."""
    names, points, caption = _panels(points, caption)
    columns = ("name", "probability", "n_questions", "observed_share", "recalibrated_probability")
    table = [{key: point[key] for key in columns} for point in points]
    cells = [row | {"panel": names.index(row["name"])} for row in table]
    parameters = {"columns": [wrapped(each, 20, 2) for each in names]}
    return Chart("reliability", name, caption, {"cells": cells}, table, parameters)


def options(name: str, caption: str, bars: Sequence[Row], question: Row) -> Chart:
    """Draw a panel for each `name`, with a bar as long as the `center` of each `option`."""
    names, bars, caption = _panels(bars, caption)
    options, truth = question["options"], question["true_option"]
    table = [{"name": b["name"], "option": b["option"], "probability": b["center"]} for b in bars]
    cells = [
        _about(bar)
        | {"panel": names.index(bar["name"]), "option": options.index(bar["option"])}
        | {"probability": bar["center"], "color": ORANGE if bar["option"] == truth else BLUE}
        | {"tip": f"{bar['name']}, {bar['option']}: {UNITS['share'].text(bar['center'])}"}
        for bar in bars
    ]
    labels = [" ".join(wrapped(each, 16, 2)) + (" ✓" if each == truth else "") for each in options]
    parameters = {"columns": [wrapped(each, 20, 2) for each in names], "tickLabels": labels}
    return Chart("options", name, caption, {"cells": cells}, table, parameters, unit="share")


def distributions(name: str, caption: str, bars: Sequence[Row]) -> Chart:
    """Draw a panel for each `question`, with the `share` of each `answer` for each `name`.

    The first benchmark is drawn as bars, and everyone else as marks.
    """
    questions = {bar["quantity_id"]: bar["question"] for bar in bars}
    answers = list(dict.fromkeys((bar["quantity_id"], bar["answer"]) for bar in bars))
    people = next((bar["model_id"] for bar in bars if bar["is_benchmark"]), None)
    names = {bar["model_id"]: bar["name"] for bar in bars if bar["model_id"] != people}
    cells = [
        {"panel": list(questions).index(bar["quantity_id"]), "share": bar["share"]}
        | {"answer": answers.index((bar["quantity_id"], bar["answer"]))}
        | {"who": None if bar["model_id"] == people else list(names).index(bar["model_id"])}
        | {"tip": f"{bar['name']}, {bar['answer']}: {UNITS['share'].text(bar['share'])}"}
        for bar in bars
    ]
    labels = [wrapped(answer, 28, 1)[0] for _, answer in answers]
    parameters = {
        "columns": [wrapped(each, 20, 2) for each in questions.values()],
        "labels": labels,
        "tickLabels": [wrapped(each, 24, 1)[0] for each in names.values()],
        "gutter": 11 + 6.5 * max(map(len, labels)),
    }
    columns = ("question", "name", "answer", "share", "n_personas")
    table = [{key: bar[key] for key in columns} for bar in bars]
    return Chart("distributions", name, caption, {"cells": cells}, table, parameters, unit="share")


def _panels(points: Sequence[Row], caption: str) -> tuple[list[str], list[Row], str]:
    """Return the names of the panels that are drawn, their points, and the caption."""
    names = list(dict.fromkeys(point["name"] for point in points))
    if len(names) > _MOST_PANELS:
        names, caption = names[:_MOST_PANELS], f"{caption} Only the first {_MOST_PANELS} are drawn."
    return names, [point for point in points if point["name"] in names], caption
