"""The reliability curve of probabilities for yes/no questions."""

import numpy as np

from udfs.mixture import Floats


def isotonic_fit(values: Floats, weights: Floats) -> Floats:
    """Return the ascending sequence that is nearest to the values, by weighted least squares.

    >>> isotonic_fit(np.array([0.0, 1, 0, 1]), np.ones(4)).tolist()
    [0.0, 0.5, 0.5, 1.0]
    """
    from scipy.optimize import isotonic_regression  # slow to load, and few studies need it

    return np.asarray(isotonic_regression(values, weights=weights).x)
