"""The library's calls on each asset of a market."""

from ctypes import byref, c_double, c_size_t, c_uint64
from itertools import repeat
from typing import Any

import numpy as np

from . import _library as c
from ._faults import refusal
from ._market import Market
from ._table import EXACT, Array


def profits(market: Market) -> list[Any]:
    kind, arrays = _quotes(market)
    total = c_uint64() if kind == "u32" else c_double()
    function, bars = c.function(kind), c_size_t(market.table.bars)
    totals: list[Any] = []
    for quotes in zip(*map(c.rows, arrays)):
        if status := function(*quotes, bars, byref(market.rules), byref(total)):
            raise refusal(market, status, len(totals))
        totals.append(total.value)
    if market.is_whole and kind != "u32":
        return [int(t) if t < EXACT else _replay(market, at) for at, t in enumerate(totals)]
    return totals


def _replay(market: Market, asset: int) -> int:
    """A whole profit that a double would round, from its trades."""
    bid, ask, total = market.bid[asset], market.ask[asset], 0
    for entry, end, side in trades(market, asset).tolist():
        gain = bid[end] - ask[entry] if side > 0 else bid[entry] - ask[end]
        total += int(gain) - int(market.rules.fee)
    return total


def trades(market: Market, asset: int) -> Array:
    kind, arrays = _quotes(market)
    quotes = [c.pointer(side[asset]) for side in arrays]
    slots, found = np.empty(min(market.table.bars, market.rules.max_trades), c.TRADE), c_size_t()
    output = c.pointer(slots), c_size_t(len(slots)), byref(found)
    call(market, f"trades_{kind}", asset, *quotes, *_bars_and_rules(market), *output)
    return slots[: found.value].copy()


def positions(market: Market) -> Array:
    held = np.empty(market.bid.shape, np.int8)
    bars, rules = _bars_and_rules(market)
    if market.bid.dtype == np.uint32:
        for asset, row in enumerate(held):
            made = trades(market, asset)
            listed = c.pointer(made), c_size_t(len(made))
            call(market, "positions", asset, *listed, c.pointer(row), bars)
        return held
    # On short columns a loop in Python would cost as much as the library.
    bids = c.rows(market.bid)
    asks = bids if market.ask is market.bid else c.rows(market.ask)
    statuses = list(
        map(c.function("labels"), bids, asks, repeat(bars), repeat(rules), c.rows(held))
    )
    if status := next(filter(None, statuses), 0):
        raise refusal(market, status, statuses.index(status))
    return held


def regrets(market: Market, asset: int) -> Array:
    table = np.empty((market.table.bars, 3, 3))
    call(
        market, "regrets", asset, *sides(market, asset), *_bars_and_rules(market), c.pointer(table)
    )
    return table


def sides(market: Market, asset: int) -> tuple[object, object]:
    return c.pointer(market.bid[asset]), c.pointer(market.ask[asset])


def _quotes(market: Market) -> tuple[str, list[Array]]:
    """The kind of call that takes these prices, and the arrays that it takes."""
    if market.ask is not market.bid:
        return "bid_ask", [market.bid, market.ask]
    return "f64" if market.bid.itemsize == 8 else "u32", [market.bid]


def _bars_and_rules(market: Market) -> tuple[object, object]:
    return c_size_t.from_param(market.table.bars), byref(market.rules)


def call(market: Market, name: str, asset: int, *arguments: object) -> None:
    if status := c.function(name)(*arguments):
        raise refusal(market, status, asset)
