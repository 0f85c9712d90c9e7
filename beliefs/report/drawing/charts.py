"""The charts, as Vega-Lite specifications that name their data and hold none.

So each is built once, and serves every page and every saved figure.
"""

from typing import Any

import altair as alt
from altair.utils.schemapi import debug_mode

Spec = dict[str, Any]
INK, MUTED, GRID = "#1c2530", "#5b6672", "#e6e9ed"
BLUE, PALE_BLUE, ORANGE, PURPLE, GREEN = "#0b5c8a", "#6aa5c8", "#c4560a", "#7a3e9d", "#1d7a4f"
# Each colour has a shape, so that groups stay apart in grey.
STYLES = {BLUE: "circle", ORANGE: "square", GREEN: "triangle-up", PURPLE: "diamond", MUTED: "cross"}
_PARAMETERS = {
    "labels": [],
    "columns": [],
    "domain": [0, 1],
    "ticks": [],
    "tickLabels": [],
    "unit": [""],
}
_CONFIG = {
    "font": "Helvetica, Arial, 'Liberation Sans', sans-serif",
    "view": {"stroke": None},
    "axis": {
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "labelColor": INK,
        "titleColor": INK,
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
    "header": {"labelFontSize": 12, "labelColor": INK, "labelPadding": 4},
    "facet": {"spacing": 18},
    "bar": {"color": BLUE},
}


def specifications() -> dict[str, Spec]:
    charts = (intervals, paths, reliability, options, distributions, density, cdf, histogram, heat)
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
        titleLineHeight=14,
        values=alt.ExprRef("ticks"),
        labelExpr="tickLabels[indexof(ticks, datum.value)]",
        labelOverlap=True,
        labelSeparation=10,
        labelFlush=False,
        orient=orient,
    )
    scale = alt.Scale(domain=alt.ExprRef("domain"), clamp=True, nice=False, zero=False)
    return channel(f"{field}:Q", axis=axis, scale=scale)


def _styled(chart: Any) -> Any:
    """Draw points whose rows name their own look."""
    return chart.mark_point(size=70, opacity=1, strokeWidth=1.5).encode(
        alt.Shape("shape:N", scale=None),
        alt.Stroke("color:N", scale=None),
        alt.Fill("fill:N", scale=None),
    )


def intervals() -> Any:
    """Centers and intervals by row, over single runs, a review range and reference lines."""
    said = {"tooltip": "tip:N", "description": "tip:N"}
    cells = _data("cells").encode(y=_rows(), href="href:N", **said)
    kinds = ["true", "reported", "bias-corrected", "reference"]
    color = alt.Color("kind:N", legend=None).scale(domain=kinds, range=[INK, ORANGE, PURPLE, MUTED])
    dashes = [[1, 0], [7, 4], [2, 3], [4, 3]]
    dash = alt.StrokeDash("kind:N", legend=None).scale(domain=kinds, range=dashes)
    marks = _data("marks").encode(_value("value"), color, **said)
    band = _data("band").transform_calculate(low="isValid(datum.low) ? datum.low : domain[0]")
    below = alt.value(alt.ExprRef("height + 16 + 16 * datum.line"))
    legend = _data("legend").encode(x=alt.value(6), y=below)
    arrowheads = [
        cells.transform_filter(f"isValid(datum.{end}) && datum.{end} {beyond}")
        .mark_point(color=BLUE, filled=True, size=70, shape=f"triangle-{side}")
        .encode(_value(end))
        for end, beyond, side in (("low", "< domain[0]", "left"), ("high", "> domain[1]", "right"))
    ]
    return alt.layer(
        band.mark_rect(color="#f3e3c3", opacity=0.7).encode(_value("low"), x2="high:Q"),
        marks.mark_rule(strokeWidth=1.5).encode(dash),
        marks.mark_text(fontWeight="bold", fontSize=12, y=alt.ExprRef("height + 9")).encode(
            text="letter:N"
        ),
        _styled(legend),
        legend.mark_text(align="left", dx=10, fontSize=12, color=INK).encode(text="text:N"),
        cells.transform_filter("isValid(datum.low)")
        .mark_rule(color=PALE_BLUE, strokeWidth=2)
        .encode(_value("low"), x2="high:Q"),
        cells.transform_filter("isValid(datum.inner_low)")
        .mark_rule(color=PALE_BLUE, strokeWidth=7)
        .encode(_value("inner_low"), x2="inner_high:Q"),
        *arrowheads,
        _data("dots")
        .mark_circle(color=INK, size=24, opacity=0.4, yOffset=8)
        .encode(_value("value"), y=_rows(), href="href:N", **said),
        cells.transform_filter("isValid(datum.recorded_center)")
        .mark_point(color=ORANGE, shape="diamond", size=110, opacity=1)
        .encode(_value("recorded_center")),
        _styled(cells).encode(_value("center")),
    )


def _in_panels(height: int | alt.Step, *layers: Any) -> Any:
    """Panels are numbers into `columns`. Whoever draws them sets their width and their columns."""
    header = alt.Header(labelExpr="columns[datum.value]", labelLineHeight=13)
    panel = alt.layer(*layers, data=alt.NamedData("cells")).properties(height=height)
    # A shared axis would also be drawn beneath the empty places of the last row.
    return panel.facet(alt.Facet("panel:O", title=None, header=header)).resolve_axis(
        x="independent"
    )


def paths() -> Any:
    """A line for each model, with the noise of each change, over the level at which it began."""
    axis = alt.Axis(labelExpr="labels[datum.value]", labelAngle=-45, labelOverlap=True)
    rounds = alt.X("round:O", title=None, axis=axis, scale=alt.Scale(type="point", padding=0.4))
    points, center = alt.Chart().encode(rounds), _value("center", alt.Y, "left")
    fill = alt.condition("datum.is_clear", alt.value(ORANGE), alt.value("white"))
    stroke = alt.condition("datum.is_clear", alt.value(INK), alt.value(BLUE))
    return _in_panels(
        110,
        alt.Chart()
        .transform_filter("datum.round == 0")
        .mark_rule(color=MUTED, strokeDash=[4, 3])
        .encode(center),
        points.transform_filter("isValid(datum.low)")
        .mark_rule(color=PALE_BLUE, strokeWidth=2)
        .encode(_value("low", alt.Y, "left"), y2="high:Q"),
        points.mark_line(color=BLUE, strokeWidth=1.5).encode(center),
        points.mark_point(size=50, opacity=1, strokeWidth=1.5).encode(
            center, fill=fill, stroke=stroke, tooltip="tip:N", description="tip:N", href="href:N"
        ),
    )


def reliability() -> Any:
    """How often events happened, against the chance that they were given."""

    def chance(channel: Any, field: str, title: Any) -> Any:
        axis = alt.Axis(format="%", values=[0, 0.5, 1], title=title, labelFlush=True)
        return channel(f"{field}:Q", axis=axis, scale=alt.Scale(domain=[0, 1]))

    stated = alt.Chart().encode(chance(alt.X, "probability", "Stated chance"))
    size = alt.Size("n_questions:Q", legend=None, scale=alt.Scale(range=[0, 160], zero=True))
    return _in_panels(
        130,
        alt.Chart()
        .transform_aggregate(n="count()")
        .mark_rule(color=MUTED, strokeDash=[4, 3])
        .encode(x=alt.datum(0), y=alt.datum(0), x2=alt.datum(1), y2=alt.datum(1)),
        stated.mark_circle(color=PALE_BLUE, opacity=0.6).encode(
            chance(alt.Y, "observed_share", "Happened"), size
        ),
        stated.mark_line(color=BLUE).encode(chance(alt.Y, "recalibrated_probability", "Happened")),
    )


def options() -> Any:
    """A bar for each option. Options are numbers into `tickLabels`."""
    chance = alt.Axis(format="%", values=[0, 0.5, 1], title="Chance", labelFlush=True)
    named = alt.Axis(labelExpr="tickLabels[datum.value]", labelLimit=400)
    bars = (
        alt.Chart()
        .mark_bar()
        .encode(
            alt.X("probability:Q", axis=chance, scale=alt.Scale(domain=[0, 1])),
            alt.Y("option:O", title=None, axis=named),
            alt.Color("color:N", scale=None),
            tooltip="tip:N",
            description="tip:N",
            href="href:N",
        )
    )
    return _in_panels(alt.Step(18), bars)


def distributions() -> Any:
    """A survey's answers. Answers are numbers into `labels`, and `who` into `tickLabels`."""
    named = alt.Axis(labelExpr="labels[datum.value]", labelLimit=400, labelPadding=11)
    share = alt.Axis(format="%", tickCount=2, title=None, labelFlush=True, labelSeparation=6)
    rows = alt.Chart().encode(
        alt.X("share:Q", axis=share),
        alt.Y("answer:O", title=None, axis=named),
        tooltip="tip:N",
        description="tip:N",
    )
    legend = alt.Legend(title=None, orient="top", labelExpr="tickLabels[datum.value]", columns=2)
    marks = rows.transform_filter("isValid(datum.who)").encode(
        alt.Color("who:O", legend=legend).scale(range=list(STYLES)),
        alt.Shape("who:O", legend=legend).scale(range=list(STYLES.values())),
    )
    return _in_panels(
        alt.Step(14),
        rows.transform_filter("!isValid(datum.who)").mark_bar(color="#c5ccd3"),
        marks.mark_point(size=45, opacity=1, strokeWidth=1.5),
    ).resolve_scale(x="independent", y="independent")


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
    axis = alt.Axis(format="%", values=[0, 0.2, 0.4, 0.6, 0.8, 1], grid=False)
    x = alt.X("low:Q", title="Chance given to values below the truth", axis=axis)
    y = alt.Y("n_forecasts:Q", title="Answers", axis=alt.Axis(tickMinStep=1, tickCount=5))
    bars = _data("points").mark_bar(stroke="white")
    return bars.encode(x.scale(domain=[0, 1]), y, x2="high:Q", y2=alt.datum(0)).properties(
        height=200
    )


def heat() -> Any:
    """The saved form of the overview's table of who answers high and who low."""
    legend = alt.Legend(
        title="Offset, in widths", orient="bottom", values=[-0.3, 0, 0.3], gradientLength=160
    )
    colors = alt.Scale(
        domain=[-0.3, 0, 0.3],
        range=["#2f86bb", "#f4f4f1", "#dd7324"],
        clamp=True,
        interpolate="lab",
    )
    axis = alt.Axis(orient="top", labelAngle=-90, labelExpr="columns[datum.value]", labelLimit=150)
    squares = _data("cells").encode(alt.X("column:O", title=None, axis=axis), _rows())
    # In grey, only the signs tell high from low.
    signs = squares.transform_calculate(
        sign="datum.offset > 0.05 ? '+' : datum.offset < -0.05 ? '−' : ''"
    )
    return alt.layer(
        squares.mark_rect(stroke="white").encode(
            alt.Color("offset:Q", scale=colors, legend=legend)
        ),
        signs.mark_text(fontSize=12, color=INK).encode(text="sign:N"),
    )
