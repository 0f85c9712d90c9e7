"""An axis on a quantity's own scale, with labels in its own notation.

Vega has no logit scale and cannot write "9.65 billion", so charts are given places and ticks.
"""

import math
import statistics
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

from beliefs.report.tables import labelled
from beliefs.report.words import Row
from beliefs.scales import Scale
from warehouse.exporting.units import Unit

_MOST_TICKS = 8
_LONGEST = 5  # an interval that is more than so many times the usual length may be cut


@dataclass(frozen=True)
class Axis:
    """`neutral` is the value of no effect. It is always shown, with a tick past each effect."""

    title: str
    unit: Unit
    frame: Scale = field(default_factory=Scale)
    neutral: float | None = None

    @classmethod
    def of(cls, quantity: Row, title: str) -> "Axis":
        """Return the axis of a question's own answers."""
        scale = quantity["frame"].scale
        is_named = (quantity["unit"] or "").lower() in title.lower().split()
        about = [
            None if is_named else quantity["unit"],
            None if scale == "linear" else f"{scale} scale",
        ]
        title = f"{title} ({', '.join(filter(None, about))})".removesuffix(" ()")
        return cls(title, quantity["measure"], quantity["frame"])

    @classmethod
    def in_unit(cls, title: str, unit: Unit, has_neutral: bool = True) -> "Axis":
        frame = Scale("log" if unit.name == "ratio" else "linear")
        neutral = unit.neutral if has_neutral and unit.name != "share" else None
        return cls(labelled(title, unit), unit, frame, neutral)

    def place(self, value: float | None) -> float | None:
        """Return where a value lies on the working scale, or None if it is off the scale."""
        if value is None or self.frame.scale == "linear":
            return value
        t = min(float(self.frame.to_working(value)), self.frame.floors[1])
        return t if math.isfinite(t) else None

    def covering(
        self, places: Sequence[float | None], intervals: Sequence[tuple[float, float]] = ()
    ) -> Row:
        """Return a chart's parameters. All places fit, and a far longer interval is cut.

        >>> from warehouse.exporting.units import UNITS
        >>> Axis("x", UNITS["score"]).covering([2], [(1, 3), (1, 3), (1, 500)])["tickLabels"]
        ['1', '2', '3', '4', '5']
        >>> ratios = Axis.in_unit("x", UNITS["ratio"])
        >>> ratios.covering([ratios.place(0.15), ratios.place(1.6)])["tickLabels"]
        ['0.1', '0.2', '0.5', '1', '2']
        """
        middle = self.place(self.neutral)
        shown = [place for place in (*places, middle) if place is not None]
        if intervals:
            usual = statistics.median_low(b - a for a, b in intervals) or math.inf
            kept = [end for a, b in intervals if b - a <= _LONGEST * usual for end in (a, b)]
            ends = [end for interval in intervals for end in interval]
            shown += [max(min(ends), min(kept) - usual), min(max(ends), max(kept) + usual)]
        least, most = min(shown, default=0), max(shown, default=0)
        margin = (most - least) / 40 if most - least > 1e-12 * abs(most) else abs(most) / 10 or 1
        low, high = least - margin, most + margin
        effects = [place for place in places if place is not None and middle is not None]
        for _ in range(60):
            ticks = self.ticks(low, high)
            at = [self.place(tick) or 0 for tick in ticks]
            if effects and min(effects) < min(at, default=math.inf) - margin / 10:
                low -= margin
            elif effects and max(effects) > max(at, default=-math.inf) + margin / 10:
                high += margin
            else:
                break
        return {
            "domain": [low, high],
            "ticks": at,
            "tickLabels": list(map(self.unit.in_full, ticks)),  # so that no two read the same
            "unit": textwrap.wrap(self.title, 30, max_lines=4, placeholder=" …"),
        }

    def ticks(self, low: float, high: float) -> list[float]:
        """Return round values that lie between two places."""
        start, end = self.frame.from_working([low, high]).tolist()
        lower, upper = self.frame.lower or 0, self.frame.upper or 1
        candidates = _round_numbers(start, end)
        for digits in ((1, 2, 5), (1,)) if self.frame.scale != "linear" else ():
            gaps = [digit * 10.0**power for power in range(-40, 41) for digit in digits]
            if self.frame.scale == "logit":
                halves = [gap for gap in gaps if 1e-12 <= gap < 0.5]
                shares = [*halves, 0.5, *(1 - gap for gap in reversed(halves))]
                gaps = [(upper - lower) * share for share in shares]
            found = sorted({lower + gap for gap in gaps if start < lower + gap < end})
            if len(found) < 3:
                break
            candidates = found
            if len(found) <= _MOST_TICKS:
                break
        inside = [x for x in candidates if (t := self.place(x)) is not None and low <= t <= high]
        return inside[:: len(inside) // (_MOST_TICKS + 1) + 1]


def _round_numbers(low: float, high: float) -> list[float]:
    if not high > low:
        return [low]
    size = 10.0 ** math.floor(math.log10((high - low) / 7))
    step = next(size * n for n in (1, 2, 5, 10) if (high - low) / (size * n) <= 7)
    return [step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
