"""The library's calls on each case of a market.

A loop in Python would cost as much as the library takes for a short asset. So each argument is made
as a list with an item for each case, and `map` makes the calls.
"""

from collections.abc import Iterable, Sequence
from ctypes import byref, c_size_t
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from .._data._arrays import EXACT, Array
from .._data._results import SUMMARY
from .._native import _header as c
from .._native import _waiting
from . import _short_assets
from ._market import Market
from ._refusals import refusal

# One argument of a C function, with an item for each case.
Argument = Iterable[Any]


class Span(NamedTuple):
    """Some bars of a case, by their place in the line."""

    case: int
    start: int
    end: int

    @property
    def bars(self) -> int:
        return self.end - self.start


class _Inputs(NamedTuple):
    """The first four arguments of most calls."""

    bids: Argument
    asks: Argument
    lengths: Argument
    rules: Argument


def all_bars(market: Market, asset: int) -> Span:
    start, end = market.layout.bounds[asset : asset + 2].tolist()
    return Span(asset, start, end)


def profits(market: Market) -> list[Any]:
    kind, inputs = _for_its_prices(market, _inputs_of_assets(market))
    totals = np.empty(len(market.layout), np.uint64 if kind == "u32" else np.float64)
    outputs = c.pointers(totals, np.arange(len(totals), dtype=np.int64))
    _call(market, kind, [*inputs, outputs])
    found: list[Any] = totals.tolist()
    if market.is_whole and kind != "u32":
        return [_whole_profit(market, asset, total) for asset, total in enumerate(found)]
    return found


def _whole_profit(market: Market, asset: int, total: float) -> int:
    """A profit that a double has rounded is added up again from its trades."""
    if total < EXACT:
        return int(total)
    start = market.layout.bounds[asset]
    bid = market.bid[start:]
    ask = market.ask[start:]
    fee = int(market.rules_of(asset).fee)
    exact_total = 0
    for entry, end, side in trades(market, asset).tolist():
        sold, bought = (end, entry) if side > 0 else (entry, end)
        exact_total += int(bid[sold] - ask[bought]) - fee
    return exact_total


def trades(market: Market, asset: int = 0) -> Array:
    span = all_bars(market, asset)
    kind, inputs = _for_its_prices(market, _inputs_of_span(market, span))
    capacity = min(span.bars, market.rules_of(asset).max_trades)
    slots = np.empty(capacity, c.TRADE)
    count = c_size_t()
    outputs: list[Argument] = [[c.pointer(slots)], [c_size_t(capacity)], [byref(count)]]
    _call(market, f"trades_{kind}", [*inputs, *outputs], cases=[asset])
    return c.first_trades(slots, count.value)


def positions(market: Market) -> Array:
    chained = _short_assets.positions(market)
    if chained is not None:
        return chained
    held = np.empty(len(market.bid), np.int8)
    inputs = _inputs_of_assets(market)
    outputs = c.pointers(held, market.layout.bounds[:-1])
    if market.bid.dtype == np.uint32:
        # The library has no labels of ticks, but turns their trades into positions.
        made = [trades(market, asset) for asset in range(len(market.layout))]
        lists = [c.pointer(own) for own in made]
        counts = [c_size_t(len(own)) for own in made]
        _call(market, "positions", [lists, counts, outputs, inputs.lengths])
    else:
        _call(market, "labels", [*inputs, outputs])
    return held


def settled_at(market: Market) -> Array:
    """A line with the bar of its own asset on which each label became final."""
    bars = np.empty(len(market.bid), np.intp)
    outputs = c.pointers(bars, market.layout.bounds[:-1])
    _call(market, "settled_at", [*_inputs_of_assets(market), outputs])
    return bars


def regrets(market: Market) -> Array:
    """The table of a market of one asset."""
    table = np.empty((len(market.bid), 3, 3))
    _call(market, "regrets", [*_inputs_of_assets(market), [c.pointer(table)]])
    return table


def grades(market: Market, held: Array) -> Array:
    """`held` has a line for each strategy, and so has the result."""
    lost = np.empty(held.shape)
    case_starts = _starts_of_cases(market, held)
    inputs = [cycle(argument) for argument in _inputs_of_assets(market)]
    _call(market, "grade", [*inputs, c.pointers(held, case_starts), c.pointers(lost, case_starts)])
    return lost


def frontier(market: Market, span: Span, profits: Array) -> Array:
    """Fills `profits`, and returns it."""
    arguments = [*_inputs_of_span(market, span), [c.pointer(profits)], [c_size_t(len(profits))]]
    work = span.bars * min(len(profits), span.bars) if market.is_all_in else 0
    _call(market, "frontier", arguments, cases=[span.case], work=work)
    return profits


def bad_positions(market: Market, held: Array) -> Array:
    """Marks the first bad position of each case. It refuses the prices and the rules that `profits` would."""
    case_starts = _starts_of_cases(market, held)
    bars = np.empty(len(case_starts), np.intp)
    inputs = [cycle(argument) for argument in _inputs_of_assets(market)]
    outputs = c.pointers(bars, np.arange(len(bars)))
    calls = map(c.function("check"), *inputs, c.pointers(held, case_starts), outputs)
    faults = np.zeros(held.shape, bool)
    for case, status in enumerate(calls):
        if status == c.BAD_POSITION:
            faults.flat[case_starts[case] + bars[case]] = True
        elif status != c.OK:
            raise refusal(market, status, case)
    return faults


def _starts_of_cases(market: Market, held: Array) -> Array:
    """`held` has a line for each strategy, and each goes through the same assets again."""
    strategies, line_length = held.shape
    line_starts = np.arange(strategies) * line_length
    case_starts: Array = np.add.outer(line_starts, market.layout.bounds[:-1]).ravel()
    return case_starts


def summaries(market: Market, spans: list[Span], positions: list[Array]) -> list[Array]:
    """For each span, a row for each of the strategies whose lines of `positions` it has."""
    rows = [np.empty((len(lines), len(SUMMARY))) for lines in positions]
    arguments = []
    work = 0
    for span, lines, own_rows in zip(spans, positions, rows, strict=True):
        inputs = [only for (only,) in _inputs_of_span(market, span)]
        arguments.append([*inputs, c.pointer(lines), c_size_t(len(lines)), c.pointer(own_rows)])
        if market.is_all_in:
            work += span.bars * int(np.count_nonzero(lines[:, 1:] != lines[:, :-1]))
    if spans:
        cases = [span.case for span in spans]
        _call(market, "summarize", list(zip(*arguments, strict=True)), cases, work)
    return rows


def count_trades(market: Market, span: Span) -> int:
    count = c_size_t()
    no_room: list[Argument] = [[None], [c_size_t(0)], [byref(count)]]
    arguments = [*_inputs_of_span(market, span), *no_room]
    _call(market, "trades_bid_ask", arguments, cases=[span.case])
    return count.value


def _inputs_of_span(market: Market, span: Span) -> _Inputs:
    return _Inputs(
        bids=[c.pointer(market.bid[span.start : span.end])],
        asks=[c.pointer(market.ask[span.start : span.end])],
        lengths=[c_size_t(span.bars)],
        rules=[byref(market.rules_of(span.case))],
    )


def _inputs_of_assets(market: Market) -> _Inputs:
    starts = market.layout.bounds[:-1]
    bids = c.pointers(market.bid, starts)
    asks = bids if market.ask is market.bid else c.pointers(market.ask, starts)
    # Most assets are equally long, so each length is converted once.
    sizes = market.layout.sizes.tolist()
    converted = {size: c_size_t.from_param(size) for size in set(sizes)}
    lengths = map(converted.get, sizes)
    rules = cycle(map(byref, market.rules))
    return _Inputs(bids, asks, lengths, rules)


def _for_its_prices(market: Market, inputs: _Inputs) -> tuple[str, list[Argument]]:
    """The end of the name of the C function that takes these prices, and its inputs."""
    if market.ask is not market.bid:
        return "bid_ask", list(inputs)
    kind = "u32" if market.bid.dtype == np.uint32 else "f64"
    return kind, [inputs.bids, inputs.lengths, inputs.rules]


def _call(
    market: Market, name: str, arguments: list[Argument], cases: Sequence[int] = (), work: int = 0
) -> None:
    """Calls the library for some `cases`, or else for each, and raises the first refusal."""
    calls = map(c.function(name), *arguments)
    statuses = _waiting.statuses(calls, work, market)
    if not any(statuses):
        return
    for call, status in enumerate(statuses):
        # A short buffer is the answer to asking for a count.
        if status not in (c.OK, c.SHORT_BUFFER):
            raise refusal(market, status, cases[call] if cases else call)
