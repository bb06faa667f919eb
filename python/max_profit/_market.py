"""Brings prices into the form that the library takes."""

import numpy as np

from . import _integers
from . import _library as c
from ._dates import check_order
from ._table import Array, Table

Columns = Array | list[Array]


class Market:
    """`bid` and `ask` have a contiguous row for each asset, and may be the same array.

    They are doubles, or uint32 if the caller can take `ticks` and those are exact. `movable`
    lets integers be counted from their lowest, where that changes no answer.
    """

    is_whole = False  # whether the profits are exact integers

    def __init__(
        self, table: Table, ask: object, rules: c.CRules, ticks: bool = False, movable: bool = True
    ) -> None:
        sides = [table.columns]
        if ask is not None:
            quoted = Table(ask, "ask", table.first_bar)
            table.check_match(quoted)
            table = table.with_labels_of(quoted)
            sides.append(quoted.columns)
        if table.index is not None:
            check_order(table.index)
        self.table, self.rules = table, rules
        dtype: type = np.float64
        if not all(map(_are_floats, sides)):
            sides, dtype = self._fit_integers(sides, ticks, movable)
        rows = [_rows(side, dtype, table.bars) for side in sides]
        self.bid, self.ask = rows[0], rows[-1]

    def _fit_integers(
        self, sides: list[Columns], ticks: bool, movable: bool
    ) -> tuple[list[Columns], type]:
        movable &= not (self.rules.fee_rate or self.rules.flags & c.COMPOUND)
        assets = enumerate(zip(*sides, strict=True))
        fitted = [_integers.fit(self.table, at, own, movable) for at, own in assets]
        sides = [[own[at] for own in fitted] for at in range(len(sides))]
        whole_prices = all(map(_integers.are_whole, sides))
        self.is_whole = movable and self.rules.fee.is_integer() and whole_prices
        are_ticks = len(sides) == 1 and all(column.dtype == np.uint32 for column in sides[0])
        return sides, np.uint32 if ticks and self.is_whole and are_ticks else np.float64

    def need_one_asset(self, call: str) -> None:
        if len(self.bid) != 1:
            raise ValueError(f"{call} takes one dimension or one column, not {len(self.bid)}")

    def priced_bars(self) -> Array:
        """By asset and bar, whether it lies from the asset's first price to its last."""
        priced = ~(np.isnan(self.bid) & np.isnan(self.ask))
        return since_first(priced) & until_last(priced)


def since_first(marks: Array) -> Array:
    return np.logical_or.accumulate(marks, axis=1)


def until_last(marks: Array) -> Array:
    return since_first(marks[:, ::-1])[:, ::-1]


def _are_floats(columns: Columns) -> bool:
    return not isinstance(columns, list) and columns.dtype.kind == "f"


def _rows(columns: Columns, dtype: type, bars: int) -> Array:
    """One aligned, contiguous array. What is that already is not copied."""
    if isinstance(columns, list):
        joined = columns[0] if len(columns) == 1 else np.array(columns, dtype)
        columns = joined.reshape(len(columns), bars)
    rows: Array = np.ascontiguousarray(columns, dtype)
    return rows if rows.flags.aligned else rows.copy()
