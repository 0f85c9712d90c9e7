"""The charts, as Vega-Lite specifications that name their data and hold none.

So each is built once, and serves every page and every saved figure.
"""

from typing import Any

import altair as alt
from altair.utils.schemapi import debug_mode

Spec = dict[str, Any]
INK, MUTED, GRID = "#1c2530", "#5b6672", "#e6e9ed"
BLUE, PALE_BLUE, ORANGE, PURPLE = "#0b5c8a", "#6aa5c8", "#c4560a", "#7a3e9d"
_PARAMETERS = {
    "labels": [],
    "columns": [],
    "domain": [0, 1],
    "ticks": [],
    "tickLabels": [],
    "unit": "",
}
_CONFIG = {
    "font": "Helvetica, Arial, 'Liberation Sans', sans-serif",
    "view": {"stroke": None},
    "axis": {
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "titleLimit": 300,
        "labelColor": INK,
        "titleColor": MUTED,
        "gridColor": GRID,
        "domain": False,
        "ticks": False,
        "labelPadding": 6,
    },
    "legend": {
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "titleLimit": 400,
    },
    "title": {
        "anchor": "start",
        "fontSize": 15,
        "color": INK,
        "subtitleColor": MUTED,
        "limit": 900,
    },
    "bar": {"color": BLUE},
}


def specifications() -> dict[str, Spec]:
    charts = (intervals, paths, density, cdf, histogram, heat)
    parameters = [alt.param(name=name, value=value) for name, value in _PARAMETERS.items()]
    # Vega-Lite takes expressions in places where its published schema does not allow them.
    with debug_mode(False):
        specs = {c.__name__: c().add_params(*parameters).to_dict(validate=False) for c in charts}
    return {name: spec | {"config": _CONFIG} for name, spec in specs.items()}


def _data(name: str) -> Any:
    return alt.Chart(alt.NamedData(name))


def _rows(**axis: Any) -> Any:
    """Rows are numbers into `labels`, which holds the lines of each one's name."""
    lines = "labels[datum.value]"
    offset = alt.ExprRef(f"(1 - length({lines})) * 6.5")
    named = alt.Axis(
        labelExpr=lines, labelLimit=400, labelLineHeight=13, labelOffset=offset, **axis
    )
    return alt.Y("row:O", title=None, axis=named)


def _value(field: str, channel: Any = alt.X, orient: Any = "top") -> Any:
    """The axis is on top, where a long list of rows does not hide it."""
    axis = alt.Axis(
        title=alt.ExprRef("unit"),
        values=alt.ExprRef("ticks"),
        labelExpr="tickLabels[indexof(ticks, datum.value)]",
        labelOverlap=True,
        labelSeparation=10,
        labelFlush=False,
        orient=orient,
    )
    scale = alt.Scale(domain=alt.ExprRef("domain"), clamp=True, nice=False, zero=False)
    return channel(f"{field}:Q", axis=axis, scale=scale)


def intervals() -> Any:
    """Centers and intervals by row, over single runs, a review range and reference lines."""
    said = {"tooltip": "tip:N", "description": "tip:N"}
    cells = _data("cells").encode(y=_rows(), href="href:N", **said)
    kinds = ["true", "reported", "bias-corrected", "reference"]
    color = alt.Color("kind:N", legend=None).scale(domain=kinds, range=[INK, ORANGE, PURPLE, MUTED])
    dashes = [[1, 0], [7, 4], [2, 3], [4, 3]]
    dash = alt.StrokeDash("kind:N", legend=None).scale(domain=kinds, range=dashes)
    marks = _data("marks").encode(_value("value"), color, **said)
    shape = alt.Shape("shape:N", scale=None)
    return alt.layer(
        _data("band").mark_rect(color="#f3e3c3", opacity=0.7).encode(_value("low"), x2="high:Q"),
        marks.mark_rule(strokeWidth=1.5).encode(dash),
        marks.mark_text(fontWeight="bold", y=alt.ExprRef("height + 9")).encode(text="letter:N"),
        cells.transform_filter("isValid(datum.low)")
        .mark_rule(color=PALE_BLUE, strokeWidth=2)
        .encode(_value("low"), x2="high:Q"),
        cells.transform_filter("isValid(datum.inner_low)")
        .mark_rule(color=PALE_BLUE, strokeWidth=7)
        .encode(_value("inner_low"), x2="inner_high:Q"),
        _data("cuts")
        .mark_point(color=BLUE, filled=True, size=70)
        .encode(_value("value"), _rows(), shape),
        _data("dots")
        .mark_circle(color=INK, size=28, opacity=0.4, yOffset=9)
        .encode(_value("value"), y=_rows(), href="href:N", **said),
        cells.transform_filter("isValid(datum.other)")
        .mark_point(color=ORANGE, shape="diamond", size=110, opacity=1)
        .encode(_value("other")),
        cells.mark_circle(color=BLUE, size=95, opacity=1, stroke="white").encode(_value("center")),
    )


def paths() -> Any:
    axis = alt.Axis(labelExpr="labels[datum.value]", labelAngle=0, labelOverlap=True)
    legend = alt.Legend(title=None, orient="bottom", columns=2, labelLimit=130, symbolLimit=20)
    base = _data("cells").encode(
        alt.X("row:O", title=None, axis=axis, scale=alt.Scale(type="point", padding=0.2)),
        _value("value", alt.Y, "left"),
        alt.Color("name:N", legend=legend, scale=alt.Scale(scheme="tableau20")),
    )
    points = base.mark_circle(size=60, opacity=1).encode(tooltip="tip:N", href="href:N")
    return (base.mark_line() + points).properties(height=220)


def density() -> Any:
    height = alt.Y("mass:Q", title="Higher is more likely", axis=alt.Axis(labels=False, grid=False))
    area = _data("points").mark_area(
        color=PALE_BLUE, line={"color": BLUE}, interpolate="step-after"
    )
    return area.encode(_value("value", orient="bottom"), height).properties(height=200)


def cdf() -> Any:
    axis = alt.Axis(format="%", tickCount=5)
    chance = alt.Y("level:Q", title="Chance of a lower value", axis=axis).scale(domain=[0, 1])
    line = _data("points").mark_line(color=BLUE)
    return line.encode(_value("value", orient="bottom"), chance).properties(height=200)


def histogram() -> Any:
    bins, axis = alt.Bin(extent=[0, 1], step=0.1), alt.Axis(format="%")
    x = alt.X("pit:Q", bin=bins, title="Chance given to values below the truth", axis=axis)
    y = alt.Y("count():Q", title="Forecasts", axis=alt.Axis(tickMinStep=1, tickCount=5))
    return _data("points").mark_bar().encode(x, y).properties(height=200)


def heat() -> Any:
    """The saved form of the overview's table of who answers high and who low."""
    legend = alt.Legend(title="Offset, in usual 90% widths", orient="top", tickCount=5)
    colors = alt.Scale(
        domain=[-0.3, 0, 0.3], range=[BLUE, "#f4f4f1", ORANGE], clamp=True, interpolate="lab"
    )
    axis = alt.Axis(orient="top", labelAngle=-55, labelExpr="columns[datum.value]")
    squares = _data("cells").mark_rect(stroke="white")
    return squares.encode(
        alt.X("column:O", title=None, axis=axis),
        _rows(),
        alt.Color("offset:Q", scale=colors, legend=legend),
    ).properties(width=alt.Step(22))
