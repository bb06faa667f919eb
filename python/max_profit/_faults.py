"""The library says what is wrong with a price, and this finds where."""

import numpy as np

from . import _library as c
from ._market import Market


def refusal(market: Market, status: int, asset: int) -> c.MaxProfitError:
    bid, ask = market.bid, market.ask
    if status == c.INFINITE_PRICE:
        faults = np.isinf(bid) | np.isinf(ask)
    elif status == c.NON_POSITIVE_PRICE:
        faults = (bid <= 0) | (ask <= 0)
    elif status == c.CROSSED_QUOTE:
        faults = bid > ask
    else:
        is_own = status == c.OVERFLOW or len(market.rules) == len(market.layout) > 1
        return c.refusal(status, market.layout.place(asset) if is_own else "")
    return c.refusal(status, market.layout.first(faults, market.table))
