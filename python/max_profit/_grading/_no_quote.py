"""Finds the quotes that are a feed's marks for "no quote", such as a bid of 0 or an ask of 999999.

A mark is a bid below every ask, or an ask above every bid. But so are the real quotes of the lowest
and the highest bar, by a spread. So a bid is taken for a mark only if all of these hold, and an ask
likewise:

- It lies below the lowest ask by over half of that ask.
- That distance is over twice the widest spread of the other bars.
- Its own bar's ask did not fall at least half of the way with it.
"""

from typing import NamedTuple

import numpy as np

from .._data._arrays import Array
from .._data._layout import Layout
from .._solving._market import Market


class Marks(NamedTuple):
    """Lines that are true where the bid, and where the ask, is no real quote."""

    bids: Array
    asks: Array


@np.errstate(all="ignore")
def find(market: Market) -> Marks | None:
    """It is None if no quote is far enough out to be one."""
    bid, ask, layout = market.bid, market.ask, market.layout
    if ask is bid:
        return None
    lowest_ask = _of_each_asset(layout, np.fmin, ask)
    highest_bid = _of_each_asset(layout, np.fmax, bid)
    furthest_below = lowest_ask - _of_each_asset(layout, np.fmin, bid)
    furthest_above = _of_each_asset(layout, np.fmax, ask) - highest_bid
    if not (_is_far(furthest_below, lowest_ask) | _is_far(furthest_above, highest_bid)).any():
        return None

    lowest_ask = layout.for_each_bar(lowest_ask)
    highest_bid = layout.for_each_bar(highest_bid)
    below = lowest_ask - bid
    above = ask - highest_bid
    is_far_below = _is_far(below, lowest_ask)
    is_far_above = _is_far(above, highest_bid)

    spread = ask - bid
    other_spreads = np.where(is_far_below | is_far_above, 0, np.fmax(spread, 0))
    widest_spread = layout.for_each_bar(_of_each_asset(layout, np.fmax, other_spreads))

    ask_fell_too = spread <= -_changes(layout, bid) / 2
    bid_rose_too = spread <= _changes(layout, ask) / 2
    return Marks(
        bids=is_far_below & (below > 2 * widest_spread) & ~ask_fell_too,
        asks=is_far_above & (above > 2 * widest_spread) & ~bid_rose_too,
    )


def _is_far(distance: Array, price: Array) -> Array:
    is_far: Array = distance > np.abs(price) / 2
    return is_far


def _of_each_asset(layout: Layout, pick: np.ufunc, line: Array) -> Array:
    return pick.reduceat(line, layout.bounds[:-1].astype(np.intp))


def _changes(layout: Layout, line: Array) -> Array:
    """Each price less the one before it. It is NaN on each asset's first bar."""
    changes: Array = np.diff(line, prepend=np.nan)
    changes[layout.bounds[:-1]] = np.nan
    return changes
