"""Puts new prices into the kind of list, array or frame that the old ones came in."""

import sys
from typing import Any

import numpy as np

from . import _results
from ._arrays import Array, library_of
from ._table import Table


def like(data: Any, table: Table, columns: Array) -> Any:
    """`table` was read from `data`, and `columns` has a line for each of its columns."""
    if table.index is not None:
        return _results.by_bar(table, columns)
    if table.names is not None:
        return replaced(data, table.names, columns)
    if library_of(data) in ("polars", "pyarrow"):
        return _column_like(data, columns[0])
    values = _results.shaped(table, columns)
    if isinstance(data, np.ma.MaskedArray):
        return np.ma.array(values, mask=np.ma.getmaskarray(data).copy())
    if isinstance(data, list):
        return values.tolist()
    if isinstance(data, tuple):
        return tuple(values.tolist())
    return values


def column_names(frame: Any) -> list[Any]:
    """There are none if it is no frame."""
    if library_of(frame) == "pyarrow":
        return list(getattr(frame, "column_names", []))
    return list(getattr(frame, "columns", []))


def selected(frame: Any, names: list[str]) -> Any:
    if library_of(frame) == "pyarrow":
        return frame.select(names)
    return frame[names]


def replaced(frame: Any, names: list[str], columns: Array) -> Any:
    """A new frame, in which the named columns have new values."""
    new_columns = dict(zip(names, columns, strict=True))
    library = library_of(frame)
    if library == "polars":
        return frame.with_columns(_column_like(frame[name], new_columns[name]) for name in names)
    if library == "pyarrow":
        all_columns = dict(zip(frame.column_names, frame.columns, strict=True))
        for name, values in new_columns.items():
            all_columns[name] = _column_like(all_columns[name], values)
        return type(frame).from_pydict(all_columns)
    return frame.assign(**new_columns)


def _column_like(column: Any, values: Array) -> Any:
    """A column of polars or Arrow. Both tell a null from a NaN, so a null stays a null."""
    if library_of(column) == "polars":
        new_column = sys.modules["polars"].Series(column.name, values)
        return new_column.set(column.is_null(), None)
    arrow = sys.modules["pyarrow"]
    new_column = arrow.array(values, mask=np.asarray(column.is_null()))
    if isinstance(column, arrow.ChunkedArray):
        return arrow.chunked_array([new_column])
    return new_column
