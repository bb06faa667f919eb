"""A long table, whose assets `by` tells apart."""

import functools
import sys
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from ._arrays import Array, as_list, is_missing
from ._layout import Layout
from ._pandas_labels import factorized
from ._table import Columns, Table

_FOR_SEVERAL = "For several keys, pass by=frame.groupby([...]).ngroup()"


class Groups(Layout):
    """The rows of each key are an asset, in the order that they come in."""

    is_long = True
    is_single = False

    def __init__(self, table: Table, by: object) -> None:
        if len(table.columns) != 1:
            raise ValueError(
                f"by takes one column of prices, not {len(table.columns)}: select it first"
            )
        if isinstance(by, str) or not hasattr(by, "__len__"):
            self.level = _level(table.index, by)
            codes, keys = _level_codes(table.index, self.level)
        else:
            codes, keys = _codes(table, by)
        if len(codes) != table.bars:
            raise ValueError(
                f"by has {len(codes)} keys for {table.bars} prices: give one for each row. "
                + _FOR_SEVERAL
            )
        if table.bars and codes.min() < 0:
            place = table.place(0, int(codes.argmin()))
            raise ValueError(f"{place}the key is missing: drop the row, or fill it")
        self.table = table
        self._rows: Array | None = None  # the row of each bar of a line, unless they are the same
        starts = _run_starts(codes)
        used = codes[starts]
        are_keys_scattered = len(used) > len(keys) or np.any(np.bincount(used) > 1)
        if are_keys_scattered:
            # A stable sort of small integers takes linear time.
            small_codes = codes.astype(np.min_scalar_type(len(keys)))
            self._rows = np.argsort(small_codes, kind="stable")
            sizes = np.bincount(codes)
            used = np.flatnonzero(sizes)
            starts = (np.cumsum(sizes) - sizes)[used]
        self.bounds = np.append(starts, table.bars).astype(np.int64)
        self._keys = keys[used]

    @functools.cached_property
    def labels(self) -> list[Any]:
        return list(self._keys.tolist())

    @functools.cached_property
    def keys(self) -> Any:
        """The same as a pandas index."""
        pandas = sys.modules["pandas"]
        return self._keys if isinstance(self._keys, pandas.Index) else pandas.Index(self.labels)

    @property
    def order(self) -> Array:
        """For pandas, that is by key, as `groupby` sorts."""
        if self.table.index is None:
            return super().order
        ranks, _ = self.keys.factorize(sort=True)
        return np.argsort(ranks)

    def has_one_order(self) -> bool:
        """It has, if the keys first appear in sorted order."""
        key_types = {type(key) for key in self.labels}
        if len(key_types) > 1:
            return False
        first_rows = self.rows_of(self.bounds[:-1]).tolist()
        return bool(first_rows == sorted(first_rows) and self.labels == sorted(self.labels))

    def split(self, columns: Columns) -> Sequence[Array]:
        line = self.in_line(columns[0])
        pieces = np.split(line, self.bounds[1:])
        return pieces[:-1]  # The last is what follows the end.

    def in_line(self, rows: Array) -> Array:
        if self._rows is None:
            return rows
        columns = rows.reshape(-1, self.table.bars)
        return columns.take(self._rows, axis=1).reshape(rows.shape)

    def in_rows(self, line: Array) -> Array:
        if self._rows is None:
            return line
        rows = np.empty((line.size // self.table.bars, self.table.bars), line.dtype)
        rows[:, self._rows] = line.reshape(rows.shape)
        return rows.reshape(line.shape)

    def rows_of(self, places: Array) -> Array:
        return places if self._rows is None else self._rows[places]

    def place(self, asset: int, bar: int | None = None) -> str:
        if bar is None:
            return f"key {self.labels[asset]!r}: "
        return self._place(self.table, 0, int(self.bounds[asset]) + bar)

    def first(self, faults: Array, table: Table) -> str:
        column, at = divmod(int(faults.argmax()), table.bars)
        return self._place(table, column, at)

    def _place(self, table: Table, column: int, at: int) -> str:
        asset = np.searchsorted(self.bounds, at, "right") - 1
        row = int(self.rows_of(np.asarray(at)))
        return f"key {self.labels[asset]!r}, {table.place(column, row)}"


def _codes(table: Table, by: Any) -> tuple[Array, Any]:
    """For each row the number of its key, or -1 if that is missing, and the distinct keys."""
    if not _is_one_column(by):
        raise TypeError(
            "by must be the name of an index level, or one column with a key for each row. "
            + _FOR_SEVERAL
        )
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(by, pandas.Series | pandas.Index):
        table.check_index(getattr(by, "index", None), "by")
        return _named_codes(by)
    if type(by) is np.ndarray and by.dtype != object:
        # Equal keys mostly come in runs, and only the first of each run need be looked up.
        starts = _run_starts(by)
        run_codes, keys = _numbered(as_list(by[starts]))
        run_lengths = np.diff(starts, append=len(by))
        return np.repeat(run_codes, run_lengths), keys
    return _numbered(as_list(by))


def _is_one_column(by: Any) -> bool:
    if isinstance(by, dict | set):
        return False
    if isinstance(by, list | tuple):
        return not by or isinstance(by[0], Hashable)
    return getattr(by, "ndim", 1) == 1 and not hasattr(type(by), "columns")


def _level_codes(index: Any, level: int) -> tuple[Array, Any]:
    if not hasattr(index, "levels"):
        return _named_codes(index)
    codes = index.codes[level]
    keys = index.levels[level]
    if keys.hasnans:
        # pandas.concat keeps a missing key as a label.
        codes = np.where(keys.isna()[codes], -1, codes)
    return codes, keys


def _named_codes(by: Any) -> tuple[Array, Any]:
    codes, keys = factorized(by)
    if keys.nlevels == 1:
        keys = keys.set_names([by.name])
    return codes, keys


def _level(index: Any, name: object) -> int:
    names = [] if index is None else list(index.names)
    if name in names:
        return names.index(name)
    if type(name) is int and 0 <= name < len(names):
        return name
    raise ValueError(
        f"by={name!r} is no level of the index, which has {names or 'none'}: "
        'for keys in a column, pass that column, as in by=frame["symbol"]'
    )


def _numbered(keys: Any) -> tuple[Array, Array]:
    numbers: dict[Any, int] = {}
    known: list[Any] = []
    for key in dict.fromkeys(keys):
        if is_missing(key):
            numbers[key] = -1
        else:
            numbers[key] = len(known)
            known.append(key)
    codes = np.fromiter(map(numbers.get, keys), np.intp, len(keys))
    return codes, np.fromiter(known, object, len(known))


def _run_starts(values: Array) -> Array:
    """Where each run of equal values starts."""
    if not len(values):
        return np.empty(0, np.intp)
    later_starts = np.flatnonzero(values[1:] != values[:-1]) + 1
    return np.append(0, later_starts)
