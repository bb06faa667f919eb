"""Gives results back in the caller's form: pandas for pandas, and otherwise arrays and dicts."""

import sys
from typing import Any

import numpy as np

from ._arrays import Array
from ._layout import Layout
from ._settled_index import with_room_for_missing
from ._table import Table

SUMMARY = ["trades", "earned", "ceiling", "fair_ceiling", "capture"]


def shaped(table: Table, values: Array) -> Array:
    """Values for one column after another, laid out as the input was."""
    if table.is_flat:
        return values.reshape(-1)
    return values.reshape(len(table.columns), table.bars).T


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
    labels = with_room_for_missing(labels)
    if isinstance(labels, pandas.DatetimeIndex):
        dates = labels.insert(table.bars, pandas.NaT).array
        return by_bar(table, dates[rows])
    # Most other kinds of array cannot have two dimensions.
    choices = pandas.Series(labels).reindex(range(table.bars + 1)).array
    if table.is_flat:
        return _series(table, choices.take(rows), table.index)
    columns = {at: choices.take(own_rows) for at, own_rows in enumerate(shaped(table, rows).T)}
    frame = pandas.DataFrame(columns, table.index)
    return frame.set_axis(_column_labels(table), axis=1)


def by_key(layout: Layout, values: Any) -> dict[Any, Any]:
    return dict(zip(layout.labels, values, strict=True))


def profits(layout: Layout, values: list[Any]) -> Any:
    if layout.is_single:
        return values[0]
    if layout.table.index is None:
        return by_key(layout, values) if layout.is_long else _exact_array(values)
    array = _exact_array(values)
    if layout.is_long:
        return _series(layout.table, array[layout.order], _keys(layout))
    return sys.modules["pandas"].Series(array, layout.table.names)


def _exact_array(values: list[Any]) -> Array:
    """NumPy would turn integers past its own into floats, and on Windows may pick 32 bits."""
    wholes = [value for value in values if type(value) is int]
    if not wholes:
        return np.array(values)
    return np.array(values, object if max(wholes) >= 2**63 else np.int64)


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
    if layout.is_long:
        return _summaries_by_key(layout, rows, places)
    rows = rows.reshape(-1, len(SUMMARY))
    if places.index is None:
        return _named(rows, is_one=places.is_flat)
    if places.is_flat:
        return _series(places, rows[0], SUMMARY)
    return sys.modules["pandas"].DataFrame(rows, places.names, SUMMARY)


def _summaries_by_key(layout: Layout, rows: Array, places: Table) -> Any:
    is_sweep = len(rows) != 1
    by_asset = rows.swapaxes(0, 1)
    if places.index is None:
        return by_key(layout, [_named(own_rows, is_one=not is_sweep) for own_rows in by_asset])
    pandas = sys.modules["pandas"]
    keys = _keys(layout)
    if is_sweep:
        strategies = pandas.Index(_column_labels(places))
        keys = pandas.MultiIndex.from_product([keys.to_flat_index(), strategies.to_flat_index()])
    return pandas.DataFrame(by_asset[layout.order].reshape(-1, len(SUMMARY)), keys, SUMMARY)


def _named(rows: Array, is_one: bool) -> dict[str, Any]:
    """One row gives a number for each name, and many give an array."""
    values = rows[0].tolist() if is_one else rows.T.copy()
    return dict(zip(SUMMARY, values, strict=True))


def _column_labels(table: Table) -> Any:
    return range(len(table.columns)) if table.names is None else table.names


def _keys(layout: Any) -> Any:
    return layout.keys[layout.order]


def _series(table: Table, values: Any, index: Any) -> Any:
    name = None if table.names is None else table.names[0]
    return sys.modules["pandas"].Series(values, index, name=name, copy=False)
