"""The methods of a frozen SciPy distribution that follow from five others.

SciPy's own base class assumes that no single value has a chance, which a pool's may, and it
integrates across the jumps in a density.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from udfs.mixture import Floats
from warehouse.errors import StudyError


class ChanceError(StudyError, ValueError):
    """SciPy would answer NaN, which hides a percentage given for a fraction."""


def as_chances(values: ArrayLike, name: str, example: str) -> Floats:
    chances = np.asarray(values, dtype=float)
    if not ((chances >= 0) & (chances <= 1)).all():
        raise ChanceError(f"{name} should be between 0 and 1, as in {example}.")
    return chances


class Distribution(ABC):
    @abstractmethod
    def cdf(self, x: ArrayLike) -> Any: ...

    @abstractmethod
    def pdf(self, x: ArrayLike) -> Any: ...

    @abstractmethod
    def ppf(self, q: ArrayLike) -> Any: ...

    @abstractmethod
    def _mean(self) -> float: ...

    @abstractmethod
    def _integrate(self, function: Callable[[Floats], Floats]) -> float: ...

    def sf(self, x: ArrayLike) -> Any:
        """Return the chance of a value above x."""
        return 1 - self.cdf(x)

    def isf(self, q: ArrayLike) -> Any:
        """Return the value that is exceeded with the chance q."""
        return self.ppf(1 - as_chances(q, "q", "pool.isf(0.05)"))

    def logpdf(self, x: ArrayLike) -> Any:
        return _log(self.pdf(x))

    def logcdf(self, x: ArrayLike) -> Any:
        return _log(self.cdf(x))

    def logsf(self, x: ArrayLike) -> Any:
        return _log(self.sf(x))

    def median(self) -> float:
        """Return the value that is as likely to be too high as too low."""
        return float(self.ppf(0.5))

    def interval(self, confidence: ArrayLike) -> tuple[Any, Any]:
        """Return the ends of the central interval that has this chance, such as 0.9."""
        chance = as_chances(confidence, "confidence", "pool.interval(0.9)")
        low, high = self.ppf([(1 - chance) / 2, (1 + chance) / 2])
        return low, high

    def support(self) -> tuple[Any, Any]:
        """Return the lowest and the highest possible value."""
        return self.interval(1)

    def var(self) -> float:
        return self._central_moment(2)

    def std(self) -> float:
        return float(np.sqrt(self.var()))

    def moment(self, order: int) -> float:
        """Return the expected value of this power."""
        return self._integrate(lambda x: x**order)

    def expect(self, func: Callable[[float], float] = float) -> float:
        """Return the expected value of a function, which is accurate if that is smooth."""
        return self._integrate(np.vectorize(func, otypes=[float]))

    def stats(self, moments: str = "mv") -> Any:
        """Return some of the mean (m), variance (v), skew (s) and excess kurtosis (k)."""
        variance = self.var()
        found = {
            "m": self._mean(),
            "v": variance,
            "s": self._central_moment(3) / variance**1.5 if variance else np.nan,
            "k": self._central_moment(4) / variance**2 - 3 if variance else np.nan,
        }
        wanted = tuple(value for letter, value in found.items() if letter in moments)
        return wanted[0] if len(wanted) == 1 else wanted

    def _central_moment(self, order: int) -> float:
        mean = self._mean()
        return self._integrate(lambda x: (x - mean) ** order)


def _log(values: Any) -> Any:
    with np.errstate(divide="ignore"):
        return np.log(values)
