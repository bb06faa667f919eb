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

    def __init__(self, table: Table) -> None:
        self.table, self.is_single = table, table.is_flat  # A single asset gets a bare result.
        self.bounds: Array = np.arange(len(table.columns) + 1, dtype=np.int64) * table.bars

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @functools.cached_property
    def labels(self) -> list[Any]:
        """What the caller knows each asset by."""
        return list(range(len(self)) if self.table.names is None else self.table.names)

    @property
    def sizes(self) -> Array:
        """The number of bars of each asset."""
        return np.diff(self.bounds).astype(np.intp)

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
        marked = np.append(np.flatnonzero(marks), 0)
        at = np.searchsorted(marked[:-1], self.bounds)
        has_any = at[:-1] < at[1:]
        return (
            np.where(has_any, marked[at[:-1]], self.bounds[1:]),
            np.where(has_any, marked[at[1:] - 1] + 1, self.bounds[:-1]),
        )

    def between(self, starts: Array, ends: Array) -> Array:
        """A line that is true from each asset's start up to its end."""
        edges = [self.bounds[:-1], starts, np.maximum(starts, ends), self.bounds[1:]]
        sizes = np.diff(np.stack(edges, axis=1)).ravel().astype(np.intp)
        return np.repeat(np.tile([False, True, False], len(self)), sizes)


def joined(columns: Columns, dtype: type) -> Array:
    """Columns of any lengths, or a block of them, as one aligned and contiguous array."""
    if not isinstance(columns, np.ndarray):
        if len(columns) != 1:
            return np.concatenate([np.empty(0, dtype), *columns], dtype=dtype, casting="unsafe")
        columns = columns[0]
    block: Array = np.ascontiguousarray(columns, dtype)
    return block if block.flags.aligned else block.copy()
