"""Reads lists, arrays and frames by value."""

import bisect
import copy
import sys
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np

from ._arrays import EXACT, Array, as_array, is_absent, library_of
from ._pandas_labels import are_same_index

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

    def __init__(
        self,
        data: Any,
        what: str,
        first_bar: int = 0,
        booleans: bool = False,
        only: list[int] | None = None,
    ) -> None:
        """`what` names the data in messages. With `booleans`, those count as 0 and 1. Of a frame,
        it may read `only` the columns at some places."""
        self.what = what
        self.first_bar = first_bar
        self._booleans = booleans
        parts = None
        if type(data) is not np.ndarray:
            parts = self._take_labels(data, by_column=only is not None)
            self.can_be_null = library_of(data) is not None
        if parts is None:
            self._take_block(as_array(data))
        else:
            if only is not None:
                names = list(self.names)
                parts, self.names = [parts[at] for at in only], [names[at] for at in only]
            self.bars = len(data)
            self.columns = [self._numbers(as_array(part), at) for at, part in enumerate(parts)]

    def _take_block(self, array: Array) -> None:
        if array.ndim not in (1, 2):
            raise ValueError(f"{self.what} must have one dimension or two, not shape {array.shape}")
        self.bars = len(array)
        self.is_flat = array.ndim == 1
        self.columns = array[np.newaxis] if self.is_flat else array.T
        if array.dtype.kind not in "fiu":
            self.columns = [self._numbers(column, at) for at, column in enumerate(self.columns)]

    def _take_labels(self, data: Any, by_column: bool) -> Sequence[Any] | None:
        """Gives the columns of a frame that one array would round, or read dates in as prices."""
        pandas = sys.modules.get("pandas")
        if pandas and isinstance(data, pandas.Series):
            self.index = data.index
            if data.name is not None:
                self.names = [data.name]
        elif pandas and isinstance(data, pandas.DataFrame):
            self.index = data.index
            self.names = data.columns
            if by_column or not _is_one_block(data):
                return [column for _, column in data.items()]
        elif hasattr(type(data), "get_columns"):  # polars
            self.names = data.columns
            return list(data.get_columns())
        elif hasattr(data, "num_columns"):  # Arrow
            self.names = data.schema.names
            _refuse_stored_index(data, self.what)
            return list(data.columns)
        else:
            self._refuse_what_has_no_shape(data)
        return None

    def _refuse_what_has_no_shape(self, data: Any) -> None:
        cause = f"{self.what} must have one dimension or two"
        kind = type(data).__name__
        if hasattr(type(data), "collect"):
            raise ValueError(f"{cause}, and a lazy frame has none yet: call collect()")
        if isinstance(data, Iterator):
            raise ValueError(f"{cause}, unlike a {kind}: pass list(...)")  # noqa: TRY004
        if isinstance(data, Mapping):
            fix = "pass pandas.DataFrame(...) of columns, or a list of its values"
            raise ValueError(f"{cause}, unlike a {kind}: {fix}")  # noqa: TRY004

    def _numbers(self, column: Array, asset: int) -> Array:
        if column.ndim == 1 and column.dtype.kind in "fiu":
            return column
        if column.dtype == bool and self._booleans:
            return column.astype(np.int8)
        values = [self._number(value, asset, bar) for bar, value in enumerate(column)]
        large_bars = [bar for bar, value in enumerate(values) if _is_large_integer(value)]
        if not large_bars:
            return np.array(values)
        has_floats = any(type(value) is float and not np.isnan(value) for value in values)
        if has_floats:
            raise inexact(self.place(asset, large_bars[0]))
        return np.array(values, object)

    def _number(self, value: Any, asset: int, bar: int) -> int | float:
        if is_absent(value):
            return np.nan
        if isinstance(value, bool | np.bool_):
            if self._booleans:
                return int(value)
        elif isinstance(value, Real | Decimal) and not isinstance(value, np.timedelta64):
            return int(value) if isinstance(value, Integral) else float(value)
        cause = f"{self.what} must be numbers, such as integers or floats, not {value!r}"
        if self.names is not None and len(self.names) > 1:
            cause += ". For a long table, pass one column of it and by="
        raise TypeError(self.place(asset, bar) + cause)

    def first(self, faults: Array) -> str:
        """The place of the earliest fault. `faults` has a line for each column."""
        bar = int(faults.any(axis=0).argmax())
        column = int(faults[:, bar].argmax())
        return self.place(column, bar)

    def check_match(self, other: "Table", any_columns: bool = False) -> None:
        """Refuses numbers for other bars, or for other columns unless they may be any."""
        both = f"{self.what} and {other.what}"
        self.check_index(other.index, other.what)
        our_shape = (self.bars, len(self.columns))
        their_shape = (other.bars, len(other.columns))
        fits = self.bars == other.bars if any_columns else our_shape == their_shape
        if not fits:
            raise ValueError(
                f"{both} differ in their bars and columns: {our_shape} and {their_shape}"
            )
        are_named = self.names is not None and other.names is not None
        if are_named and len(self.columns) > 1 and list(self.names) != list(other.names):
            raise ValueError(f"{both} have columns that differ: give them the same names and order")

    def check_index(self, theirs: Any, what: str) -> None:
        """Refuses another pandas index, and says where the two part."""
        ours = self.index
        if ours is None or theirs is None or are_same_index(ours, theirs):
            return

        def differ_up_to(row: int) -> bool:
            return not are_same_index(ours[: row + 1], theirs[: row + 1])

        shared_rows = range(min(len(ours), len(theirs)))
        row = bisect.bisect(shared_rows, False, key=differ_up_to)
        with_type = ours.dtype != theirs.dtype
        our_label = _label_on(ours, row, with_type)
        their_label = _label_on(theirs, row, with_type)
        raise ValueError(
            f"{self.what} and {what} have indexes that differ, first on row {row}, with "
            f"{our_label} and {their_label}: align them first"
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
        if self.names is not None:
            parts.append(f"column {list(self.names)[asset]!r}")
        elif not self.is_flat:
            parts.append(f"column {asset}")
        if bar is not None:
            label = "" if self.index is None else f" (index {self.index[bar]})"
            parts.append(f"bar {self.first_bar + bar}{label}")
        if not parts:
            return ""
        return ", ".join(parts) + ": "


def _is_one_block(frame: Any) -> bool:
    dtypes = set(frame.dtypes.to_numpy())
    return len(dtypes) == 1 and isinstance(dtypes.pop(), np.dtype)


def _refuse_stored_index(arrow_table: Any, what: str) -> None:
    schema = arrow_table.schema
    for name in (schema.pandas_metadata or {}).get("index_columns", ()):
        if name in schema.names:
            raise TypeError(
                f"column {name!r} of the {what} is an index from pandas: call "
                "to_pandas() to have its order checked, or drop that column"
            )


def _is_large_integer(value: float) -> bool:
    return type(value) is int and abs(value) >= EXACT


def _label_on(index: Any, row: int, with_type: bool) -> str:
    text = repr(index[row : row + 1].item()) if row < len(index) else "no label"
    if with_type:
        text += f" in an index of {index.dtype}"
    return text


def inexact(place: str) -> ValueError:
    return ValueError(
        f"{place}this integer cannot be handled exactly, as it is 2^53 or more from 0 or from "
        "another price. If it is a feed's mark for a missing bar, write NaN instead. Otherwise "
        "scale the prices down, or pass floats"
    )
