"""A finished run as the grading needs it, whichever backtester it came from."""

import math
from typing import Any, NamedTuple

import numpy as np

from .._data._arrays import Array

# Units under this share of the last fill are only what rounding has left of a sum.
_ROUNDING = 1e-12


class Fills(NamedTuple):
    """Each array has an item for each fill, in the order in which they happened."""

    bars: Array
    prices: Array
    sizes: Array  # negative for a sale, and never 0
    fees: Array  # in money
    turns: Array | None = None  # puts the fills of assets that share their cash in one order

    @property
    def payments(self) -> Array:
        """The cash that each fill took, with its fee. It is negative where the fill brought some."""
        payments: Array = self.sizes * self.prices + self.fees
        return payments


class Asset:
    """One asset's closes and its *deals*.

    The deals are the fills, and then one more that closes what is still held at the last close. Its
    size is 0 if nothing is. The arrays here have an item for each deal.
    """

    def __init__(self, closes: Array, fills: Fills, price_scale: float = 1.0) -> None:
        """The closes are positive or NaN. `price_scale` turns a price into the user's own."""
        self.closes = closes
        self.fills = fills
        self.price_scale = price_scale

        held = np.cumsum(fills.sizes)
        self.units_before = np.concatenate([[0.0], held])
        self.units_after = np.concatenate([held, [0.0]])
        self.ends_open = bool(len(held) and abs(held[-1]) > _ROUNDING * abs(fills.sizes[-1]))
        if not self.ends_open:
            self.units_before[-1] = 0
        self.last_bar, last_price = _last_deal(closes, fills, self.ends_open)
        self.prices = np.concatenate([fills.prices, [last_price]])
        self.sizes = np.concatenate([fills.sizes, -self.units_before[-1:]])

        # A reversal closes all that was held, and opens the rest of its size.
        self.reverses = np.sign(self.units_before) * np.sign(self.units_after) < 0
        before = np.abs(self.units_before)
        after = np.abs(self.units_after)
        kept = np.where(self.reverses, 0, np.minimum(before, after))
        self.units_opened = after - kept
        self.units_closed = before - kept

    @property
    def values(self) -> Array:
        """What each deal bought or sold, in money."""
        values: Array = np.abs(self.sizes) * self.prices
        return values


class Account(NamedTuple):
    """Some cash, and the assets that were traded with it. Most accounts have one."""

    assets: list[Asset]
    index: Any  # of the closes, if they came from pandas
    cash: float  # at the start
    multiple: float  # the backtester's own last wealth over the first
    advice_on_cash: str = ""  # says how to give the cash, if it is only a default


def _last_deal(closes: Array, fills: Fills, ends_open: bool) -> tuple[int, float]:
    """Its bar, which is never before that of a fill, and its price."""
    if not ends_open:
        return 0, 1.0  # It has no size, so nothing depends on them.
    for bar in reversed(range(len(closes))):
        if not math.isnan(closes[bar]):
            return max(bar, int(fills.bars[-1])), float(closes[bar])
    raise ValueError("the run ends with an open position, but has no close to value it at")
