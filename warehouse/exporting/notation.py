"""Write all the values of one quantity in one way, which suits their size and their spread."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

import duckdb

from warehouse.database import has_table

_WORDS = {6: " million", 9: " billion", 12: " trillion"}


def fixed(value: float, decimals: int) -> str:
    """Round the number as it would be typed, with a half going to the even digit, as browsers do.

    >>> fixed(18.95, 1), fixed(1234.25, 1), fixed(-0.0004, 2)
    ('19.0', '1,234.2', '0.00')
    """
    return format(Decimal(f"{value:.12g}"), f"z,.{decimals}f")


@dataclass(frozen=True)
class Notation:
    """`power` is the power of ten that is written out, in words or as an exponent."""

    digits: int = 4
    power: int = 0

    @classmethod
    def for_values(cls, values: Iterable[float], digits: int = 4) -> "Notation":
        """Choose by the middle value. Values that lie close together get further digits.

        >>> write = Notation.for_values([9_652_783_387, 2e9, 5e8], digits=3)
        >>> write(9_652_783_387), write(5e8), Notation.for_values([2.93e-5])(2.93e-5)
        ('9.65 billion', '0.5 billion', '0.0000293')
        >>> Notation.for_values([2031.25, 2031.75])(2031.25), Notation.for_values([1.2e-8])(1.2e-8)
        ('2,031.25', '1.2e-8')
        """
        known = [value for value in values if value and math.isfinite(value)]
        if not known:
            return cls(digits)
        size, spread = statistics.median(map(abs, known)), max(known) - min(known)
        if spread > 1e-9 * size:
            digits = max(digits, math.ceil(math.log10(size / spread)) + 2)
        power = 3 * (math.floor(math.log10(size)) // 3)
        return cls(digits, power if power >= 6 or power < -6 else 0)

    def __call__(self, value: float) -> str:
        """The report's pool.js does the same, for pools that are made in the browser."""
        power = 0 if self.power > 0 and abs(value) < 10.0 ** (self.power - 3) else self.power
        scaled = float(f"{value / 10.0**power:.12g}") + 0.0
        if not scaled or not math.isfinite(scaled):
            return f"{scaled:g}"
        decimals = max(self.digits - 1 - math.floor(math.log10(abs(scaled))), 0)
        text = fixed(scaled, decimals)
        text = text.rstrip("0").removesuffix(".") if decimals else text
        is_far = len(text.partition(".")[2]) > max(8, self.digits + 4) or abs(scaled) >= 1e15
        if is_far or power not in (0, *_WORDS):
            digits, exponent = f"{Decimal(f'{value:.12g}'):.{self.digits - 1}e}".split("e")
            return f"{Decimal(digits).normalize()}e{int(exponent)}"
        return text + _WORDS.get(power, "")


def of_quantities(connection: duckdb.DuckDBPyConnection) -> dict[str, Notation]:
    """Choose each quantity's notation from its cells, for all that readers are shown of it."""
    query = (
        "select quantity_id, flatten(list([center, pooled_p05, pooled_p95])) from cells group by 1"
    )
    rows = connection.sql(query).fetchall() if has_table(connection, "main", "cells") else []
    return {key: Notation.for_values(values, digits=3) for key, values in rows}
