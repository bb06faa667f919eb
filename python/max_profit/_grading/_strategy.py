"""Brings a strategy's positions into the library's form, and says what it finds wrong with them."""

import numpy as np

from .._data._arrays import Array
from .._data._table import Table
from .._native import _header as c
from .._solving import _solve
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


def checked(market: Market, given: Array, places: Table) -> Array:
    """Positions that the library takes, on prices that it takes. They may be the `given` ones, and may
    end open. Faults are named as in `places`."""
    held = _with_flat_ends(market, given) if np.isnan(given.min(initial=0)) else given
    if (faults := _solve.bad_positions(market, held)).any():
        _refuse(market, places, held, faults)
    if market.ask is not market.bid and held.size:
        _warn_of_the_last_exits(market, places, given, held)
    return held


def closed(market: Market, held: Array) -> Array:
    """Ends the positions where the library's summary does. Its regrets need them to end flat."""
    flat = held.copy()
    if not flat.size:
        return flat
    layout = market.layout
    for sign, prices in [(1, market.bid), (-1, market.ask)]:
        last_quotes = _last_quotes(market, prices)
        if np.array_equal(last_quotes + 1, layout.bounds[1:]):
            flat[:, last_quotes] = 0
        else:
            is_too_late = layout.between(
                np.maximum(layout.bounds[:-1], last_quotes), layout.bounds[1:]
            )
            flat[is_too_late & (sign * flat > 0)] = 0
    return flat


def _last_quotes(market: Market, prices: Array) -> Array:
    """For each asset, the place of its last price that is not missing."""
    last_bars: Array = market.layout.bounds[1:] - 1
    if np.isnan(prices[last_bars]).any():
        return market.layout.last(~np.isnan(prices))
    return last_bars


def _with_flat_ends(market: Market, given: Array) -> Array:
    """Positions may be missing before the first one, and from the last quote on."""
    layout, held = market.layout, given.copy()
    last_quotes = np.maximum(_last_quotes(market, market.bid), _last_quotes(market, market.ask))
    for line in held:
        is_missing = np.isnan(line)
        starts, _ = layout.span(~is_missing)
        is_needed = layout.between(starts, last_quotes)
        line[is_missing & ~is_needed] = 0
    return held


def _refuse(market: Market, places: Table, held: Array, faults: Array) -> None:
    """The library has found the `faults`. This names one, with the advice that fits its value."""
    compounds, may_short = market.flags & c.COMPOUND, market.flags & c.ALLOW_SHORT
    for has_the_cause, cause in [
        (np.isnan(held), _MISSING),
        ((held != np.sign(held)) & bool(compounds), _WHOLE),
        (np.abs(held) > 1, _UNIT),
        ((held < 0) & (not may_short), "the position is short, but allow_short is off"),
        (faults, _NO_PRICE),
    ]:
        if (named := faults & has_the_cause).any():
            raise ValueError(market.layout.first(named, places) + cause)


def _warn_of_the_last_exits(market: Market, places: Table, given: Array, held: Array) -> None:
    """With a bid and an ask, the last price that closes a position may be a poor one."""
    layout = market.layout
    last_bids, last_asks = _last_quotes(market, market.bid), _last_quotes(market, market.ask)
    ends_quoted = np.array_equal(np.minimum(last_bids, last_asks) + 1, layout.bounds[1:])
    ends_at_0 = np.any(market.bid[last_bids] == 0)
    if ends_quoted and not ends_at_0:
        return
    flat = closed(market, held)
    passed = np.zeros(held.shape, bool)
    for sign, last_quotes in [(1, last_bids), (-1, last_asks)]:
        was_cut = (sign * held > 0) & (flat == 0)
        is_later = layout.between(
            np.maximum(layout.bounds[:-1], last_quotes) + 1, layout.bounds[1:]
        )
        passed |= (was_cut | np.roll(was_cut, 1, axis=1)) & is_later
    _warn(market, places, passed & market.priced(), _CLOSED_EARLY)
    if ends_at_0:
        is_sold_for_it = (np.roll(flat, 1, axis=1) > 0) & (flat == 0) & ~(given <= 0)
        _warn(market, places, is_sold_for_it & (market.bid == 0), _CLOSED_AT_0)


def _warn(market: Market, places: Table, marks: Array, cause: str) -> None:
    if marks.any():
        warn(market.layout.first(marks, places) + cause)
