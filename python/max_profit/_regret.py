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
    "or pass np.sign(np.round(positions, 9)), which rounds away the dust of a sum first"
)
_MISSING = (
    "the position is missing. If NaN means no order, keep the position before it with ffill(). "
    "If it means flat, close it with fillna(0)"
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
    flags, marks = market.flags, _marks(market)
    lasts = _last_quotes(market, marks)
    if np.isnan(lowest := held.min()):
        for line in held:
            missing = np.isnan(line)
            known = layout.between(layout.span(~missing)[0], np.maximum(*lasts))
            line[missing & ~known] = 0
        refuse(np.isnan(held), _MISSING)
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
    if marks and (at_marks := _deals_at(held, *marks)).any():
        warn(
            f"{layout.first(at_marks, places)}the strategy deals at what looks like a mark for "
            '"no quote", and is graded at that price. If it is one, hold the position over this bar'
        )
    return held


def along(market: Market, held: Array, places: Table) -> Array:
    """What each move of some `closed` positions gave up."""
    lost, bid, ask = _solve.grades(market, held), market.bid, market.ask
    if held.size and (np.isnan(bid.min()) or (ask is not bid and np.isnan(ask.min()))):
        cause = "the position changes with no price to deal at: hold it over this bar"
        _refuse(market, places, _deals_at(held, np.isnan(bid), np.isnan(ask)), cause)
    return lost


def _deals_at(held: Array, bids: Array, asks: Array) -> Array:
    """The moves that sell at some bids or buy at some asks."""
    bought = np.diff(held, prepend=0)  # Every asset ends flat, so the next starts flat.
    deals: Array = (bought < 0) & bids | (bought > 0) & asks
    return deals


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
    return passed & market.priced()


def _last_quotes(market: Market, marks: tuple[Array, Array] | None) -> tuple[Array, Array]:
    """For each asset, the last bar with a real bid and the last with a real ask."""
    layout, bid, ask = market.layout, market.bid, market.ask
    lasts = layout.bounds[1:] - 1
    if not marks and np.all(bid[lasts] <= ask[lasts]):
        return lasts, lasts
    no_bid, no_ask = marks or (False, False)
    real_bids, real_asks = ~(np.isnan(bid) | no_bid), ~(np.isnan(ask) | no_ask)
    return layout.span(real_bids)[1] - 1, layout.span(real_asks)[1] - 1


@np.errstate(all="ignore")
def _marks(market: Market) -> tuple[Array, Array] | None:
    """The bids and the asks that are a feed's marks for "no quote", unless none can be.

    A mark is a bid below every ask, or an ask above every bid. But so are the real quotes of the
    lowest and the highest bar, by a spread. So it must lie beyond the nearest price of the other
    side by over half of that price, and by over twice the widest spread of the other bars. And
    the other side of its own bar must not have come at least half of the way with it.
    """
    bid, ask, bounds = market.bid, market.ask, market.layout.bounds.astype(np.intp)

    def of_asset(pick: np.ufunc, line: Array) -> Array:
        return pick.reduceat(line, bounds[:-1])

    if ask is bid:
        return None
    lowest, highest, sizes = of_asset(np.fmin, ask), of_asset(np.fmax, bid), np.diff(bounds)
    reaches = lowest - of_asset(np.fmin, bid), of_asset(np.fmax, ask) - highest
    if not np.any(reaches > np.abs([lowest, highest]) / 2):
        return None
    lowest, highest = np.repeat(lowest, sizes), np.repeat(highest, sizes)
    below, above = lowest - bid, ask - highest
    low, high = below > abs(lowest) / 2, above > abs(highest) / 2
    widest = of_asset(np.fmax, np.where(low | high, 0, np.fmax(ask - bid, 0))).repeat(sizes)
    falls, jumps = -np.diff(bid, prepend=np.nan), np.diff(ask, prepend=np.nan)
    falls[bounds[:-1]] = jumps[bounds[:-1]] = np.nan
    return (
        low & (below > 2 * widest) & ~(ask - bid <= falls / 2),
        high & (above > 2 * widest) & ~(ask - bid <= jumps / 2),
    )
