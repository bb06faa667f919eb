"""Makes the columns of `grade_trades`, for all the positions of an asset at once."""

from typing import NamedTuple

import numpy as np

from .._data._arrays import Array
from . import _run_positions, _run_quotes, _stakes
from ._run_quotes import Quotes
from ._wealth import Ledger


class _Windows:
    """Some ranges of places, none of them empty, laid end to end so that one call reduces each."""

    def __init__(self, firsts: Array, lasts: Array) -> None:
        self._sizes = lasts - firsts + 1
        self._starts = np.cumsum(self._sizes) - self._sizes
        self.places = np.arange(self._sizes.sum()) + self.spread(firsts - self._starts)

    def spread(self, values: Array) -> Array:
        """Each window's value, for each of its places."""
        return np.repeat(values, self._sizes)

    def reduce(self, pick: np.ufunc, values: Array) -> Array:
        """One value for each window, from those for its places."""
        return pick.reduceat(values, self._starts)


class _Best(NamedTuple):
    bars: Array
    prices: Array


def of_asset(ledger: Ledger, warm_up: int) -> dict[str, Array]:
    asset = ledger.asset
    positions = _run_positions.find(asset, _stakes.of_deals(ledger))
    firsts, lasts, sides = positions["first"], positions["last"], positions["side"]
    # A reversal opens nothing for the position that it ends, and closes nothing of the next.
    entry_prices = _mean_prices(asset.prices, asset.units_opened, firsts, lasts - 1)
    exit_prices = _mean_prices(asset.prices, asset.units_closed, firsts + 1, lasts)

    quotes = _run_quotes.of_asset(asset, warm_up)
    bars = _run_quotes.bars(asset, quotes)
    # These are places among the quotes.
    entries = quotes.places[firsts]
    exits = quotes.places[lasts]
    exits_before = np.append(0, exits)[:-1]
    entries_after = np.append(entries, len(bars) - 1)[1:]
    best_entry = _best(quotes, bars, _Windows(exits_before, exits), bars[entries], buys=sides > 0)
    best_exit = _best(quotes, bars, _Windows(entries, entries_after), bars[exits], buys=sides < 0)

    return {
        "entry": bars[entries],
        "exit": bars[exits],
        "side": sides,
        "trades": positions["trades"],
        "earned": _earnings(ledger, firsts),
        "best_entry": best_entry.bars,
        "best_exit": best_exit.bars,
        "missed_at_entry": np.abs(np.log(entry_prices) - np.log(best_entry.prices)),
        "missed_at_exit": np.abs(np.log(exit_prices) - np.log(best_exit.prices)),
        "stake": positions["stake"],
        "entry_price": entry_prices * asset.price_scale,
        "exit_price": exit_prices * asset.price_scale,
    }


def _mean_prices(prices: Array, units: Array, firsts: Array, lasts: Array) -> Array:
    deals = _Windows(firsts, lasts)
    weights = units[deals.places]
    # As shares, the weight of a single fill is exactly 1, and its price is not rounded.
    shares = weights / deals.spread(deals.reduce(np.add, weights))
    return deals.reduce(np.add, shares * prices[deals.places])


def _best(quotes: Quotes, bars: Array, windows: _Windows, own_bars: Array, buys: Array) -> _Best:
    """The best quote of each window. Of equal ones it is the nearest, and then the earliest."""
    places = windows.places
    costs = np.where(windows.spread(buys), quotes.ask[places], -quotes.bid[places])
    lowest_costs = windows.reduce(np.fmin, costs)
    is_best = costs == windows.spread(lowest_costs)

    never = np.iinfo(np.intp).max
    distances = np.where(is_best, np.abs(bars[places] - windows.spread(own_bars)), never)
    is_nearest = distances == windows.spread(windows.reduce(np.minimum, distances))
    best_bars = windows.reduce(np.minimum, np.where(is_nearest, bars[places], never))
    return _Best(best_bars, np.abs(lowest_costs))


def _earnings(ledger: Ledger, firsts: Array) -> Array:
    """What each position earned from its entry up to the next one's, or to the end."""
    asset = ledger.asset
    # The part of a deal that closes, and that part of its fee, belong to the position before.
    closing_shares = np.ones(len(asset.sizes))
    closing_shares[:-1] = asset.units_closed[:-1] / np.abs(asset.fills.sizes)
    cuts = np.append(firsts, len(asset.sizes) - 1)
    own = (ledger.own - closing_shares * ledger.paid)[cuts]
    saved = ledger.saved()
    saved_so_far = (np.cumsum(saved) - saved + ledger.saved(closing_shares))[cuts]

    others = ledger.others[firsts]
    wealth = own[:-1] + others
    wealth_and_profit = own[1:] + others
    is_solvent = (wealth > 0) & (wealth_and_profit > 0)
    is_solvent &= ~np.logical_or.reduceat(ledger.is_ruin, cuts)[:-1]
    earnings = np.full(len(firsts), -np.inf)
    earnings[is_solvent] = np.log(wealth_and_profit[is_solvent] / wealth[is_solvent])
    earnings += np.diff(saved_so_far)
    return earnings
