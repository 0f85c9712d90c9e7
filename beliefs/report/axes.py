"""An axis on a quantity's own scale, with labels in its own notation.

Vega has no logit scale and cannot write "9.65 billion", so charts are given places and ticks.
"""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from beliefs.report.page import Row, Writer, plain, written
from udfs.scales import Scale
from warehouse.exporting.notation import Notation

_MOST_TICKS = 8
_LONGEST = 5  # an interval that is more than so many times the usual length may be cut


@dataclass(frozen=True)
class Axis:
    title: str
    write: Writer = plain
    frame: Scale = field(default_factory=Scale)

    @classmethod
    def of(cls, quantity: Row) -> "Axis":
        scale = quantity["frame"].scale
        title = (quantity["unit"] or "Value") + f" ({scale} scale)" * (scale != "linear")
        return cls(title, quantity["write"], quantity["frame"])

    def place(self, value: float | None) -> float | None:
        """Return where a value lies on the working scale, or None if it is off the scale."""
        if value is None or self.frame.scale == "linear":
            return value
        t = min(float(self.frame.to_working(value)), self.frame.floors[1])
        return t if math.isfinite(t) else None

    def covering(
        self, places: Iterable[float | None], intervals: Sequence[tuple[float, float]] = ()
    ) -> Row:
        """Return a chart's parameters. All places fit, and a far longer interval is cut.

        >>> Axis("x").covering([2], [(1, 3), (1, 3), (1, 500)])["tickLabels"]
        ['1', '2', '3', '4', '5']
        """
        shown = [place for place in places if place is not None]
        if intervals:
            usual = statistics.median_low(b - a for a, b in intervals) or math.inf
            kept = [end for a, b in intervals if b - a <= _LONGEST * usual for end in (a, b)]
            ends = [end for interval in intervals for end in interval]
            shown += [max(min(ends), min(kept) - usual), min(max(ends), max(kept) + usual)]
        low, high = min(shown, default=0), max(shown, default=0)
        margin = (high - low) / 40 or abs(low) / 10 or 1
        ticks = self._ticks(low - margin, high + margin)
        return {
            "domain": [low - margin, high + margin],
            "ticks": [self.place(tick) for tick in ticks],
            "tickLabels": self._labels(ticks),
            "unit": self.title,
        }

    def _ticks(self, low: float, high: float) -> list[float]:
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

    def _labels(self, ticks: list[float]) -> list[str]:
        exact = replace(self.write, digits=12) if isinstance(self.write, Notation) else self.write
        return [written(tick, exact) for tick in ticks]


def _round_numbers(low: float, high: float) -> list[float]:
    if not high > low:
        return [low]
    size = 10.0 ** math.floor(math.log10((high - low) / 7))
    step = next(size * n for n in (1, 2, 5, 10) if (high - low) / (size * n) <= 7)
    return [step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
