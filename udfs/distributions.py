"""The tails and quantiles of the standard distributions, which DuckDB lacks."""

from scipy.special import chdtrc, ndtri, stdtr, stdtrit

from udfs.mixture import Floats


def chi_square_tail(degrees_of_freedom: int, statistic: float) -> float:
    return float(chdtrc(degrees_of_freedom, max(statistic, 0)))


def normal_quantile(probabilities: Floats) -> Floats:
    quantiles: Floats = ndtri(probabilities)
    return quantiles


def student_quantile(degrees_of_freedom: Floats, probabilities: Floats) -> Floats:
    quantiles: Floats = stdtrit(degrees_of_freedom, probabilities)
    return quantiles


def student_tail(degrees_of_freedom: Floats, statistics: Floats) -> Floats:
    """Return the chance of a larger value.

    >>> round(float(student_tail(1, 1)), 6)
    0.25
    """
    tails: Floats = stdtr(degrees_of_freedom, -statistics)
    return tails
