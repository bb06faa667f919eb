"""The library's calls on each case of a market."""

import threading
from collections.abc import Iterable
from ctypes import byref, c_double, c_size_t
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from . import _chain
from . import _library as c
from ._arrays import EXACT, Array
from ._faults import refusal
from ._market import Market

# The library takes at most about half a second for this many bars times passes.
_SHORT_WORK = 5 * 10**6


class Span(NamedTuple):
    """Some bars of a case, by their place in the line."""

    case: int
    start: int
    end: int

    @property
    def bars(self) -> int:
        return self.end - self.start


def all_bars(market: Market, asset: int) -> Span:
    return Span(asset, *market.layout.bounds[asset : asset + 2].tolist())


def profits(market: Market) -> list[Any]:
    kind, inputs = _typed(market)
    totals = np.empty(len(market.layout), np.uint64 if kind == "u32" else np.float64)
    _call(market, kind, *inputs, c.pointers(totals, np.arange(len(totals), dtype=np.int64)))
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
    kind, inputs = _typed(market, span := all_bars(market, asset))
    slots = np.empty(min(span.end - span.start, market.rules_of(asset).max_trades), c.TRADE)
    outputs = [c.pointer(slots)], [c_size_t(len(slots))], [byref(found := c_size_t())]
    _call(market, f"trades_{kind}", *inputs, *outputs, first=asset)
    return slots[: found.value].copy()


def positions(market: Market) -> Array:
    if (held := _chain.positions(market)) is not None:
        return held
    held = np.empty(len(market.bid), np.int8)
    inputs, outputs = _inputs(market), c.pointers(held, market.layout.bounds[:-1])
    if market.bid.dtype == np.uint32:
        made = [trades(market, asset) for asset in range(len(outputs))]
        counts = [c_size_t(len(own)) for own in made]
        _call(market, "positions", map(c.pointer, made), counts, outputs, inputs[2])
    else:
        _call(market, "labels", *inputs, outputs)
    return held


def regrets(market: Market) -> Array:
    """The table of a market of one asset."""
    table = np.empty((len(market.bid), 3, 3))
    _call(market, "regrets", *_inputs(market), [c.pointer(table)])
    return table


def grades(market: Market, held: Array) -> Array:
    """`held` has a line for each strategy, and so has the result."""
    lost, (count, size) = np.empty(held.shape), held.shape
    starts = (np.arange(count)[:, None] * size + market.layout.bounds[:-1]).ravel()
    inputs = map(cycle, _inputs(market))
    _call(market, "grade", *inputs, c.pointers(held, starts), c.pointers(lost, starts))
    return lost


def frontier(market: Market, span: Span, profits: Array) -> Array:
    bars, outputs = span.end - span.start, ([c.pointer(profits)], [c_size_t(len(profits))])
    work = bars * min(len(profits), bars) if market.is_all_in else 0
    _call(market, "frontier", *_inputs(market, span), *outputs, first=span.case, work=work)
    return profits


def ceiling(market: Market, span: Span) -> float:
    _call(market, "bid_ask", *_inputs(market, span), [byref(total := c_double())], first=span.case)
    return total.value


def count_trades(market: Market, span: Span) -> int:
    outputs = [None], [c_size_t(0)], [byref(count := c_size_t())]
    _call(market, "trades_bid_ask", *_inputs(market, span), *outputs, first=span.case)
    return count.value


def settled_at(market: Market) -> Array:
    """A line with the bar of its own asset on which each label became final."""
    bars = np.empty(len(market.bid), np.intp)
    _call(market, "settled_at", *_inputs(market), c.pointers(bars, market.layout.bounds[:-1]))
    return bars


def _inputs(market: Market, span: Span | None = None) -> list[Iterable[object]]:
    """The bids, the asks, the lengths and the rules: of each asset, or of one span."""
    if span is not None:
        quotes = [[c.pointer(line[span.start : span.end])] for line in (market.bid, market.ask)]
        return [*quotes, [c_size_t(span.end - span.start)], [byref(market.rules_of(span.case))]]
    bounds = market.layout.bounds
    bids, sizes = c.pointers(market.bid, bounds[:-1]), (bounds[1:] - bounds[:-1]).tolist()
    asks = bids if market.ask is market.bid else c.pointers(market.ask, bounds[:-1])
    words = {size: c_size_t.from_param(size) for size in set(sizes)}
    return [bids, asks, map(words.get, sizes), cycle(map(byref, market.rules))]


def _typed(market: Market, span: Span | None = None) -> tuple[str, list[Iterable[object]]]:
    """The kind of call that takes these prices, and its inputs."""
    if market.ask is not market.bid:
        return "bid_ask", _inputs(market, span)
    return "f64" if market.bid.itemsize == 8 else "u32", _inputs(market, span)[1:]


def _call(market: Market, name: str, *lists: Iterable[Any], first: int = 0, work: int = 0) -> None:
    """Calls the library for each case from `first` on. A loop in Python would cost as much as a
    short asset does. A short buffer is the answer to asking for a count."""
    calls = map(c.function(name), *lists)
    statuses = _waited_for(calls, market) if work > _SHORT_WORK else list(calls)
    if (status := next(filter(None, statuses), 0)) not in (0, c.SHORT_BUFFER):
        raise refusal(market, status, first + statuses.index(status), name)


def _waited_for(calls: Iterable[int], market: Market) -> list[int]:
    """Lets Ctrl-C through. The thread keeps the market alive, as a pointer does its output."""
    statuses: list[int] = []
    thread = threading.Thread(target=lambda _: statuses.extend(calls), args=[market], daemon=True)
    try:
        thread.start()
        while thread.is_alive():
            thread.join(0.1)  # On Windows, no signal ends a wait.
    except KeyboardInterrupt as interrupt:
        interrupt.add_note("max_profit's abandoned call runs on, until it ends or Python exits")
        raise
    return statuses
