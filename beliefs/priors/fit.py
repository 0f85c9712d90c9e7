"""A named distribution that stands in for a pool, with how well it does."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

from beliefs.priors.families import families_within, fit_family
from beliefs.priors.statements import Statement, identifier
from udfs.mixture import Floats
from warehouse.errors import StudyError

Family = Literal["normal", "student_t", "lognormal", "gamma", "beta"]
_MOST_MISFIT, _MOST_OUTSIDE, _MOST_END_ERROR = 0.05, 0.01, 0.25


@dataclass(frozen=True)
class Fit:
    """A family of distributions with its fitted parameters, and how near it comes to the pool.

    `parameters` has PyMC's names, and `lower` and `upper` for where the family starts and ends.
    `misfit` is the largest gap between the fitted chance and the pool's, at the levels that were
    asked for. `mass_outside` is the fitted chance of a value beyond the quantity's bounds.
    `end_error` is how far the 5% or the 95% quantile lies from the pool's, whichever is further,
    as a share of the width of the pool's 90% interval.
    """

    family: str
    parameters: dict[str, float]
    misfit: float
    has_two_modes: bool
    mass_outside: float
    end_error: float = 0.0
    quantity_id: str = "x"

    def to_pymc(self, name: str | None = None) -> str:
        """Return the prior as code for the inside of `with pm.Model():`."""
        return "\n".join(self._statement(name).pymc())

    def to_stan(self, name: str | None = None) -> str:
        """Return a line for Stan's block `parameters`, and one for its block `model`."""
        statement = self._statement(name)
        return f"{statement.stan_declaration()}\n{statement.stan_prior()}"

    def _statement(self, name: str | None) -> Statement:
        return Statement(identifier(name or self.quantity_id), self.family, self.parameters)

    @property
    def distribution(self) -> Any:
        """The fit as a frozen SciPy distribution."""
        from scipy import stats

        p = self.parameters
        match self.family:
            case "normal":
                return stats.norm(p["mu"], p["sigma"])
            case "student_t":
                return stats.t(p["nu"], p["mu"], p["sigma"])
            case "lognormal":
                return stats.lognorm(p["sigma"], p["lower"], math.exp(p["mu"]))
            case "gamma":
                return stats.gamma(p["alpha"], p["lower"], 1 / p["beta"])
        return stats.beta(p["alpha"], p["beta"], p["lower"], p["upper"] - p["lower"])

    @property
    def caution(self) -> str | None:
        """Why draws would serve better than this fit, if they would."""
        reasons = {
            "the pool has two modes": self.has_two_modes,
            f"the {self.family} misses it by {self.misfit:.3f}": self.misfit > _MOST_MISFIT,
            f"{self.mass_outside:.1%} of it is out of bounds": self.mass_outside > _MOST_OUTSIDE,
            f"the fit's 90% interval is off by {self.end_error:.0%} of the width": (
                self.end_error > _MOST_END_ERROR
            ),
        }
        found = ", and ".join(reason for reason, is_so in reasons.items() if is_so)
        return f"{found}. Use draws instead." if found else None


def fit_quantiles(
    name: str,
    x: Floats,
    levels: Floats,
    bounds: tuple[float, float],
    has_two_modes: bool,
    family: Family | None,
    interval: Floats,
) -> Fit:
    """Fit one family, or else the best within the bounds. `interval` is the pool's 90% one."""
    offered = families_within(*bounds)
    if family and family not in offered:
        raise StudyError(
            f"{name} can be fitted by {', '.join(offered)}, and not by {family}. Lognormal and "
            "gamma need a lower_support in quantities.csv, and beta an upper_support too."
        )
    if len(set(x.tolist())) < 3:
        raise StudyError(f"{name} has under three different quantiles to fit. Use draws instead.")
    fits = [fit_family(each, x, levels, *bounds) for each in ([family] if family else offered)]
    if not family:
        fits = [fit for fit in fits if fit.mass_outside <= _MOST_OUTSIDE]
    if not fits:
        raise StudyError(f"No fit to {name} stays within its bounds. Use draws instead.")
    best = min(fits, key=lambda fit: round(float((fit.errors**2).sum()), 12))
    misfit = float(abs(best.errors).max())
    fit = Fit(best.family, best.parameters, misfit, has_two_modes, best.mass_outside, 0.0, name)
    if interval[0] == interval[1]:
        return fit
    errors = abs(fit.distribution.ppf([0.05, 0.95]) - interval)
    return replace(fit, end_error=float(errors.max() / (interval[1] - interval[0])))
