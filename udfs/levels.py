"""The levels at which quantiles are stated. They are whole millionths, so that masses are exact."""

from collections.abc import Sequence

Levels = Sequence[int]
WHOLE = 1_000_000
PERCENT = WHOLE // 100
FEWEST_LEVELS, MOST_LEVELS = 3, 99
# The paper's, and the default. SQL gets them from the macro `standard_levels`.
STANDARD_LEVELS = (50_000, 250_000, 500_000, 750_000, 950_000)


NO_LEVELS: Levels = ()  # an event's: its answer is one probability


def level_key(level: int) -> str:
    """Name a level as prompts and replies do.

    >>> [level_key(level) for level in (50_000, 25_000, 975_000)]
    ['p05', 'p2.5', 'p97.5']
    """
    return f"p{level / PERCENT:02g}"


def check_levels(levels: Levels) -> Levels:
    if not FEWEST_LEVELS <= len(levels) <= MOST_LEVELS:
        raise ValueError(f"should have {FEWEST_LEVELS} to {MOST_LEVELS} levels")
    if not all(low < high for low, high in zip([0, *levels], [*levels, WHOLE], strict=True)):
        raise ValueError("should be different levels between 0% and 100%, in ascending order")
    return levels
