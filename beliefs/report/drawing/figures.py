"""Save a chart for a manuscript: as PDF, SVG and PNG, with its caption and its data."""

import re
import subprocess
import sys
from collections.abc import Iterator

import vl_convert

from beliefs.report.drawing.charts import Spec
from beliefs.report.drawing.plots import Chart
from beliefs.report.words import Row
from warehouse.errors import StudyError
from warehouse.exporting.formats import to_csv
from warehouse.exporting.layouts import SYNTHETIC, Text

# A chart is laid out in pixels, of which 96 make an inch. So its type of 12 pixels is 9 points.
WIDE, NARROW, _TALLEST = 624, 326, 864
_POINTS = 72 / 96
_MOST_ROWS, _ROWS_HEIGHT, _PANEL = 50, 690, 125
_SIZE = re.compile(r'width="([\d.]+)" height="([\d.]+)"')


def check_renderer() -> None:
    """It reserves far more addresses than it uses, and aborts its process if it may not."""
    if sys.platform == "win32":
        return
    import resource

    if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
        return
    trial = "import vl_convert; vl_convert.vegalite_to_svg({'mark': 'point'})"
    if subprocess.run([sys.executable, "-P", "-c", trial], capture_output=True).returncode:
        raise StudyError(
            "The report's figures cannot be drawn under this limit on virtual memory (ulimit -v). "
            "Lift it, or copy the study to another computer and run `beliefs report` there."
        )


def figure_files(chart: Chart, spec: Spec, is_synthetic: bool) -> Iterator[tuple[str, bytes]]:
    """Yield each file's suffix and content, or nothing if the figure would not fit on a page."""
    parameters = chart.parameters
    if chart.axes:
        parameters = parameters | (chart.axes[0]["whole"] or chart.axes[0]["shown"])
    if "step" in parameters and len(parameters["labels"]) > _MOST_ROWS:
        return
    spec = _sized(spec, parameters) | {
        "datasets": {
            name: [row | {"href": None} for row in rows] for name, rows in chart.datasets.items()
        },
        "params": [p | {"value": parameters.get(p["name"], p["value"])} for p in spec["params"]],
        "padding": 4,
    }
    if is_synthetic:  # which must show wherever the figure goes
        look = {"orient": "bottom", "anchor": "start", "fontSize": 12, "fontWeight": "normal"}
        spec["title"] = {"text": "Synthetic data", **look}
    svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
    width, height = map(float, _SIZE.findall(svg)[0])
    if width > WIDE and "facet" in spec:  # the panels' labels took more room than was left for them
        spec["spec"]["width"] -= (width - WIDE) / spec["columns"] + 1
        svg = vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
        width, height = map(float, _SIZE.findall(svg)[0])
    if height > _TALLEST:
        return

    def in_points(unit: str) -> str:
        size = f'width="{width * _POINTS:g}{unit}" height="{height * _POINTS:g}{unit}"'
        return _SIZE.sub(size, svg, count=1)

    yield "svg", in_points("pt").encode()
    yield "pdf", vl_convert.svg_to_pdf(in_points(""))  # which takes a bare number for points
    yield "png", vl_convert.svg_to_png(in_points(""), ppi=300)
    yield "txt", f"{chart.caption}{' Synthetic data.' if is_synthetic else ''}\n".encode()
    rows = [row | {"data": SYNTHETIC} if is_synthetic else row for row in chart.table]
    yield "csv", to_csv([list(rows[0]), *([*map(_field, row.values())] for row in rows)]).encode()


def _sized(spec: Spec, parameters: Row) -> Spec:
    """The report's draw.js does the same, for the room that a page has."""
    width = parameters.get("width", WIDE)
    if "facet" in spec:
        # Either each panel has its own labels, in a gutter, or all share those on the left.
        gutter, labels = parameters.get("gutter", 0), parameters.get("tickLabels") or ["100%"]
        room = width - (10 if gutter else 65 + 7 * max(map(len, labels)))
        n_columns = int(max(min(room // max(_PANEL, gutter + 100), len(parameters["columns"])), 1))
        panel = min(room // n_columns - gutter - spec["config"]["facet"]["spacing"], 2 * _PANEL)
        return spec | {"columns": n_columns, "spec": spec["spec"] | {"width": panel}}
    spec = spec | {"width": width, "autosize": {"type": "fit-x", "contains": "padding"}}
    if "step" in parameters:
        labels = parameters["labels"]
        tightest = (13 * max(map(len, labels)) + 1) * len(labels)
        spec["height"] = max(min(parameters["step"] * len(labels), _ROWS_HEIGHT), tightest)
    return spec


def _field(value: str | float | bool | None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return Text(value)
    return "" if value is None else f"{value:.12g}"
