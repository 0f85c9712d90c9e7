"""Read Arrow columns as NumPy arrays, without a copy."""

from typing import Any

import numpy as np
import pyarrow as pa

from udfs.mixture import Floats


def rows_of(column: pa.Array) -> Any:
    """Split a column into rows. Lists of equally long lists become matrices."""
    if pa.types.is_floating(column.type):
        return numbers_of(column)
    if not pa.types.is_list(column.type):
        return column.to_pylist()
    items = rows_of(column.flatten())
    lengths = column.value_lengths().fill_null(0).to_numpy()
    if isinstance(items, np.ndarray) and len(set(lengths)) == 1 and lengths[0]:
        return items.reshape(len(column), lengths[0], *items.shape[1:])
    ends = np.cumsum(lengths)
    return [items[end - n : end] if n else None for end, n in zip(ends, lengths, strict=True)]


def numbers_of(column: pa.Array) -> Floats:
    numbers: Floats = column.to_numpy(zero_copy_only=False)
    if not np.isfinite(numbers).all():
        raise ValueError("a list holds a null or a number that is not finite")
    return numbers
