"""A finished run as the library takes it, whichever backtester it came from."""

from typing import Any, NamedTuple

import numpy as np

from .._data._arrays import Array
from .._native import _header as c


class History(NamedTuple):
    """The closes and the fills of the assets that share some cash. Most runs have one asset."""

    closes: Array  # contiguous, with a line for each asset
    fills: Array  # of `FILL`, in the order in which they happened
    index: Any  # of the closes, if they came from pandas
    cash: float  # at the start
    multiple: float  # the backtester's own last wealth over the first
    price_scale: float = 1.0  # turns a price into the user's own
    assets: Any = None  # the labels of the closes, if a `Run` has several
    place: str = ""  # the start of a message about it


def fills_of(
    bars: Array, prices: Array, sizes: Array, fees: Array, assets: Array | int = 0
) -> Array:
    fills = np.empty(len(bars), c.FILL)
    fills["bar"] = bars
    fills["asset"] = assets
    fills["price"] = prices
    fills["size"] = sizes
    fills["fee"] = fees
    return fills
