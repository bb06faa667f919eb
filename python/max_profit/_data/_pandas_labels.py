"""Compares and numbers the labels of pandas by their values, however those are stored."""

import sys
from typing import Any

from ._arrays import is_arrow_dictionary


def are_same_index(one: Any, other: Any) -> bool:
    """As `Index.equals`, but dates are the same whether they count seconds or nanoseconds."""
    if one.equals(other):
        return True
    if one.nlevels != other.nlevels:
        return False
    try:
        return all(
            _level_in_nanoseconds(one, level).equals(_level_in_nanoseconds(other, level))
            for level in range(one.nlevels)
        )
    except (OverflowError, ValueError):  # Some dates are too far out for nanoseconds.
        return False


def _level_in_nanoseconds(index: Any, level: int) -> Any:
    labels = index.get_level_values(level) if index.nlevels > 1 else index
    return labels.as_unit("ns") if hasattr(labels, "as_unit") else labels


def factorized(column: Any) -> Any:
    """As its method `factorize`, but for an Arrow dictionary too."""
    arrow_type = getattr(column.dtype, "pyarrow_dtype", None)
    if arrow_type is not None and is_arrow_dictionary(arrow_type):
        column = column.astype(sys.modules["pandas"].ArrowDtype(arrow_type.value_type))
    return column.factorize()
