"""Reads lists, arrays and frames by value."""

import bisect
import copy
import sys
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from ._arrays import EXACT, Array, as_array, is_absent

Columns = Array | list[Array]


class Table:
    """Numbers by asset and bar.

    `columns` has an array for each asset: of floats, of integers, or of objects that are
    Python integers and NaN. It is itself an array if the input was one block of numbers.
    """

    columns: Columns
    bars: int
    is_flat = False  # whether the input had one dimension
    can_be_null = False  # whether it came from pandas, polars or Arrow
    index: Any = None  # from pandas alone
    names: Any = None

    def __init__(self, data: Any, what: str, first_bar: int = 0, booleans: bool = False) -> None:
        """`what` names the data in messages. With `booleans`, those count as 0 and 1."""
        self.what, self.first_bar, self._booleans = what, first_bar, booleans
        parts = None
        if type(data) is not np.ndarray:
            parts, library = self._take_labels(data), type(data).__module__.partition(".")[0]
            self.can_be_null = self.index is not None or library in ("pandas", "polars", "pyarrow")
        if parts is not None:
            self.bars = len(data)
            self.columns = [self._numbers(as_array(part), at) for at, part in enumerate(parts)]
            return
        array = as_array(data)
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
        elif hasattr(data, "num_columns"):  # Arrow
            self.names = data.schema.names
            for name in (data.schema.pandas_metadata or {}).get("index_columns", ()):
                if name in self.names:
                    raise TypeError(
                        f"column {name!r} of the {self.what} is an index from pandas: call "
                        "to_pandas() to have its order checked, or drop that column"
                    )
            return list(data.columns)
        elif hasattr(type(data), "collect"):
            raise ValueError(
                f"{self.what} must have one dimension or two, and a lazy frame has none yet: call "
                "collect()"
            )
        elif isinstance(data, Mapping | Iterator):
            for_dicts = "pandas.DataFrame(...) of columns, or a list of its values"
            fix = "list(...)" if isinstance(data, Iterator) else for_dicts
            raise ValueError(
                f"{self.what} must have one dimension or two, unlike a {type(data).__name__}: pass"
                f" {fix}"
            )
        return None

    def _numbers(self, column: Array, asset: int) -> Array:
        if column.ndim == 1 and column.dtype.kind in "fiu":
            return column
        if column.dtype == bool and self._booleans:
            return column.astype(np.int8)
        values: list[Any] = []
        for bar, value in enumerate(column):
            if is_absent(value):
                values.append(np.nan)
            elif self._booleans and isinstance(value, bool | np.bool_):
                values.append(int(value))
            elif isinstance(value, Real | Decimal) and not isinstance(value, bool | np.timedelta64):
                values.append(int(value) if isinstance(value, Integral) else float(value))
            else:
                cause = f"{self.what} must be numbers, such as integers or floats, not {value!r}"
                if self.names is not None and len(self.names) > 1:
                    cause += ". For a long table, pass one column of it and by="
                raise TypeError(self.place(asset, bar) + cause)
        large = [bar for bar, v in enumerate(values) if type(v) is int and abs(v) >= EXACT]
        if large and any(type(value) is float and not np.isnan(value) for value in values):
            raise inexact(self.place(asset, large[0]))
        return np.array(values, object if large else None)

    def doubles(self, positive: bool) -> Array:
        """A line of doubles for each column. It is for calls that the library does not check."""
        lines = np.array(self.columns, np.float64).reshape(len(self.columns), self.bars)
        self._refuse(np.isinf(lines), "a price is infinite: use NaN for a missing bar")
        if positive:
            self._refuse(lines <= 0, "compounding needs prices above 0: use NaN for a missing bar")
        return lines

    def _refuse(self, faults: Array, cause: str) -> None:
        if faults.any():
            raise ValueError(self.first(faults) + cause)

    def first(self, faults: Array) -> str:
        """The place of the earliest fault. `faults` has a line for each column."""
        bar = int(faults.any(axis=0).argmax())
        column = int(faults[:, bar].argmax())
        return self.place(column, bar)

    def check_match(self, other: "Table", any_columns: bool = False) -> None:
        """Refuses numbers for other bars, or for other columns unless they may be any."""
        both = f"{self.what} and {other.what}"
        ours, theirs = (self.bars, len(self.columns)), (other.bars, len(other.columns))
        self.check_index(other.index, other.what)
        if ours[0] != theirs[0] or (ours != theirs and not any_columns):
            raise ValueError(f"{both} differ in their bars and columns: {ours} and {theirs}")
        named = self.names is not None and other.names is not None
        if named and ours[1] > 1 and list(self.names) != list(other.names):
            raise ValueError(f"{both} have columns that differ: give them the same names and order")

    def check_index(self, theirs: Any, what: str) -> None:
        """Refuses another pandas index, and says where the two part."""
        ours = self.index
        if ours is None or theirs is None or ours.equals(theirs):
            return
        ends = range(1, min(len(ours), len(theirs)) + 1)
        row = bisect.bisect(ends, False, key=lambda end: not ours[:end].equals(theirs[:end]))
        one, other = (
            (repr(own[row : row + 1].item()) if row < len(own) else "no label")
            + (f" in an index of {own.dtype}" if ours.dtype != theirs.dtype else "")
            for own in (ours, theirs)
        )
        raise ValueError(
            f"{self.what} and {what} have indexes that differ, first on row {row}, with {one} and "
            f"{other}: align them first"
        )

    def with_labels_of(self, other: "Table") -> "Table":
        """The same numbers, with any labels that only `other` has."""
        table = copy.copy(self)
        if self.index is None:
            table.index = other.index
        if self.names is None and not self.is_flat and len(self.columns) == len(other.columns):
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


def inexact(place: str) -> ValueError:
    return ValueError(
        f"{place}this integer cannot be handled exactly, as it is 2^53 or more from 0 or from "
        "another price. If it is a feed's mark for a missing bar, write NaN instead. Otherwise "
        "scale the prices down, or pass floats"
    )
