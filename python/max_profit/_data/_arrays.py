"""Turns a column or a block of values, from any library, into an array that has lost nothing."""

import sys
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Below this, every integer is a double.
EXACT = 2**53

_LISTS = (list, tuple, deque)
_NO_NUMBERS = {bool, np.bool_, type(np.ma.masked)}


def as_array(data: Any) -> Array:
    """`np.asarray`, but of objects where that would lose a mask or the values as they were."""
    if type(data) is np.ndarray:
        return data
    if isinstance(data, _LISTS):
        return _from_list(data)
    dtype = getattr(data, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "fiu" and library_of(data) == "pandas":
        numbers: Array = data.to_numpy()  # NumPy would first look for its protocols in the index.
        return numbers
    if hasattr(dtype, "pyarrow_dtype"):
        data = sys.modules["pyarrow"].array(data)
    elif hasattr(data, "to_physical") and str(data.dtype).endswith("Int128"):
        return np.array(data.to_list(), object)  # NumPy has no type for these of polars.
    if is_arrow_dictionary(getattr(data, "type", None)):
        # Arrow fills the nulls of a chunked dictionary with other prices.
        data = data.cast(data.type.value_type)
    return _converted(data)


def is_arrow_dictionary(arrow_type: object) -> bool:
    return hasattr(arrow_type, "index_type")


def _from_list(items: Any) -> Array:
    kinds = set(map(type, items))
    if kinds & _NO_NUMBERS:
        return np.fromiter(items, object, len(items))
    if not kinds or not all(_is_row(kind) for kind in kinds):
        return _converted(items)
    rows = [as_array(row) for row in items]
    if len({row.shape for row in rows}) > 1:
        raise ValueError("the rows differ in length: fill the short ones with None")
    if any(row.dtype.kind not in "fiu" for row in rows):
        return np.array(rows, object)
    return _converted(rows)


def _converted(data: Any) -> Array:
    array = np.asarray(data)
    kind = array.dtype.kind
    if isinstance(data, np.ma.MaskedArray) and np.ma.is_masked(data):
        absent = np.array(np.nan if kind == "f" else None)
        return np.where(np.ma.getmaskarray(data), absent, array)
    is_text = kind in "US"
    if is_text or (kind == "f" and _may_have_rounded(data, array)):
        return np.array(as_list(data), object)
    return array


def as_list(data: Any) -> Any:
    """The values of a column of NumPy, Arrow, pandas or polars. Anything else is left as it is."""
    if isinstance(data, np.ndarray) and data.dtype.str.endswith("[ns]"):
        # NumPy would list nanoseconds as integers.
        coarse = data.astype(data.dtype.str.replace("ns", "us"))
        is_lossless = np.array_equal(coarse, data, equal_nan=True)
        return coarse.tolist() if is_lossless else list(data)
    for method in ("to_pylist", "tolist", "to_list"):
        if hasattr(type(data), method):
            return getattr(data, method)()
    return data


def is_absent(value: Any) -> bool:
    """Whether it is one of the marks for a missing value, other than NaN."""
    pandas = sys.modules.get("pandas")
    return value is None or value is np.ma.masked or value is getattr(pandas, "NA", None)


def is_missing(value: Any) -> bool:
    """As `is_absent`, but NaN and NaT count too."""
    return is_absent(value) or bool(value != value)  # noqa: PLR0124


def library_of(data: object) -> str | None:
    """The library of frames that its type comes from, or a base of its type."""
    for kind in type(data).__mro__:
        package = kind.__module__.partition(".")[0]
        if package in ("pandas", "polars", "pyarrow"):
            return package
    return None


def _is_row(kind: type) -> bool:
    return hasattr(kind, "__len__") and not issubclass(kind, str | bytes | dict | set)


def _may_have_rounded(data: Any, array: Array) -> bool:
    """Integers turn into floats beside a missing value, a float or one of another sign."""
    is_frame = hasattr(type(data), "columns")
    own_dtype = getattr(data, "dtype", None)
    if is_frame or getattr(own_dtype, "kind", None) == "f":
        return False
    return bool(np.any(np.abs(array, dtype=np.float64) >= EXACT))
