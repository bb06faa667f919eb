"""Puts new prices into the kind of list, array or frame that the old ones came in."""

import json
import sys
from typing import Any

import numpy as np

from . import _results
from ._arrays import Array, is_arrow_dictionary, library_of
from ._table import Table, refuse_stored_index


def like(data: Any, table: Table, columns: Array) -> Any:
    """`table` was read from `data`, and `columns` has a line for each of its columns."""
    if table.index is not None:
        # This is how pandas itself keeps a subclass, and what is attached to the data.
        return data._constructor(_results.by_bar(table, columns)).__finalize__(data)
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


def selected(frame: Any, names: list[str]) -> Any:
    if library_of(frame) == "pyarrow":
        refuse_stored_index(frame, "prices")
        return frame.select(names)
    return frame[names]


def only(frame: Any, places: list[int]) -> Any:
    """A new frame, with the columns at some places."""
    if library_of(frame) == "pandas":
        return frame.take(places, axis=1)
    if library_of(frame) == "polars":
        return frame[:, places]
    return frame.select(places)


def has_floats(frame: Any, place: int) -> bool:
    """Whether a column is of floats or decimals, be it as objects or as categories."""
    if library_of(frame) == "polars":
        dtype = frame.dtypes[place]
        return bool(dtype.is_float() or dtype.is_decimal())
    if library_of(frame) == "pyarrow":
        return _is_arrow_float(frame.schema.types[place])
    column = frame.iloc[:, place]
    if hasattr(column.dtype, "pyarrow_dtype"):
        return _is_arrow_float(column.dtype.pyarrow_dtype)
    values = getattr(column.dtype, "categories", column)
    kind = sys.modules["pandas"].api.types.infer_dtype(values)
    return kind in ("floating", "mixed-integer-float", "decimal")


def _is_arrow_float(arrow_type: Any) -> bool:
    if is_arrow_dictionary(arrow_type):
        arrow_type = arrow_type.value_type
    types = sys.modules["pyarrow"].types
    return bool(types.is_floating(arrow_type) or types.is_decimal(arrow_type))


def replaced(frame: Any, names: list[str], columns: Array) -> Any:
    """A new frame, in which the named columns have new values."""
    if library_of(frame) == "pandas":
        return frame.assign(**dict(zip(names, columns, strict=True)))
    places = map(column_names(frame).index, names)
    return _with_columns(frame, dict(zip(places, columns, strict=True)))


def _with_columns(frame: Any, by_place: dict[int, Array]) -> Any:
    """As `replaced`, for polars or Arrow. Arrow lets two columns have one name."""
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
