"""The library's calls on each asset of a market."""

from collections.abc import Iterable
from ctypes import byref, c_double, c_size_t
from itertools import cycle, repeat
from typing import Any, NamedTuple

import numpy as np

from . import _chain
from . import _library as c
from ._arrays import EXACT, Array
from ._faults import refusal
from ._market import Market


class Span(NamedTuple):
    """Some bars of an asset, by their place in the line, and which of the rules they have."""

    asset: int
    start: int
    end: int
    rules: int


def profits(market: Market) -> list[Any]:
    kind, sides = _kind(market)
    totals = np.empty(len(market.layout), np.uint64 if kind == "u32" else np.float64)
    outputs = c.pointers(totals, np.arange(len(totals), dtype=np.int64))
    _call(market, kind, *_quotes(market)[:sides], _lengths(market), _rules(market), outputs)
    found: list[Any] = totals.tolist()
    if market.is_whole and kind != "u32":
        return [int(t) if t < EXACT else _replay(market, at) for at, t in enumerate(found)]
    return found


def _replay(market: Market, asset: int) -> int:
    """A whole profit that a double would round, from its trades."""
    start, fee, total = market.layout.bounds[asset], market.rules_of(asset).fee, 0
    bid, ask = market.bid[start:], market.ask[start:]
    for entry, end, side in trades(market, asset).tolist():
        gain = bid[end] - ask[entry] if side > 0 else bid[entry] - ask[end]
        total += int(gain) - int(fee)
    return total


def trades(market: Market, asset: int = 0) -> Array:
    (kind, sides), own = _kind(market), market.rules_of(asset)
    start, end = market.layout.bounds[asset : asset + 2].tolist()
    prices = [c.pointer(line[start:end]) for line in (market.bid, market.ask)[:sides]]
    slots, found = np.empty(min(end - start, own.max_trades), c.TRADE), c_size_t()
    output = c.pointer(slots), c_size_t(len(slots)), byref(found)
    if status := c.function(f"trades_{kind}")(*prices, c_size_t(end - start), byref(own), *output):
        raise refusal(market, status, asset)
    return slots[: found.value].copy()


def positions(market: Market) -> Array:
    if (held := _chain.positions(market)) is not None:
        return held
    held = np.empty(len(market.bid), np.int8)
    outputs = c.pointers(held, market.layout.bounds[:-1])
    if market.bid.dtype == np.uint32:
        made = [trades(market, asset) for asset in range(len(outputs))]
        counts = [c_size_t(len(own)) for own in made]
        _call(market, "positions", map(c.pointer, made), counts, outputs, _lengths(market))
    else:
        _call(market, "labels", *_quotes(market), _lengths(market), _rules(market), outputs)
    return held


def regrets(market: Market) -> Array:
    """The table of a market of one asset."""
    table = np.empty((len(market.bid), 3, 3))
    _call(market, "regrets", *_quotes(market), _lengths(market), _rules(market), [c.pointer(table)])
    return table


def grades(market: Market, held: Array) -> Array:
    """`held` has a line for each strategy, and so has the result."""
    lost, (count, size) = np.empty(held.shape), held.shape
    starts = (np.arange(count)[:, None] * size + market.layout.bounds[:-1]).ravel()
    inputs = map(cycle, [*_quotes(market), _lengths(market)])
    _call(
        market, "grade", *inputs, _rules(market), c.pointers(held, starts), c.pointers(lost, starts)
    )
    return lost


def frontier(market: Market, span: Span, profits: Array) -> Array:
    _call_on(market, span, "frontier", c.pointer(profits), c_size_t(len(profits)))
    return profits


def ceiling(market: Market, span: Span) -> float:
    total = c_double()
    _call_on(market, span, "bid_ask", byref(total))
    return total.value


def count_trades(market: Market, span: Span) -> int:
    count = c_size_t()
    _call_on(market, span, "trades_bid_ask", None, c_size_t(0), byref(count))
    return count.value


def settled_at(market: Market) -> Array:
    """A line with the bar of its own asset on which each label became final."""
    bars = np.empty(len(market.bid), np.intp)
    inputs, outputs = _quotes(market), c.pointers(bars, market.layout.bounds[:-1])
    _call(market, "settled_at", *inputs, _lengths(market), _rules(market), outputs)
    return bars


def settled_bars(market: Market) -> Array:
    """For each asset, the bars whose positions no later price can change."""
    states, progress = (c.CStream * len(market.layout))(), (c.CProgress * len(market.layout))()
    streams, no_trades = list(map(byref, states)), map(repeat, (None, c_size_t(0), None))
    _call(market, "stream_init", streams, _rules(market), caller="settled=True")
    _call(market, "stream_push", streams, *_quotes(market), _lengths(market), *no_trades)
    _call(market, "stream_progress", streams, map(byref, progress))
    return np.array([own.settled for own in progress], np.int64)


def _quotes(market: Market) -> list[list[object]]:
    """Each asset's bids, and its asks."""
    starts = market.layout.bounds[:-1]
    bids = c.pointers(market.bid, starts)
    return [bids, bids if market.ask is market.bid else c.pointers(market.ask, starts)]


def _lengths(market: Market) -> list[object]:
    bounds = market.layout.bounds
    sizes = (bounds[1:] - bounds[:-1]).tolist()
    words = {size: c_size_t.from_param(size) for size in set(sizes)}
    return list(map(words.get, sizes))


def _rules(market: Market) -> Iterable[object]:
    return cycle(map(byref, market.rules))


def _kind(market: Market) -> tuple[str, int]:
    """The kind of call that takes these prices, and how many arrays it takes."""
    if market.ask is not market.bid:
        return "bid_ask", 2
    return "f64" if market.bid.itemsize == 8 else "u32", 1


def _call(market: Market, name: str, *arguments: Iterable[object], caller: str = "") -> None:
    """Calls the library for each asset. On short ones a loop in Python would cost as much."""
    statuses = list(map(c.function(name), *arguments))
    if status := next(filter(None, statuses), 0):
        raise refusal(market, status, statuses.index(status) % len(market.layout), caller)


def _call_on(market: Market, span: Span, name: str, *outputs: object) -> None:
    """Calls the library on doubles. A short buffer is the answer to asking for a count."""
    quotes = [c.pointer(line[span.start : span.end]) for line in (market.bid, market.ask)]
    bars, rules = c_size_t(span.end - span.start), byref(market.rules_of(span.rules))
    if (status := c.function(name)(*quotes, bars, rules, *outputs)) not in (0, c.SHORT_BUFFER):
        raise refusal(market, status, span.asset)
