"""The charts, as Vega-Lite specifications that name their data and hold none.

So each is built once, and serves every page and every saved figure.
"""

from typing import Any

import altair as alt
from altair.utils.schemapi import debug_mode

Spec = dict[str, Any]
INK, MUTED, GRID = "#1c2530", "#5b6672", "#e6e9ed"
BLUE, PALE_BLUE, ORANGE = "#0b5c8a", "#6aa5c8", "#c4560a"
_CONFIG = {
    "font": "Helvetica, Arial, 'Liberation Sans', sans-serif",
    "view": {"stroke": None},
    "axis": {
        **{
            "labelFontSize": 12,
            "titleFontSize": 12,
            "titleFontWeight": "normal",
            "titleLimit": 320,
        },
        **{
            "labelColor": INK,
            "titleColor": MUTED,
            "gridColor": GRID,
            "domain": False,
            "ticks": False,
        },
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
    charts = (strip, heat, cdf, shifts, coverage, histogram, curve)
    # Vega-Lite takes an expression as an axis title, which its published schema does not allow.
    with debug_mode(False):
        specs = {chart.__name__: chart().to_dict(validate=False) for chart in charts}
    return {name: spec | {"config": _CONFIG} for name, spec in specs.items()}


def _data(name: str) -> Any:
    return alt.Chart(alt.NamedData(name))


def _rows(**axis: Any) -> Any:
    """Labelled rows, in the order of the parameter `order`."""
    scale = alt.Scale(domain=alt.ExprRef("order"))
    return alt.Y(
        "label:N",
        title=None,
        scale=scale,
        axis=alt.Axis(
            labelExpr="truncate(datum.value, labelLimit / 6, 'center')", labelLimit=400, **axis
        ),
    )


def _value(field: str, orient: Any = "top") -> Any:
    """The axis is on top, where a long list of models does not hide it."""
    axis = alt.Axis(title=alt.ExprRef("unit"), tickCount=6, orient=orient)
    return alt.X(f"{field}:Q", axis=axis, scale=alt.Scale(zero=False))


def _tip(**fields: str) -> list[Any]:
    numbers = [
        alt.Tooltip(f"{name}:Q", title=title, format=".4~g") for name, title in fields.items()
    ]
    return [alt.Tooltip("name:N", title="Name"), *numbers]


def _finish(chart: Any, height: Any) -> Any:
    defaults = {"order": [], "columns": [], "unit": "", "labelLimit": 190}
    parameters = [alt.param(name=name, value=value) for name, value in defaults.items()]
    sized = chart if height is None else chart.properties(height=height)
    return sized.add_params(*parameters)


def strip() -> Any:
    """Intervals and centers by model, over single runs, a review range and published figures."""
    tip = _tip(center="Center", p05="5%", p95="95%")
    cells = _data("cells").encode(y=_rows(), href="href:N", tooltip=tip)
    layers = [
        _data("band").mark_rect(color="#f3e3c3", opacity=0.7).encode(_value("low"), x2="high:Q"),
        _data("marks")
        .mark_rule(color=ORANGE, strokeDash=[4, 3])
        .encode(_value("value"), tooltip=_tip(value="Figure")),
        cells.mark_rule(color=PALE_BLUE, strokeWidth=2).encode(_value("p05"), x2="p95:Q"),
        cells.transform_filter("isValid(datum.p25)")
        .mark_rule(color=PALE_BLUE, strokeWidth=7)
        .encode(_value("p25"), x2="p75:Q"),
        _data("runs")
        .mark_circle(color=INK, size=28, opacity=0.4, yOffset=9)
        .encode(_value("point"), y=_rows(), href="href:N", tooltip=_tip(point="Point")),
        cells.mark_circle(color=BLUE, size=95, opacity=1, stroke="white").encode(_value("center")),
    ]
    return _finish(alt.layer(*layers), alt.Step(26))


def heat() -> Any:
    legend = alt.Legend(
        title="Offset, in mean 90% widths",
        orient="top",
        gradientLength=170,
        tickCount=5,
    )
    colors = alt.Scale(
        domain=[-0.3, 0, 0.3], range=[BLUE, "#f4f4f1", ORANGE], clamp=True, interpolate="lab"
    )
    axis = alt.Axis(orient="top", labelAngle=-55, labelLimit=150)
    chart = (
        _data("cells")
        .mark_rect(stroke="white", invalid=None)
        .encode(
            x=alt.X(
                "column:N", title=None, axis=axis, scale=alt.Scale(domain=alt.ExprRef("columns"))
            ),
            y=_rows(),
            color=alt.Color("offset:Q", scale=colors, legend=legend),
            href="href:N",
            tooltip=_tip(center="Center", offset="Offset in widths"),
        )
    )
    return _finish(chart.properties(width=alt.Step(22)), alt.Step(22))


def cdf() -> Any:
    chance = alt.Y(
        "level:Q", title="Chance of a lower value", axis=alt.Axis(format="%", tickCount=5)
    )
    return _finish(
        _data("points")
        .mark_line(color=BLUE)
        .encode(_value("value", "bottom"), chance, order="level:Q"),
        220,
    )


def shifts() -> Any:
    """A value for each row, as a stem from zero."""
    base = _data("cells").encode(
        _value("value"), y=_rows(), href="href:N", tooltip=_tip(value="Value")
    )
    zero = _data("cells").mark_rule(color=MUTED).encode(x=alt.datum(0))
    stems = base.mark_rule(color=PALE_BLUE, strokeWidth=2).encode(x2=alt.datum(0))
    return _finish(zero + stems + base.mark_circle(color=BLUE, size=80, opacity=1), alt.Step(22))


def coverage() -> Any:
    axis = alt.Axis(title="Intervals that held the truth", format="%", tickCount=5)
    x = alt.X("value:Q", axis=axis, scale=alt.Scale(domain=[0, 1]))
    kinds = ["50% interval", "90% interval"]
    legend = alt.Legend(title=None, orient="top")
    color = alt.Color("kind:N", scale=alt.Scale(domain=kinds, range=[ORANGE, BLUE]), legend=legend)
    shape = alt.Shape(
        "kind:N", scale=alt.Scale(domain=kinds, range=["diamond", "circle"]), legend=legend
    )
    targets = [
        _data("points").mark_rule(color=ink, strokeDash=[4, 3]).encode(x=alt.datum(level))
        for level, ink in ((0.5, ORANGE), (0.9, BLUE))
    ]
    points = _data("points").mark_point(filled=True, size=100, opacity=0.9)
    points = points.encode(
        x, _rows(grid=True), color, shape, href="href:N", tooltip=_tip(value="Coverage")
    )
    return _finish(alt.layer(*targets, points), alt.Step(24))


def histogram() -> Any:
    bins = alt.Bin(extent=[0, 1], step=0.1)
    x = alt.X(
        "pit:Q", bin=bins, title="Chance given to values below the truth", axis=alt.Axis(format="%")
    )
    y = alt.Y("count():Q", title="Cells", axis=alt.Axis(tickMinStep=1, tickCount=5))
    return _finish(_data("points").mark_bar().encode(x, y), 220)


def curve() -> Any:
    """A finding's value in each specification, above the choices that made it."""
    x = alt.X("place:O", axis=None)
    kinds = ["Holds", "Does not hold"]
    color = alt.Color("kind:N", scale=alt.Scale(domain=kinds, range=[BLUE, ORANGE]), legend=None)
    shape = alt.Shape(
        "kind:N", scale=alt.Scale(domain=kinds, range=["circle", "diamond"]), legend=None
    )
    y = alt.Y(
        "value:Q",
        axis=alt.Axis(title=alt.ExprRef("unit"), tickCount=4),
        scale=alt.Scale(zero=False),
    )
    base = _data("points").encode(x, color, shape, tooltip=_tip(value="Value"))
    values = base.mark_point(filled=True, size=60, opacity=1).encode(y)
    choices = base.transform_flatten(["choices"], ["label"]).mark_point(
        filled=True, size=30, opacity=1
    )
    panels = (
        values.properties(height=100, width=210),
        choices.encode(_rows(grid=True)).properties(height=alt.Step(14), width=210),
    )
    return _finish(alt.vconcat(*panels, spacing=8), None)
