"""Runs whose tails follow a normal curve, in place of running evenly out to a bound.

On each side, the tail is that of the normal through the run's two outermost quantiles. It keeps its
mass, and is cut at the bound. All values are on the working scale.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri

from udfs.mixture import Floats, run_cdfs

Runs = NDArray[np.intp]
_FURTHEST_Z = 38.0  # beyond this, a normal's tail is zero in double precision


@dataclass(frozen=True)
class _Tail:
    """Each run's lower tail, as columns. An upper tail is the lower tail of the negated run."""

    mass: Floats
    edge: Floats
    mean: Floats
    sd: Floats  # 0 for an atom at the edge
    lost: Floats  # the normal's chance beyond the bound

    @classmethod
    def through(cls, quantiles: Floats, levels: Floats, bound: float) -> "_Tail":
        z, edge = ndtri(levels), quantiles[:, :1]
        sd = np.where(edge > bound, np.diff(quantiles) / np.diff(z), 0)
        mean = edge - z[:, :1] * sd
        lost = np.where(sd > 0, ndtr((bound - mean) / np.where(sd > 0, sd, 1)), 0)
        has_room = lost < levels[:, :1] * (1 - 1e-9)
        return cls(
            levels[:, :1], edge, np.where(has_room, mean, edge), sd * has_room, lost * has_room
        )

    def share_below(self, x: Floats, include_atoms: bool) -> Floats:
        reached = ndtr((x - self.mean) / np.where(self.sd > 0, self.sd, 1))
        share = np.clip((reached - self.lost) / (self.mass - self.lost), 0, 1)
        return np.where(self.sd > 0, share, x >= self.edge if include_atoms else x > self.edge)

    def density(self, x: Floats) -> Floats:
        sd = np.where(self.sd > 0, self.sd, 1)
        z = np.clip((x - self.mean) / sd, -_FURTHEST_Z, _FURTHEST_Z)
        height = np.exp(-(z**2) / 2) / (sd * np.sqrt(2 * np.pi) * (1 - self.lost / self.mass))
        return np.where((self.sd > 0) & (x < self.edge) & (ndtr(z) > self.lost), height, 0)

    def quantile(self, runs: Runs, chances: Floats) -> Floats:
        mass, mean, sd, lost = (a[runs, 0] for a in (self.mass, self.mean, self.sd, self.lost))
        z = ndtri(lost + np.minimum(chances / mass, 1) * (mass - lost))
        quantiles: Floats = mean + sd * np.maximum(z, -_FURTHEST_Z)
        return quantiles

    def expect(self, function: Callable[[Floats], Floats]) -> Floats:
        """Integrate over each tail, by Gauss-Legendre in the normal's own units."""
        nodes, weights = np.polynomial.legendre.leggauss(200)
        start, end = np.maximum(ndtri(self.lost), -12 - np.minimum(self.sd, 20)), ndtri(self.mass)
        z = start + (end - start) * (nodes + 1) / 2
        weights = weights * np.exp(-(z**2) / 2)
        means: Floats = (function(self.mean + self.sd * z) * weights).sum(1) / weights.sum(1)
        return means * self.mass[:, 0]


class NormalTails:
    """`knots` and `masses` are as `udfs.pools.stack` gives them."""

    def __init__(self, knots: Floats, masses: Floats, lower: float, upper: float) -> None:
        masses = np.broadcast_to(masses, (len(knots), knots.shape[1] - 1))
        runs, last = np.arange(len(knots))[:, None], (masses > 0).sum(axis=1, keepdims=True) - 1
        inward = np.hstack([last, last - 1])
        self._low = _Tail.through(knots[:, 1:3], masses[:, :2].cumsum(axis=1), lower)
        self._high = _Tail.through(
            -knots[runs, inward], masses[runs, inward].cumsum(axis=1), -upper
        )
        self.knots, self._chances = knots, np.pad(masses.cumsum(axis=1), ((0, 0), (1, 0)))
        self._bounds = lower, upper
        self.inner_masses = masses.copy()
        self.inner_masses[:, 0] = self.inner_masses[runs, last] = 0

    def cdfs(self, x: Floats, *, include_atoms: bool = True) -> Floats:
        """Return P(X ≤ x), or P(X < x), for each run (rows) at each x (columns)."""
        inner = run_cdfs(self.knots, self.inner_masses, x, include_atoms=include_atoms)
        low = self._low.mass * self._low.share_below(x, include_atoms)
        high = self._high.mass * (1 - self._high.share_below(-x, not include_atoms))
        cdfs: Floats = inner + low + high
        return cdfs

    def densities(self, x: Floats) -> Floats:
        """Return the density of each run's tails (rows) at each x (columns), without atoms."""
        return self._low.density(x) + self._high.density(-x)

    def quantiles(self, runs: Runs, chances: Floats) -> Floats:
        """Return, for each of the given runs, its quantile at the chance in the same position."""
        edges, knots, each = self._chances[runs], self.knots[runs], np.arange(len(runs))
        left = np.clip((edges < chances[:, None]).sum(axis=1) - 1, 0, edges.shape[1] - 2)
        mass = np.maximum(edges[each, left + 1] - edges[each, left], 1e-300)
        gap = knots[each, left + 1] - knots[each, left]
        inner = knots[each, left] + gap * np.minimum((chances - edges[each, left]) / mass, 1)
        inner = np.where(
            chances < self._low.mass[runs, 0], self._low.quantile(runs, chances), inner
        )
        is_high = 1 - chances < self._high.mass[runs, 0]
        return np.where(is_high, -self._high.quantile(runs, 1 - chances), inner)

    def mixture_quantiles(self, weights: Floats, chances: Floats) -> Floats:
        """Bisect, since a sum of normals has no inverse. The runs' own quantiles bracket it."""
        runs, repeated = np.meshgrid(np.arange(len(weights)), chances, indexing="ij")
        own = self.quantiles(runs.ravel(), repeated.ravel()).reshape(runs.shape)
        low, high = own.min(axis=0), own.max(axis=0)
        is_solved = (weights @ self.cdfs(low) >= chances - 1e-15) & (chances < 1)
        high = np.where(is_solved, low, high)
        for _ in range(64 if (high > low).any() else 0):
            middle = (low + high) / 2
            is_reached = (weights @ self.cdfs(middle) >= chances - 1e-15) & (chances < 1)
            low, high = np.where(is_reached, low, middle), np.where(is_reached, middle, high)
        high = np.where((chances == 0) & self._low.sd.any(), self._bounds[0], high)
        return np.where((chances == 1) & self._high.sd.any(), self._bounds[1], high)

    def expect_in_tails(self, function: Callable[[Floats], Floats]) -> Floats:
        """Return each run's integral of a function over its two tails."""
        return self._low.expect(function) + self._high.expect(lambda x: function(-x))
