"""One fitted prior, as lines of PyMC or of Stan."""

import keyword
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from warehouse.exporting.formats import words

_PYMC = {"student_t": "StudentT", "lognormal": "LogNormal"}
_RESERVED = re.compile(  # by Stan, or by the PyMC file. Python's are in `keyword`.
    "array|auto|chain|cholesky_factor_co(rr|v)|(column|row)_stochastic_matrix"
    "|complex(_row)?(_vector|_matrix)?|co(rr|v)_matrix|data|draw|export|extern|false|fatal_error"
    "|functions|generated|int|jacobian|lower|matrix|model|multiplier|offset|(positive_)?ordered"
    "|parameters|pm|print|profile|quantities|real|reject|repeat|simplex|static|struct"
    "|sum_to_zero_(vector|matrix)|target|then|transformed|true|truncate|tuple|typedef|until|upper"
    "|var|(row_|unit_)?vector|void"
)


def identifier(text: str) -> str:
    """Make a name that both languages allow.

    >>> identifier("tax.rate"), identifier("lambda")
    ('tax_rate', 'q_lambda')
    """
    name = "_".join(words(text))
    is_legal = name[:1].isalpha() and not (keyword.iskeyword(name) or _RESERVED.fullmatch(name))
    return name if is_legal else f"q_{name}"


@dataclass(frozen=True)
class Statement:
    name: str
    family: str
    parameters: Mapping[str, float]

    def pymc(self) -> list[str]:
        name, (start, span) = self.name, self._placement
        arguments = ", ".join(f"{key}={value!r}" for key, value in self._arguments.items())
        call = f"pm.{_PYMC.get(self.family, self.family.capitalize())}"
        if (start, span) == (0, 1):
            return [f'{name} = {call}("{name}", {arguments})']
        stretched = name if span == 1 else f"{span!r} * {name}"
        moved = f"{start!r} + {stretched}" if start else stretched
        return [
            f'{name} = {call}("{name}__standard", {arguments})',  # no identifier has two of _
            f'{name} = pm.Deterministic("{name}", {moved})',
        ]

    def stan_declaration(self) -> str:
        p, arguments = self.parameters, self._arguments
        limits = [f"{side}={p[side]!r}" for side in ("lower", "upper") if side in p]
        limits = limits or [f"offset={arguments['mu']!r}", f"multiplier={arguments['sigma']!r}"]
        return f"real<{', '.join(limits)}> {self.name};"

    def stan_prior(self) -> str:
        start, span = self._placement
        moved = f"({self.name} {'-' if start > 0 else '+'} {abs(start)!r})" if start else self.name
        standard = moved if span == 1 else f"{moved} / {span!r}"
        return f"{standard} ~ {self.family}({', '.join(map(repr, self._arguments.values()))});"

    @property
    def _arguments(self) -> dict[str, float]:
        """Round so that the distribution moves by about a hundred-thousandth of its spread.

        A location needs as many decimals as its scale has. A gamma or a beta narrows with the
        square root of its shape, and so needs another digit for each hundredfold of that.
        """
        p = self.parameters
        digits = 6 + int(math.log10(max(p.get("alpha", 1), 1)) / 2)
        rounded = {key: float(f"{p[key]:.{digits}g}") for key in p if key not in ("lower", "upper")}
        if "mu" in p:
            rounded["mu"] = round(p["mu"], 5 - math.floor(math.log10(p["sigma"])))
        return rounded

    @property
    def _placement(self) -> tuple[float, float]:
        """Where the family starts, and by how much it is stretched."""
        p = self.parameters
        span = float(f"{p['upper'] - p['lower']:.14g}") if "upper" in p else 1.0
        return p.get("lower", 0.0), span
