"""Checks a strategy's positions, and closes those that it leaves open."""

import numpy as np

from .._data._arrays import Array
from .._data._table import Table
from .._native import _header as c
from .._solving._market import Market
from .._warnings import warn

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
_NO_PRICE = "the position changes with no price to deal at: hold it over this bar"
_CLOSED_EARLY = (
    "the position cannot be closed here or later, so it is graded as closed on the last bar that "
    "allowed it, which may flatter it"
)
_CLOSED_AT_0 = (
    "the position is still open, and is graded as sold at a bid of 0: if that marks a bar with no "
    "quote, write NaN instead"
)


def lines(market: Market, strategy: Table) -> Array:
    """The positions as they were given, in a line for each strategy."""
    has_one_series = len(market.table.columns) == 1
    count = len(strategy.columns) if has_one_series else 1
    positions = market.layout.line(strategy.columns, np.float64)
    return positions.reshape(count, len(market.bid))


def closed(market: Market, given: Array, places: Table) -> Array:
    """Valid positions that end flat. Faults are named as in `places`."""
    held = given.copy()
    if not held.size:
        return held
    last_bids = _last_quotes(market, market.bid)
    last_asks = _last_quotes(market, market.ask)
    lowest = held.min()
    if np.isnan(lowest):
        _flatten_missing_ends(market, held, np.maximum(last_bids, last_asks))
        _refuse(market, places, np.isnan(held), _MISSING)
        lowest = held.min()
    _check_sizes(market, held, lowest, places)

    last_bars = market.layout.bounds[1:] - 1
    if np.all(np.minimum(last_bids, last_asks) == last_bars):
        held[:, last_bars] = 0
    else:
        passed = _close_early(market, held, last_bids, last_asks)
        _warn(market, places, passed, _CLOSED_EARLY)
    if market.ask is not market.bid and np.any(market.bid[last_bids] == 0):
        is_sold_for_it = (np.roll(held, 1, axis=1) > 0) & (held == 0) & ~(given <= 0)
        _warn(market, places, is_sold_for_it & (market.bid == 0), _CLOSED_AT_0)

    may_miss_asks = market.ask is not market.bid and np.isnan(market.ask.min())
    if may_miss_asks or market.may_miss_bars():
        bought = np.diff(held, prepend=0)  # Every asset ends flat, so the next starts flat.
        sells_with_no_bid = (bought < 0) & np.isnan(market.bid)
        buys_with_no_ask = (bought > 0) & np.isnan(market.ask)
        _refuse(market, places, sells_with_no_bid | buys_with_no_ask, _NO_PRICE)
    return held


def _last_quotes(market: Market, prices: Array) -> Array:
    """For each asset, the place of its last price that is not missing."""
    last_bars: Array = market.layout.bounds[1:] - 1
    if np.isnan(prices[last_bars]).any():
        return market.layout.last(~np.isnan(prices))
    return last_bars


def _flatten_missing_ends(market: Market, held: Array, last_quotes: Array) -> None:
    """Positions may be missing before the first one, and from the last quote on."""
    layout = market.layout
    for line in held:
        is_missing = np.isnan(line)
        starts, _ = layout.span(~is_missing)
        is_needed = layout.between(starts, last_quotes)
        line[is_missing & ~is_needed] = 0


def _check_sizes(market: Market, held: Array, lowest: float, places: Table) -> None:
    if market.flags & c.COMPOUND:
        is_not_whole = (held != 0) & (held != 1) & (held != -1)
        _refuse(market, places, is_not_whole, _WHOLE)
    elif lowest < -1 or held.max() > 1:
        _refuse(market, places, np.abs(held) > 1, _UNIT)
    if lowest < 0 and not market.flags & c.ALLOW_SHORT:
        _refuse(market, places, held < 0, "the position is short, but allow_short is off")


def _close_early(market: Market, held: Array, last_bids: Array, last_asks: Array) -> Array:
    """Closes each side on its last quote.

    Marks the bars that a close was moved back past, if they have a price on either side.
    """
    layout = market.layout
    starts, ends = layout.bounds[:-1], layout.bounds[1:]
    passed = np.zeros(held.shape, bool)
    for sign, last_quotes in [(1, last_bids), (-1, last_asks)]:
        last_chance = np.maximum(starts, last_quotes)
        is_too_late = layout.between(last_chance, ends) & (sign * held > 0)
        held[is_too_late] = 0
        is_or_was_held = is_too_late | np.roll(is_too_late, 1, axis=1)
        passed |= is_or_was_held & layout.between(last_chance + 1, ends)
    return passed & market.priced()


def _refuse(market: Market, places: Table, faults: Array, cause: str) -> None:
    if faults.any():
        raise ValueError(market.layout.first(faults, places) + cause)


def _warn(market: Market, places: Table, marks: Array, cause: str) -> None:
    if marks.any():
        warn(market.layout.first(marks, places) + cause)
