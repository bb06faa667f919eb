"""Checks a strategy's positions, closes those that it leaves open, and has them graded."""

from typing import NamedTuple

import numpy as np

from .._data._arrays import Array
from .._data._table import Table
from .._native import _header as c
from .._solving import _solve
from .._solving._market import Market
from .._warnings import warn
from . import _no_quote
from ._no_quote import Marks

_WHOLE = (
    "compounding stakes everything, so a position must be -1, 0 or 1: choose a threshold, as in "
    "positions > 0.5, or leave out compound to grade fractions of a unit"
)
_UNIT = (
    "a position must be from -1 to 1: divide sizes in shares by the largest, "
    "or pass np.sign(np.round(positions, 9)), which rounds away the dust of a sum first"
)
_MISSING = (
    "the position is missing. If NaN means no order, keep the position before it with ffill(). "
    "If it means flat, close it with fillna(0)"
)


class _LastQuotes(NamedTuple):
    """For each asset, the place of its last real bid and that of its last real ask."""

    bids: Array
    asks: Array


def lines(market: Market, strategy: Table) -> Array:
    """The positions as they were given, in a line for each strategy."""
    has_one_series = len(market.table.columns) == 1
    count = len(strategy.columns) if has_one_series else 1
    positions = market.layout.line(strategy.columns, np.float64)
    return positions.reshape(count, len(market.bid))


def closed(market: Market, given: Array, places: Table) -> Array:
    """Valid positions that end flat. Faults are named as in `places`."""
    layout = market.layout
    held = given.copy()
    if not held.size:
        return held
    marks = _no_quote.find(market)
    lasts = _last_quotes(market, marks)
    lowest = held.min()
    if np.isnan(lowest):
        _flatten_missing_ends(market, held, lasts)
        _refuse(market, places, np.isnan(held), _MISSING)
        lowest = held.min()
    _check_sizes(market, held, lowest, places)

    last_bars = layout.bounds[1:] - 1
    if np.all(np.minimum(lasts.bids, lasts.asks) == last_bars):
        held[:, last_bars] = 0
    else:
        passed = _close_early(market, given, held, lasts)
        if passed.any():
            warn(
                f"{layout.first(passed, places)}the position cannot be closed here or later, so it "
                "is graded as closed on the last bar that allowed it, which may flatter it"
            )
    if marks is not None:
        at_marks = _deals_at(held, marks.bids, marks.asks)
        if at_marks.any():
            warn(
                f"{layout.first(at_marks, places)}the strategy deals at what looks like a mark for "
                '"no quote", and is graded at that price. If it is one, hold the position over '
                "this bar"
            )
    return held


def along(market: Market, held: Array, places: Table) -> Array:
    """What each move of some `closed` positions gave up."""
    lost = _solve.grades(market, held)
    may_miss_asks = market.ask is not market.bid and np.isnan(market.ask.min(initial=0))
    if held.size and (may_miss_asks or market.may_miss_bars()):
        with_no_price = _deals_at(held, np.isnan(market.bid), np.isnan(market.ask))
        cause = "the position changes with no price to deal at: hold it over this bar"
        _refuse(market, places, with_no_price, cause)
    return lost


def _flatten_missing_ends(market: Market, held: Array, lasts: _LastQuotes) -> None:
    """Positions may be missing before the first one, and from the last real quote on."""
    layout = market.layout
    ends = np.maximum(lasts.bids, lasts.asks)
    for line in held:
        is_missing = np.isnan(line)
        starts, _ = layout.span(~is_missing)
        is_needed = layout.between(starts, ends)
        line[is_missing & ~is_needed] = 0


def _check_sizes(market: Market, held: Array, lowest: float, places: Table) -> None:
    if market.flags & c.COMPOUND:
        is_not_whole = (held != 0) & (held != 1) & (held != -1)
        _refuse(market, places, is_not_whole, _WHOLE)
    elif lowest < -1 or held.max() > 1:
        _refuse(market, places, np.abs(held) > 1, _UNIT)
    if lowest < 0 and not market.flags & c.ALLOW_SHORT:
        _refuse(market, places, held < 0, "the position is short, but allow_short is off")


def _deals_at(held: Array, bids: Array, asks: Array) -> Array:
    """The moves that sell at some bids or buy at some asks."""
    bought = np.diff(held, prepend=0)  # Every asset ends flat, so the next starts flat.
    sells_there = (bought < 0) & bids
    buys_there = (bought > 0) & asks
    deals: Array = sells_there | buys_there
    return deals


def _refuse(market: Market, places: Table, faults: Array, cause: str) -> None:
    if faults.any():
        raise ValueError(market.layout.first(faults, places) + cause)


def _close_early(market: Market, given: Array, held: Array, lasts: _LastQuotes) -> Array:
    """Closes each side on its last real quote, or where the strategy itself dealt after that.

    Marks the bars that a close was moved back past, if they have a price on either side.
    """
    layout = market.layout
    starts, ends = layout.bounds[:-1], layout.bounds[1:]
    passed = np.zeros(held.shape, bool)
    for sign, prices, last_real in [(1, market.bid, lasts.bids), (-1, market.ask, lasts.asks)]:
        for strategy, line in enumerate(given):
            size = np.maximum(sign * line, 0)
            is_own_close = (np.diff(size, prepend=0) < 0) & ~np.isnan(prices)
            last_own_close = layout.last(is_own_close)
            last_chance = np.max([starts, last_real, last_own_close], axis=0)

            is_too_late = layout.between(last_chance, ends) & (size > 0)
            held[strategy, is_too_late] = 0
            is_or_was_held = is_too_late | np.roll(is_too_late, 1)
            passed[strategy] |= is_or_was_held & layout.between(last_chance + 1, ends)
    return passed & market.priced()


def _last_quotes(market: Market, marks: Marks | None) -> _LastQuotes:
    layout = market.layout
    last_bars = layout.bounds[1:] - 1
    ends_on_both_quotes = np.all(market.bid[last_bars] <= market.ask[last_bars])
    if marks is None and ends_on_both_quotes:
        return _LastQuotes(last_bars, last_bars)
    is_real_bid = ~np.isnan(market.bid)
    is_real_ask = ~np.isnan(market.ask)
    if marks is not None:
        is_real_bid &= ~marks.bids
        is_real_ask &= ~marks.asks
    return _LastQuotes(layout.last(is_real_bid), layout.last(is_real_ask))
