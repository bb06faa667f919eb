"""Looks a strategy's moves up in the table of regrets."""

import numpy as np

from . import _solve
from ._library import ALLOW_SHORT
from ._market import Market, since_first, until_last
from ._table import Array, Table


def along(market: Market, strategy: Table) -> Array:
    """What each move gave up, by asset and bar."""
    held, given_up = _held(market, strategy), np.empty(market.bid.shape)
    bars = np.arange(strategy.bars)
    for asset, after in enumerate(held):
        # The last bar is flat, so rolling makes the first start flat.
        given_up[asset] = _solve.regrets(market, asset)[bars, np.roll(after, 1) + 1, after + 1]
    bought = np.diff(held, prepend=0)
    unpriced = (bought > 0) & np.isnan(market.ask) | (bought < 0) & np.isnan(market.bid)
    _refuse(
        market, unpriced, "the position changes with no price to deal at: hold it over this bar"
    )
    return given_up


def _held(market: Market, strategy: Table) -> Array:
    """The positions, each closed at the latest on the last bar that has the price to close it."""
    held = np.array(strategy.columns, np.float64).reshape(market.bid.shape)
    can_sell, can_buy = (_has_later_price(side) for side in (market.bid, market.ask))
    missing = np.isnan(held)
    held[missing & ~(since_first(~missing) & (can_sell | can_buy))] = 0
    _refuse(market, np.isnan(held), "the position is missing: use fillna(0) or ffill()")
    _refuse(market, ~np.isin(held, (-1, 0, 1)), "a position must be -1, 0 or 1, whatever its size")
    if not market.rules.flags & ALLOW_SHORT:
        _refuse(market, held < 0, "the position is short, but allow_short is off")
    held[np.where(held > 0, ~can_sell, ~can_buy)] = 0
    return held.astype(np.intp)


def _has_later_price(side: Array) -> Array:
    later = np.zeros(side.shape, bool)
    later[:, :-1] = until_last(~np.isnan(side[:, 1:]))
    return later


def _refuse(market: Market, faults: Array, cause: str) -> None:
    if faults.any():
        raise ValueError(market.table.first(faults) + cause)
