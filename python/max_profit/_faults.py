"""The library says what is wrong with a price, and this finds where."""

import numpy as np

from . import _library as c
from ._market import Market


def refusal(market: Market, status: int, asset: int) -> c.MaxProfitError:
    bid, ask = market.bid, market.ask
    if status == c.INFINITE_PRICE:
        return c.refusal(status, market.table.first(np.isinf(bid) | np.isinf(ask)))
    if status == c.NON_POSITIVE_PRICE:
        return c.refusal(status, market.table.first((bid <= 0) | (ask <= 0)))
    if status == c.CROSSED_QUOTE:
        return c.refusal(status, market.table.first(bid > ask))
    return c.refusal(status, market.table.place(asset) if status == c.OVERFLOW else "")
