"""Prices and rules in the form that the library takes, and its calls on each asset."""

from ctypes import byref, c_double, c_size_t, c_uint64
from itertools import repeat
from typing import Any

import numpy as np

from . import _integers
from . import _library as c
from ._dates import check_order
from ._table import EXACT, Array, Table


class Market:
    """`bid` and `ask` have a contiguous row for each asset, and may be the same array.

    They are doubles, or uint32 if the caller can take `ticks` and those are exact. `movable`
    lets integers be counted from their lowest, where that changes no answer.
    """

    is_whole = False  # whether the profits are exact integers

    def __init__(
        self, table: Table, ask: object, rules: c.CRules, ticks: bool = False, movable: bool = True
    ) -> None:
        self.table, self.rules = table, rules
        bids = asks = table.columns
        if ask is not None:
            quoted = Table(ask, "ask", table.first_bar)
            table.match(quoted)
            asks = quoted.columns
        if table.index is not None:
            check_order(table.index)
        dtype: type = np.float64
        if not _are_floats(bids) or not (ask is None or _are_floats(asks)):
            movable &= not (rules.fee_rate or rules.flags & c.COMPOUND)
            assets = zip(*([bids] if ask is None else [bids, asks]), strict=True)
            fitted = [_integers.fit(table, at, own, movable) for at, own in enumerate(assets)]
            bids, asks = [own[0] for own in fitted], [own[-1] for own in fitted]
            self.is_whole = movable and rules.fee.is_integer() and _integers.are_whole(bids + asks)
            if ticks and self.is_whole and ask is None and all(b.dtype == np.uint32 for b in bids):
                dtype = np.uint32
        self.bid = _rows(bids, dtype, table.bars)
        self.ask = self.bid if ask is None else _rows(asks, dtype, table.bars)

    def need_one_asset(self, call: str) -> None:
        if len(self.bid) != 1:
            raise ValueError(f"{call} takes one dimension or one column, not {len(self.bid)}")

    def profits(self) -> list[Any]:
        kind, sides = self._quotes()
        total = c_uint64() if kind == "u32" else c_double()
        call, bars = c.function(kind), c_size_t(self.table.bars)
        totals: list[Any] = []
        for quotes in zip(*map(c.rows, sides)):
            if status := call(*quotes, bars, byref(self.rules), byref(total)):
                raise self.refusal(status, len(totals))
            totals.append(total.value)
        if self.is_whole and kind != "u32":
            return [int(t) if t < EXACT else self._replay(at) for at, t in enumerate(totals)]
        return totals

    def _replay(self, asset: int) -> int:
        """A whole profit that a double would round, from its trades."""
        bid, ask, total = self.bid[asset], self.ask[asset], 0
        for entry, end, side in self.trades(asset).tolist():
            gain = bid[end] - ask[entry] if side > 0 else bid[entry] - ask[end]
            total += int(gain) - int(self.rules.fee)
        return total

    def trades(self, asset: int) -> Array:
        kind, sides = self._quotes()
        quotes = [c.pointer(side[asset]) for side in sides]
        slots, found = np.empty(min(self.table.bars, self.rules.max_trades), c.TRADE), c_size_t()
        output = c.pointer(slots), c_size_t(len(slots)), byref(found)
        self.call(f"trades_{kind}", asset, *quotes, *self._bars_and_rules(), *output)
        return slots[: found.value].copy()

    def positions(self) -> Array:
        held = np.empty(self.bid.shape, np.int8)
        bars, rules = self._bars_and_rules()
        if self.bid.dtype == np.uint32:
            for asset, row in enumerate(held):
                made = self.trades(asset)
                listed = c.pointer(made), c_size_t(len(made))
                self.call("positions", asset, *listed, c.pointer(row), bars)
            return held
        # On short columns a loop in Python would cost as much as the library.
        bids = c.rows(self.bid)
        asks = bids if self.ask is self.bid else c.rows(self.ask)
        statuses = list(
            map(c.function("labels"), bids, asks, repeat(bars), repeat(rules), c.rows(held))
        )
        if status := next(filter(None, statuses), 0):
            raise self.refusal(status, statuses.index(status))
        return held

    def regrets(self, asset: int) -> Array:
        table = np.empty((self.table.bars, 3, 3))
        self.call("regrets", asset, *self.sides(asset), *self._bars_and_rules(), c.pointer(table))
        return table

    def sides(self, asset: int) -> tuple[object, object]:
        return c.pointer(self.bid[asset]), c.pointer(self.ask[asset])

    def _quotes(self) -> tuple[str, list[Array]]:
        """The kind of call that takes these prices, and the arrays that it takes."""
        if self.ask is not self.bid:
            return "bid_ask", [self.bid, self.ask]
        return "f64" if self.bid.itemsize == 8 else "u32", [self.bid]

    def _bars_and_rules(self) -> tuple[object, object]:
        return c_size_t.from_param(self.table.bars), byref(self.rules)

    def call(self, name: str, asset: int, *arguments: object) -> None:
        if status := c.function(name)(*arguments):
            raise self.refusal(status, asset)

    def refusal(self, status: int, asset: int) -> c.MaxProfitError:
        """The library says what is wrong with a price, and this finds where."""
        bid, ask = self.bid, self.ask
        if status == c.INFINITE_PRICE:
            return c.refusal(status, self.table.first(np.isinf(bid) | np.isinf(ask)))
        if status == c.NON_POSITIVE_PRICE:
            return c.refusal(status, self.table.first((bid <= 0) | (ask <= 0)))
        if status == c.CROSSED_QUOTE:
            return c.refusal(status, self.table.first(bid > ask))
        return c.refusal(status, self.table.place(asset) if status == c.OVERFLOW else "")

    def priced_bars(self) -> Array:
        """By asset and bar, whether it lies from the asset's first price to its last."""
        priced = ~(np.isnan(self.bid) & np.isnan(self.ask))
        return since_first(priced) & until_last(priced)


def since_first(marks: Array) -> Array:
    return np.logical_or.accumulate(marks, axis=1)


def until_last(marks: Array) -> Array:
    return since_first(marks[:, ::-1])[:, ::-1]


def _are_floats(columns: Array | list[Array]) -> bool:
    return not isinstance(columns, list) and columns.dtype.kind == "f"


def _rows(columns: Array | list[Array], dtype: type, bars: int) -> Array:
    """One aligned, contiguous array. What is that already is not copied."""
    if isinstance(columns, list):
        joined = columns[0] if len(columns) == 1 else np.array(columns, dtype)
        columns = joined.reshape(len(columns), bars)
    rows: Array = np.ascontiguousarray(columns, dtype)
    return rows if rows.flags.aligned else rows.copy()
