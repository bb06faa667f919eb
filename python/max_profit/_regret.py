"""Checks a strategy's positions, closes those that it leaves open, and has them graded."""

from functools import partial

import numpy as np

from . import _library as c
from . import _solve
from ._arrays import Array
from ._market import Market
from ._table import Table
from ._warnings import warn

_WHOLE = (
    "compounding stakes everything, so a position must be -1, 0 or 1: choose a threshold, as in "
    "positions > 0.5, or leave out compound to grade fractions of a unit"
)
_UNIT = (
    "a position must be from -1 to 1: divide sizes in shares by the largest, "
    "or pass np.sign(positions)"
)


def lines(market: Market, strategy: Table) -> Array:
    """The positions as they were given, in a line for each strategy."""
    count = len(strategy.columns) if len(market.table.columns) == 1 else 1
    return market.layout.line(strategy.columns, np.float64).reshape(count, len(market.bid))


def closed(market: Market, given: Array, places: Table) -> Array:
    """Valid positions that end flat. Faults are named as in `places`."""
    layout, held = market.layout, given.copy()
    if not held.size:
        return held
    refuse = partial(_refuse, market, places)
    flags, lasts = market.rules[0].flags, _last_quotes(market)
    if np.isnan(lowest := held.min()):
        for line in held:
            missing = np.isnan(line)
            known = layout.between(layout.span(~missing)[0], np.maximum(*lasts))
            line[missing & ~known] = 0
        refuse(np.isnan(held), "the position is missing: use fillna(0) or ffill()")
        lowest = held.min()
    if flags & c.COMPOUND:
        refuse((held != 0) & (held != 1) & (held != -1), _WHOLE)
    elif lowest < -1 or held.max() > 1:
        refuse(np.abs(held) > 1, _UNIT)
    if lowest < 0 and not flags & c.ALLOW_SHORT:
        refuse(held < 0, "the position is short, but allow_short is off")

    if np.all(np.minimum(*lasts) == layout.bounds[1:] - 1):
        held[:, lasts[0]] = 0
    elif (passed := _close_early(market, given, held, lasts)).any():
        warn(
            f"{layout.first(passed, places)}the position cannot be closed here or later, so it is "
            "graded as closed on the last bar that allowed it, which may flatter it"
        )
    return held


def along(market: Market, held: Array, places: Table) -> Array:
    """What each move of some `closed` positions gave up."""
    lost, bid, ask = _solve.grades(market, held), market.bid, market.ask
    if held.size and (np.isnan(bid.min()) or (ask is not bid and np.isnan(ask.min()))):
        # Every asset ends flat, so the next starts flat.
        bought = np.diff(held, prepend=0)
        unpriced = (bought > 0) & np.isnan(ask) | (bought < 0) & np.isnan(bid)
        cause = "the position changes with no price to deal at: hold it over this bar"
        _refuse(market, places, unpriced, cause)
    return lost


def _refuse(market: Market, places: Table, faults: Array, cause: str) -> None:
    if faults.any():
        raise ValueError(market.layout.first(faults, places) + cause)


def _close_early(market: Market, given: Array, held: Array, lasts: tuple[Array, Array]) -> Array:
    """Closes each side on its last real quote, or where the strategy itself dealt after that.

    Marks the bars that a close was moved back past, if they have a price on either side.
    """
    layout, passed = market.layout, np.zeros(held.shape, bool)
    starts, ends = layout.bounds[:-1], layout.bounds[1:]
    for sign, prices, last_real in [(1, market.bid, lasts[0]), (-1, market.ask, lasts[1])]:
        for strategy, line in enumerate(given):
            size = np.maximum(sign * line, 0)
            closes = (np.diff(size, prepend=0) < 0) & ~np.isnan(prices)
            last = np.max([starts, last_real, layout.span(closes)[1] - 1], axis=0)
            late = layout.between(last, ends) & (size > 0)
            held[strategy, late] = 0
            passed[strategy] |= (late | np.roll(late, 1)) & layout.between(last + 1, ends)
    priced: Array = ~(np.isnan(market.bid) & np.isnan(market.ask))
    return passed & priced


def _last_quotes(market: Market) -> tuple[Array, Array]:
    """For each asset, the last bar with a real bid and the last with a real ask."""
    layout, bid, ask = market.layout, market.bid, market.ask
    lasts = layout.bounds[1:] - 1
    with np.errstate(all="ignore"):
        if np.all(ask[lasts] - bid[lasts] < np.minimum(abs(bid[lasts]), abs(ask[lasts])) / 2):
            return lasts, lasts
        no_bid, no_ask = _marks(market) if ask is not bid else (np.False_, np.False_)
    return (
        layout.span(~(np.isnan(bid) | no_bid))[1] - 1,
        layout.span(~(np.isnan(ask) | no_ask))[1] - 1,
    )


def _marks(market: Market) -> tuple[Array, Array]:
    """The bids and the asks that are a feed's marks for "no quote".

    A mark is a bid below every ask, or an ask above every bid. But so are the real quotes of the
    lowest and the highest bar, by a spread. So it must lie beyond the nearest price of the other
    side by over half of that price, and by over twice the widest spread of the other bars. And
    the other side of its own bar must not have come at least half of the way with it.
    """
    bid, ask, bounds = market.bid, market.ask, market.layout.bounds

    def of_asset(pick: np.ufunc, line: Array) -> Array:
        return np.repeat(
            pick.reduceat(line, bounds[:-1].astype(np.intp)), np.diff(bounds).astype(np.intp)
        )

    lowest, highest = of_asset(np.fmin, ask), of_asset(np.fmax, bid)
    below, above = lowest - bid, ask - highest
    low, high = below > abs(lowest) / 2, above > abs(highest) / 2
    widest = of_asset(np.fmax, np.where(low | high, 0, np.fmax(ask - bid, 0)))
    falls, jumps = -np.diff(bid, prepend=np.nan), np.diff(ask, prepend=np.nan)
    falls[bounds[:-1]] = jumps[bounds[:-1]] = np.nan
    return (
        low & (below > 2 * widest) & ~(ask - bid <= falls / 2),
        high & (above > 2 * widest) & ~(ask - bid <= jumps / 2),
    )
