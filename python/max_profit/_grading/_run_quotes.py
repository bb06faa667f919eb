"""The prices that hindsight may deal at: a run's closes, and its own fills.

Each fill becomes an extra quote before the close of its own bar. A buy has only an ask there, and a
sale only a bid. A stop that buys at 100 and sells at 96 within bar 1 gives:

    bar      0  fill  fill   1   2
    bid    100     .    96  97  98
    ask    100   100     .  97  98

A run that is always all-in is then one of the plans on those quotes.
"""

from typing import NamedTuple

import numpy as np

from .._data._arrays import Array
from ._account import Asset


class Quotes(NamedTuple):
    bid: Array
    ask: Array
    places: Array  # where each deal is among them
    first_bar: int


def of_asset(asset: Asset, warm_up: int) -> Quotes:
    """The quotes from the end of the warm-up on, or from the first fill if that is earlier."""
    fills = asset.fills
    start = min(warm_up, int(fills.bars.min(initial=len(asset.closes))))
    closes = asset.closes[start:]
    # The last rows may have no close, so what is still open gets a quote of its own.
    last_quote = asset.prices[-1:] if asset.ends_open else np.empty(0)
    closes = np.concatenate([closes, last_quote])

    count = len(closes) + len(fills.bars)
    places = fills.bars - start + np.arange(len(fills.bars))
    # One mask serves both sides, which is faster than `np.insert` on each.
    is_close = np.ones(count, bool)
    is_close[places] = False
    bid = np.empty(count)
    bid[is_close] = closes
    ask = bid.copy()
    bid[places] = np.where(fills.sizes < 0, fills.prices, np.nan)
    ask[places] = np.where(fills.sizes > 0, fills.prices, np.nan)
    return Quotes(bid, ask, np.concatenate([places, [count - 1]]), start)


def bars(asset: Asset, quotes: Quotes) -> Array:
    """The row number of each quote."""
    fill_bars = asset.fills.bars
    rows = np.arange(quotes.first_bar, len(asset.closes))
    rows = np.insert(rows, fill_bars - quotes.first_bar, fill_bars)
    return np.append(rows, asset.last_bar) if asset.ends_open else rows
