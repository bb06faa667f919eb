"""Puts new prices into the kind of list, array or frame that the old ones came in."""

import json
import sys
from typing import Any

import numpy as np

from . import _results
from ._arrays import Array, is_arrow_dictionary, library_of
from ._table import Table


def like(data: Any, table: Table, columns: Array) -> Any:
    """`table` was read from `data`, and `columns` has a line for each of its columns."""
    if table.index is not None:
        # This is how pandas itself keeps a subclass, and what is attached to the data.
        copy = _results.by_bar(table, columns)
        is_subclass = type(copy) is not type(data)
        return (data._constructor(copy) if is_subclass else copy).__finalize__(data)
    if table.names is not None:
        return _with_columns(data, dict(enumerate(columns)))
    if library_of(data) in ("polars", "pyarrow"):
        if not table.is_flat:
            raise ValueError(
                "the prices are one column with several values on a row, such as a polars Array "
                "or Struct: pass a frame with a column for each asset"
            )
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
    """There are none if it is no frame, or a lazy one."""
    if hasattr(type(frame), "collect"):
        return []
    if library_of(frame) == "pyarrow":
        return list(getattr(frame, "column_names", []))
    # A Series has an attribute for each of its labels, so it is the type that is asked.
    return list(frame.columns) if hasattr(type(frame), "columns") else []


def column_at(frame: Any, place: int) -> Any:
    if library_of(frame) == "pandas":
        return frame.iloc[:, place]
    return frame.to_series(place) if library_of(frame) == "polars" else frame.column(place)


def has_numbers(frame: Any, place: int) -> bool:
    """Whether a column is of integers, floats or decimals, be it as objects or as categories."""
    if library_of(frame) == "polars":
        return bool(frame.dtypes[place].is_numeric())
    if library_of(frame) == "pyarrow":
        return _is_arrow_number(frame.schema.types[place])
    column = column_at(frame, place)
    if hasattr(column.dtype, "pyarrow_dtype"):
        return _is_arrow_number(column.dtype.pyarrow_dtype)
    values = getattr(column.dtype, "categories", column)
    kind = sys.modules["pandas"].api.types.infer_dtype(values)
    return kind in ("integer", "integer-na", "floating", "mixed-integer-float", "decimal")


def _is_arrow_number(arrow_type: Any) -> bool:
    if is_arrow_dictionary(arrow_type):
        arrow_type = arrow_type.value_type
    types = sys.modules["pyarrow"].types
    return any(test(arrow_type) for test in (types.is_integer, types.is_floating, types.is_decimal))


def rebuilt(frame: Any, kept: list[int], new_values: dict[int, Array]) -> Any:
    """A new frame with the columns at the `kept` places, some of which have new values."""
    if library_of(frame) == "polars":
        return _with_columns(frame, new_values)[:, kept]
    if library_of(frame) == "pyarrow":
        return _with_columns(frame, new_values).select(kept)
    columns = {}
    for at in kept:
        columns[at] = new_values[at] if at in new_values else column_at(frame, at).copy()
    copy = frame._constructor(columns, frame.index, copy=False)
    copy.columns = frame.columns.take(kept)
    return copy.__finalize__(frame)


def _with_columns(frame: Any, by_place: dict[int, Array]) -> Any:
    """A new frame of polars or Arrow, with new values at some places. Names may repeat in Arrow."""
    if library_of(frame) == "polars":
        copy = frame.clone()
        for place, values in by_place.items():
            copy.replace_column(place, _column_like(frame.to_series(place), values))
        return copy
    columns = list(frame.columns)
    fields = list(frame.schema)
    for place, values in by_place.items():
        columns[place] = _column_like(columns[place], values)
        fields[place] = fields[place].with_type(columns[place].type)
    schema = sys.modules["pyarrow"].schema(fields, frame.schema.metadata)
    changed = {fields[place].name for place in by_place}
    return type(frame).from_arrays(columns, schema=_noting_floats(schema, changed))


def _noting_floats(schema: Any, names: set[str]) -> Any:
    """An Arrow table from pandas notes each column's type, and `to_pandas` would cast back to it."""
    notes = schema.pandas_metadata
    if notes is None:
        return schema
    for column in notes["columns"]:
        if column.get("field_name") in names:
            column.update(pandas_type="float64", numpy_type="float64", metadata=None)
    return schema.with_metadata(schema.metadata | {b"pandas": json.dumps(notes)})


def _column_like(column: Any, values: Array) -> Any:
    """A column of polars or Arrow. Both tell a null from a NaN, so a null stays a null."""
    if library_of(column) == "polars":
        # polars would take a name such as ^GSPC$ for a pattern.
        is_null = column.alias("").is_null()
        return type(column)("", values).set(is_null, None).alias(column.name)
    arrow = sys.modules["pyarrow"]
    new_column = arrow.array(values, mask=np.asarray(column.is_null()))
    if isinstance(column, arrow.ChunkedArray):
        return arrow.chunked_array([new_column])
    return new_column
