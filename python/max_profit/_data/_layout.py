"""Where each asset's bars lie, in the caller's table and in a line.

A *line* is one contiguous array with the bars of one asset after those of another.
"""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._arrays import Array
from ._table import Columns, Table


class Layout:
    """Each column is an asset. Asset `i` is `line[bounds[i] : bounds[i + 1]]`."""

    is_long = False  # whether keys tell the assets apart
    level: int | None = None  # the level of the index that has those keys
    advice_on_assets = "pass by="  # says what to do if the rows hold many assets

    def __init__(self, table: Table, in_place_of_by: str = "") -> None:
        """A call that has no `by` says what its caller should do with many assets instead."""
        self.table = table
        if in_place_of_by:
            self.advice_on_assets = in_place_of_by
        self.is_single = table.is_flat  # A single asset gets a bare result.
        self.bounds: Array = np.arange(len(table.columns) + 1, dtype=np.int64) * table.bars

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @functools.cached_property
    def labels(self) -> list[Any]:
        """What the caller knows each asset by."""
        if self.table.names is None:
            return list(range(len(self)))
        return list(self.table.names)

    @property
    def sizes(self) -> Array:
        """The number of bars of each asset."""
        sizes: Array = self.bounds[1:] - self.bounds[:-1]
        return sizes.astype(np.intp, copy=False)

    @property
    def order(self) -> Array:
        """The assets, as a result lists them."""
        return np.arange(len(self))

    def has_one_order(self) -> bool:
        """Whether a plain list with a value for each asset can mean only one thing."""
        return True

    def split(self, columns: Columns) -> Sequence[Array]:
        """An array for each asset."""
        return list(columns)

    def in_line(self, rows: Array) -> Array:
        """Values in the order of the table's rows, along their last axis, in that of a line."""
        return rows

    def in_rows(self, line: Array) -> Array:
        """The inverse of `in_line`."""
        return line

    def rows_of(self, places: Array) -> Array:
        """The table's row for each of some places in a line."""
        return places % max(self.table.bars, 1)

    def line(self, columns: Columns, dtype: type) -> Array:
        """The table's columns, or others like them. What is a line already is not copied."""
        return self.in_line(joined(columns, dtype)).reshape(-1)

    def place(self, asset: int, bar: int | None = None) -> str:
        """The start of a message about an asset, or about one of its bars."""
        return self.table.place(asset, bar)

    def first(self, faults: Array, table: Table) -> str:
        """The place in `table` of the earliest fault in some lines."""
        return table.first(faults.reshape(len(table.columns), table.bars))

    def span(self, marks: Array) -> tuple[Array, Array]:
        """For each asset, its first mark in a line and the bar after its last. With no mark,
        those are its end and its start."""
        # The item that is added is read only for an asset with no mark, and is then dropped.
        marked = np.append(np.flatnonzero(marks), 0)
        marks_before = np.searchsorted(marked[:-1], self.bounds)
        first_marks = marked[marks_before[:-1]]
        last_marks = marked[marks_before[1:] - 1]
        has_any = np.diff(marks_before) > 0
        starts = np.where(has_any, first_marks, self.bounds[1:])
        ends = np.where(has_any, last_marks + 1, self.bounds[:-1])
        return starts, ends

    def last(self, marks: Array) -> Array:
        """For each asset, its last mark in a line. With no mark, it is the place before its start."""
        _, ends = self.span(marks)
        return ends - 1

    def between(self, starts: Array, ends: Array) -> Array:
        """A line that is true from each asset's start up to its end."""
        ends = np.maximum(starts, ends)
        before = starts - self.bounds[:-1]
        after = self.bounds[1:] - ends
        run_lengths = np.column_stack([before, ends - starts, after]).ravel()
        run_values = np.tile([False, True, False], len(self))
        return np.repeat(run_values, run_lengths.astype(np.intp))

    def for_each_bar(self, values: Array) -> Array:
        """A line in which each bar has its asset's value."""
        return np.repeat(values, self.sizes)


def steps(compare: np.ufunc, line: Array, bounds: Array) -> Array:
    """Compares each value with the one before it in the same asset. One more item ends the line."""
    marks = np.zeros(len(line) + 1, bool)
    compare(line[1:], line[:-1], out=marks[1:-1])
    marks[bounds] = False
    return marks


def joined(columns: Columns, dtype: type) -> Array:
    """Columns of any lengths, or a block of them, as one aligned and contiguous array."""
    if isinstance(columns, list):
        if len(columns) != 1:
            return np.concatenate([np.empty(0, dtype), *columns], dtype=dtype, casting="unsafe")
        columns = columns[0]
    block: Array = np.ascontiguousarray(columns, dtype)
    return block if block.flags.aligned else block.copy()
