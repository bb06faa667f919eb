"""The prices that hindsight may deal at: a run's closes, and its own fills.

Each fill becomes an extra quote before the close of its own bar. A buy has only an ask there, and a
sale only a bid. A stop that buys at 100 and sells at 96 within bar 1 gives:

    bar      0  fill  fill   1   2
    bid    100     .    96  97  98
    ask    100   100     .  97  98

A run that never resizes a position is then one of the plans on those quotes.
"""

from typing import NamedTuple

import numpy as np

from .._data._arrays import Array
from ._run import Record, last_close
from ._run_positions import Position


class Quotes(NamedTuple):
    bid: Array
    ask: Array
    places: Array  # where each fill is among them, and then the last close
    first_bar: int


def of_run(record: Record, positions: list[Position], warm_up: int) -> Quotes:
    """The quotes from the end of the warm-up on, or from the first fill if that is earlier."""
    fills = record.fills
    start = min(warm_up, int(fills.bars.min(initial=len(record.closes))))
    closes = record.closes[start:]
    before = fills.bars - start
    bid = np.insert(closes, before, np.where(fills.sizes < 0, fills.prices, np.nan))
    ask = np.insert(closes, before, np.where(fills.sizes > 0, fills.prices, np.nan))
    places = before + np.arange(len(before))

    ends_open = bool(positions) and positions[-1].last == len(fills.bars)
    if ends_open and (close := last_close(record.closes)):
        # The last rows may have no close, so the open position gets a quote of its own.
        places = np.append(places, len(bid))
        bid = np.append(bid, close.price)
        ask = np.append(ask, close.price)
    return Quotes(bid, ask, places, start)


def bars(record: Record, quotes: Quotes) -> Array:
    """The row number of each quote."""
    fill_bars = record.fills.bars
    rows = np.arange(quotes.first_bar, len(record.closes))
    rows = np.insert(rows, fill_bars - quotes.first_bar, fill_bars)
    if len(rows) < len(quotes.bid) and (close := last_close(record.closes)):
        # An open position exits on the last close's row, but never before its own last fill.
        rows = np.append(rows, max(close.bar, fill_bars[-1]))
    return rows
