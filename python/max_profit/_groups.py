"""A long table, whose assets `by` tells apart."""

import functools
import sys
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from ._arrays import Array, as_list, is_absent
from ._layout import Layout
from ._table import Columns, Table

_FOR_SEVERAL = "For several keys, pass by=frame.groupby([...]).ngroup()"


class Groups(Layout):
    """The rows of each key are an asset, in the order that they come in."""

    is_long, is_single = True, False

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
            raise ValueError(
                f"{table.place(0, int(codes.argmin()))}the key is missing: drop the row, or fill it"
            )
        self.table = table
        self._rows: Array | None = None  # the row of each bar of a line, unless they are the same
        starts = _run_starts(codes)
        used = codes[starts]
        if len(used) > len(keys) or np.any(np.bincount(used) > 1):
            # A stable sort of small integers takes linear time.
            self._rows = np.argsort(codes.astype(np.min_scalar_type(len(keys))), kind="stable")
            sizes = np.bincount(codes)
            used = np.flatnonzero(sizes)
            starts = (np.cumsum(sizes) - sizes)[used]
        self.bounds, self._keys = np.append(starts, table.bars).astype(np.int64), keys[used]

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
        return np.argsort(self.keys.factorize(sort=True)[0])

    def has_one_order(self) -> bool:
        firsts = self.rows_of(self.bounds[:-1])
        are_alike = len(set(map(type, self.labels))) < 2
        return are_alike and all(own == sorted(own) for own in (firsts.tolist(), self.labels))

    def split(self, columns: Columns) -> Sequence[Array]:
        return np.split(self.in_line(columns[0]), self.bounds[1:])[:-1]

    def in_line(self, rows: Array) -> Array:
        if self._rows is None:
            return rows
        return rows.reshape(-1, self.table.bars).take(self._rows, axis=1).reshape(rows.shape)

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
        return self._place(table, *divmod(int(faults.argmax()), table.bars))

    def _place(self, table: Table, column: int, at: int) -> str:
        key = self.labels[np.searchsorted(self.bounds, at, "right") - 1]
        return f"key {key!r}, " + table.place(column, int(self.rows_of(np.asarray(at))))


def _codes(table: Table, by: Any) -> tuple[Array, Any]:
    """The distinct keys, and for each row the number of its key, or -1 if that is missing."""
    pandas = sys.modules.get("pandas")
    are_columns = isinstance(by, list | tuple) and by and not isinstance(by[0], Hashable)
    is_frame = getattr(by, "ndim", 1) != 1 or hasattr(type(by), "columns")
    if are_columns or is_frame or isinstance(by, dict | set):
        raise TypeError(
            "by must be the name of an index level, or one column with a key for each row. "
            + _FOR_SEVERAL
        )
    if pandas and isinstance(by, pandas.Series | pandas.Index):
        table.check_index(getattr(by, "index", None), "by")
        return _factorized(by)
    if type(by) is np.ndarray and by.dtype != object:
        starts = _run_starts(by)
        codes, keys = _numbered(as_list(by[starts]))
        return np.repeat(codes, np.diff(starts, append=len(by))), keys
    return _numbered(as_list(by))


def _level_codes(index: Any, level: int) -> tuple[Array, Any]:
    if not hasattr(index, "levels"):
        return _factorized(index)
    codes, keys = index.codes[level], index.levels[level]
    # pandas.concat keeps a missing key as a label.
    return np.where(keys.isna()[codes], -1, codes) if keys.hasnans else codes, keys


def _factorized(by: Any) -> tuple[Array, Any]:
    codes, keys = by.factorize()
    return codes, keys.set_names([by.name]) if keys.nlevels == 1 else keys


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
    distinct = dict.fromkeys(keys)
    known = [key for key in distinct if not is_absent(key) and key == key]  # noqa: PLR0124
    numbers = dict.fromkeys(distinct, -1) | {key: number for number, key in enumerate(known)}
    codes = np.fromiter(map(numbers.get, keys), np.intp, len(keys))
    return codes, np.fromiter(known, object, len(known))


def _run_starts(values: Array) -> Array:
    return np.append(0, np.flatnonzero(values[1:] != values[:-1]) + 1)[: len(values)]
