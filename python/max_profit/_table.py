"""Reads lists, arrays and frames by value, and gives results back in the caller's form."""

import copy
import sys
from collections.abc import Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Below this, every integer is a double.
EXACT = 2**53


class Table:
    """Numbers by asset and bar.

    `columns` has an array for each asset: of floats, of integers, or of objects that are
    Python integers and NaN. It is itself an array if the input was one block of numbers.
    """

    columns: Array | list[Array]
    bars: int
    is_flat = False  # whether the input had one dimension
    index: Any = None  # from pandas alone
    names: Any = None

    def __init__(self, data: Any, what: str, first_bar: int = 0, booleans: bool = False) -> None:
        """`what` names the data in messages. With `booleans`, those count as 0 and 1."""
        self.what, self.first_bar, self._booleans = what, first_bar, booleans
        parts = None if type(data) is np.ndarray else self._take_labels(data)
        if parts is not None:
            self.bars = len(data)
            self.columns = [self._numbers(_array(part), at) for at, part in enumerate(parts)]
            return
        array = _array(data)
        if array.ndim not in (1, 2):
            raise ValueError(f"{what} must have one dimension or two, not shape {array.shape}")
        self.bars, self.is_flat = len(array), array.ndim == 1
        self.columns = array[None] if self.is_flat else array.T
        if array.dtype.kind not in "fiu":
            self.columns = [self._numbers(column, at) for at, column in enumerate(self.columns)]

    def _take_labels(self, data: Any) -> Sequence[Any] | None:
        """Gives the columns of a frame that one array would round, or read dates in as prices."""
        pandas = sys.modules.get("pandas")
        if pandas and isinstance(data, pandas.Series):
            self.index, self.names = data.index, None if data.name is None else [data.name]
        elif pandas and isinstance(data, pandas.DataFrame):
            self.index, self.names = data.index, data.columns
            dtypes = set(data.dtypes.to_numpy())
            if len(dtypes) != 1 or not isinstance(dtypes.pop(), np.dtype):
                return [column for _, column in data.items()]
        elif hasattr(type(data), "get_columns"):  # polars
            self.names = data.columns
            return list(data.get_columns())
        elif hasattr(data, "column_names"):  # Arrow
            self.names = data.column_names
            return list(data.columns)
        return None

    def _numbers(self, column: Array, asset: int) -> Array:
        if column.ndim == 1 and column.dtype.kind in "fiu":
            return column
        if column.dtype == bool and self._booleans:
            return column.astype(np.int8)
        absent = getattr(sys.modules.get("pandas"), "NA", None)
        values: list[Any] = []
        for bar, value in enumerate(column):
            if value is None or value is absent:
                values.append(np.nan)
            elif self._booleans and isinstance(value, bool | np.bool_):
                values.append(int(value))
            elif isinstance(value, Real | Decimal) and not isinstance(value, bool | np.timedelta64):
                values.append(int(value) if isinstance(value, Integral) else float(value))
            else:
                cause = f"{self.what} must be numbers, such as integers or floats, not {value!r}"
                raise TypeError(self.place(asset, bar) + cause)
        large = [bar for bar, v in enumerate(values) if type(v) is int and abs(v) >= EXACT]
        if large and any(type(value) is float and not np.isnan(value) for value in values):
            raise self.inexact(asset, large[0])
        return np.array(values, object if large else None)

    def check_match(self, other: "Table") -> None:
        """Refuses numbers for other bars or assets."""
        both = f"{self.what} and {other.what}"
        ours, theirs = (self.bars, len(self.columns)), (other.bars, len(other.columns))
        if (
            self.index is not None
            and other.index is not None
            and not self.index.equals(other.index)
        ):
            raise ValueError(f"{both} have indexes that differ: align them first")
        if ours != theirs:
            raise ValueError(f"{both} differ in their bars and columns: {ours} and {theirs}")
        named = self.names is not None and other.names is not None
        if named and ours[1] > 1 and list(self.names) != list(other.names):
            raise ValueError(f"{both} have columns that differ: give them the same names and order")

    def with_labels_of(self, other: "Table") -> "Table":
        """The same numbers, with any labels that only `other` has."""
        table = copy.copy(self)
        if self.index is None:
            table.index = other.index
        if self.names is None and not self.is_flat:
            table.names = other.names
        return table

    def place(self, asset: int, bar: int | None = None) -> str:
        """The start of a message about a column, or about one of its bars."""
        parts = []
        if self.names is not None or not self.is_flat:
            parts.append(f"column {asset if self.names is None else list(self.names)[asset]!r}")
        if bar is not None:
            label = "" if self.index is None else f" (index {self.index[bar]})"
            parts.append(f"bar {self.first_bar + bar}{label}")
        return ", ".join(parts) + ": " if parts else ""

    def first(self, faults: Array) -> str:
        """The place of the earliest of some faults, which are given by asset and bar."""
        bar = int(faults.any(axis=0).argmax())
        return self.place(int(faults[:, bar].argmax()), bar)

    def inexact(self, asset: int, bar: int) -> ValueError:
        return ValueError(
            f"{self.place(asset, bar)}this integer cannot be handled exactly, as it is 2^53 or "
            "more from 0 or from another price: scale the prices down, or pass floats"
        )

    def shaped(self, values: Array) -> Array:
        """Values by asset and bar, laid out as the input was."""
        return values.reshape(-1) if self.is_flat else values.T

    def labelled(self, values: Array) -> Any:
        """As `shaped`, and pandas for pandas."""
        if self.index is None:
            return self.shaped(values)
        pandas = sys.modules["pandas"]
        if self.is_flat:
            return pandas.Series(values[0], self.index, name=self.names and self.names[0])
        return pandas.DataFrame(values.T, self.index, self.names, copy=False)

    def by_column(self, values: list[Any]) -> Any:
        """A value for each asset: alone, in an array or in a Series."""
        if self.is_flat:
            return values[0]
        if self.index is None:
            return np.array(values)
        return sys.modules["pandas"].Series(np.array(values), self.names)


def _array(data: Any) -> Array:
    """`np.asarray`, but of objects where that would lose a mask or the values as they were."""
    if type(data) is np.ndarray:
        return data
    if hasattr(getattr(data, "dtype", None), "pyarrow_dtype"):
        data = sys.modules["pyarrow"].array(data)
    if hasattr(getattr(data, "type", None), "index_type"):
        # Arrow fills the nulls of a chunked dictionary with other prices.
        data = data.cast(data.type.value_type)
    array = np.asarray(data)
    kind = array.dtype.kind
    if isinstance(data, np.ma.MaskedArray) and np.ma.is_masked(data):
        absent = np.array(np.nan if kind == "f" else None)
        return np.where(np.ma.getmaskarray(data), absent, array)
    if kind in "US" or (kind == "f" and _may_have_rounded(data, array)):
        listed = getattr(data, "to_pylist", None) or getattr(data, "to_list", None)
        return np.array(listed() if listed else data, object)
    return array


def _may_have_rounded(data: Any, array: Array) -> bool:
    """Integers turn into floats beside a missing value, a float or one of another sign."""
    if hasattr(type(data), "columns") or getattr(getattr(data, "dtype", None), "kind", None) == "f":
        return False
    return bool(np.any(np.abs(array, dtype=np.float64) >= EXACT))
