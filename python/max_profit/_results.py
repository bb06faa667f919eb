"""Gives results back in the caller's form: pandas for pandas, and otherwise arrays and dicts."""

import sys
from typing import Any

import numpy as np

from ._arrays import EXACT, Array
from ._layout import Layout
from ._table import Table

SUMMARY = ["trades", "earned", "ceiling", "fair_ceiling", "capture"]


def shaped(table: Table, values: Array) -> Array:
    """Values for one column after another, laid out as the input was."""
    return values.reshape(-1) if table.is_flat else values.reshape(len(table.columns), table.bars).T


def by_bar(table: Table, values: Any) -> Any:
    """As `shaped`, and pandas for pandas."""
    values = shaped(table, values)
    if table.index is None:
        return values
    if table.is_flat:
        return _series(table, values, table.index)
    return sys.modules["pandas"].DataFrame(values, table.index, table.names, copy=False)


def index_labels(table: Table, labels: Any, rows: Array) -> Any:
    """As `by_bar`, with the label of each of some rows, and a missing one for the number of rows."""
    pandas = sys.modules["pandas"]
    if labels.dtype.kind in "iu" and (abs(labels) >= EXACT).any():
        labels = pandas.Index(labels.to_series().convert_dtypes())  # NaN would round them.
    if isinstance(labels, pandas.DatetimeIndex):
        return by_bar(table, labels.insert(table.bars, pandas.NaT).array[rows])
    # Most other kinds of array cannot have two dimensions.
    labels = pandas.Series(labels).reindex(range(table.bars + 1)).array
    if table.is_flat:
        return _series(table, labels.take(rows), table.index)
    columns = {at: labels.take(own) for at, own in enumerate(shaped(table, rows).T)}
    names = range(len(columns)) if table.names is None else table.names
    return pandas.DataFrame(columns, table.index).set_axis(names, axis=1)


def by_key(layout: Layout, values: Any) -> dict[Any, Any]:
    return dict(zip(layout.labels, values, strict=True))


def profits(layout: Layout, values: list[Any]) -> Any:
    if layout.is_single:
        return values[0]
    # NumPy would turn integers past its own into floats, and on Windows may pick 32 bits.
    wholes = [value for value in values if type(value) is int]
    array = np.array(values, (object if max(wholes) >= 2**63 else np.int64) if wholes else None)
    if layout.table.index is None:
        return by_key(layout, values) if layout.is_long else array
    if layout.is_long:
        return _series(layout.table, array[layout.order], _keys(layout))
    return sys.modules["pandas"].Series(array, layout.table.names)


def frontiers(layout: Layout, lines: Array) -> Any:
    """The `lines` are in the layout's `order` already, as they may be too large to copy."""
    if layout.table.index is None:
        if layout.is_long:
            return by_key(layout, lines)
        return lines[0] if layout.is_single else lines.T
    pandas = sys.modules["pandas"]
    trades = pandas.RangeIndex(lines.shape[1], name="trades")
    if layout.is_single:
        return _series(layout.table, lines[0], trades)
    keys = _keys(layout) if layout.is_long else layout.table.names
    return pandas.DataFrame(lines.T, trades, keys, copy=False)


def summaries(layout: Layout, rows: Array, places: Table) -> Any:
    """The `rows` are by strategy and asset. `places` has a column for each strategy or asset."""
    is_sweep, width = len(rows) != 1, len(SUMMARY)
    if places.index is None:
        if layout.is_long:
            return by_key(layout, [_named(own, not is_sweep) for own in rows.swapaxes(0, 1)])
        return _named(rows.reshape(-1, width), places.is_flat)
    if places.is_flat and not layout.is_long:
        return _series(places, rows[0, 0], SUMMARY)
    pandas, keys = sys.modules["pandas"], _keys(layout) if layout.is_long else places.names
    if layout.is_long and is_sweep:
        columns = pandas.Index(range(len(rows)) if places.names is None else places.names)
        keys = pandas.MultiIndex.from_product([keys.to_flat_index(), columns.to_flat_index()])
    return pandas.DataFrame(rows.swapaxes(0, 1)[layout.order].reshape(-1, width), keys, SUMMARY)


def _named(rows: Array, is_one: bool) -> dict[str, Any]:
    return dict(zip(SUMMARY, rows[0].tolist() if is_one else rows.T.copy(), strict=True))


def _keys(layout: Any) -> Any:
    return layout.keys[layout.order]


def _series(table: Table, values: Any, index: Any) -> Any:
    name = None if table.names is None else table.names[0]
    return sys.modules["pandas"].Series(values, index, name=name, copy=False)
