"""A pool's picture in a notebook. Plain SVG shows in every front end, and needs no JavaScript."""

from html import escape

from udfs.mixture import Floats
from warehouse.exporting.formats import one_line
from warehouse.exporting.notation import Notation

_LEFT, _WIDTH, _BASE, _HEIGHT = 10, 500, 170, 115


def sketch(title: str, scale: str, masses: Floats, places: Floats, values: Floats) -> str:
    """`values` are the 1, 5, 50, 95 and 99% quantiles. The middle three have `places`, 0 to 1."""
    write = Notation.for_values(values.tolist(), digits=3)
    first, low, median, high, last = map(write, values)
    step, heights = _WIDTH / len(masses), masses / (masses.max() or 1) * _HEIGHT
    outline = "".join(f"V{_BASE - height:.1f}h{step:.2f}" for height in heights)
    start, middle, end = _LEFT + places * _WIDTH
    axis = f", on a {scale} scale" if scale != "linear" else ""
    return f"""<svg xmlns="http://www.w3.org/2000/svg" width="520" height="205" role="img"
font-family="sans-serif" font-size="12" fill="#1c2530" style="background:#fff">
<text x="{_LEFT}" y="18" font-size="14" font-weight="bold">{escape(one_line(title))}</text>
<text x="{_LEFT}" y="37">Median {median}, 90% interval {low} to {high}{axis}</text>
<path d="M{_LEFT} {_BASE}{outline}V{_BASE}z" fill="#a9cbe0"/>
<path d="M{start:.1f} {_BASE + 6}H{end:.1f}" stroke="#0b5c8a" stroke-width="2"/>
<circle cx="{middle:.1f}" cy="{_BASE + 6}" r="4" fill="#0b5c8a"/>
<text x="{_LEFT}" y="198">{first}</text>
<text x="{_LEFT + _WIDTH}" y="198" text-anchor="end">{last}</text>
</svg>"""
