"""Finds a run's stakes, and how many trades they are worth at each level.

The *stake* is the value that is held over the wealth. Think of it as thin layers, one for each level
from 0 up. A layer makes a trade each time that the stake rises through its level, and can at best
earn the frontier at that count. Stakes that go 0, 1, 0, 0.5, 0 have two bands of levels:

    levels      rises   at best
    0 to 0.5        2   0.5 * frontier[2]
    0.5 to 1        1   0.5 * frontier[1]
"""

from typing import NamedTuple

import numpy as np

from .._data._arrays import Array, latest
from ._account import Asset
from ._wealth import Ledger


class Stakes(NamedTuple):
    """Just before each deal and just after it, on whichever side."""

    before: Array
    after: Array

    @property
    def largest(self) -> float:
        return float(max(self.before.max(), self.after.max()))


class Bands(NamedTuple):
    """Ranges of levels, and how often the stake rose through each."""

    widths: Array
    rises: Array


def of_deals(ledger: Ledger) -> Stakes:
    asset = ledger.asset
    before = _shares(asset.units_before * asset.prices, ledger.wealth, ledger.cash)
    after = _shares(asset.units_after * asset.prices, ledger.wealth - ledger.paid, ledger.cash)

    # Losses lift the share of a short, or of a long on credit, though the run chose no more risk.
    last_that_added = latest(asset.units_opened > 0)
    caps = np.maximum(after[last_that_added], 1)
    before[1:] = np.minimum(before[1:], caps[:-1])
    return Stakes(before, np.minimum(after, caps))


def _shares(values: Array, wealth: Array, cash: float) -> Array:
    """Where no wealth is left, the starting cash stands in for it."""
    shares: Array = np.abs(values) / np.where(wealth > 0, wealth, cash)
    return shares


def bands(asset: Asset, stakes: Stakes) -> Bands:
    # A stake moves with each deal, and with the price until the next. A reversal starts from 0.
    starts = np.concatenate([np.where(asset.reverses, 0, stakes.before), stakes.after[:-1]])
    ends = np.concatenate([stakes.after, stakes.before[1:]])
    is_rise = ends > starts
    lows = np.sort(starts[is_rise])
    highs = np.sort(ends[is_rise])

    levels = np.unique(np.concatenate([lows, highs]))
    floors = levels[:-1]
    rises = np.searchsorted(lows, floors, "right") - np.searchsorted(highs, floors, "right")
    return Bands(levels[1:] - floors, rises)
