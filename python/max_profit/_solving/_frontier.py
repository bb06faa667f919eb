"""The profit for each number of trades, and the bounds on its size."""

import numpy as np

from .._data._arrays import Array
from . import _solve
from ._market import Market

_MOST_VALUES = 10**9
# Unless a limit asks for it, a result past this size may have only so many values for each price.
_SMALL_RESULT = 10**7
_VALUES_FOR_A_PRICE = 10


def of_assets(market: Market, limit: int | None) -> Array:
    """A line for each asset, in the layout's `order`."""
    spans = [_solve.all_bars(market, asset) for asset in market.layout.order.tolist()]
    if limit is None:
        limit = max((_solve.count_trades(market, span) for span in spans), default=0)
        _check_padding(len(spans), limit, len(market.bid))
    size = max(len(spans), 1) * (limit + 1)
    if size > _MOST_VALUES:
        raise ValueError(
            f"a frontier of up to {limit:,} trades has {size:,} values here, which is more than "
            "10^9: lower max_trades. Without it, a frontier ends where more trades add nothing"
        )
    lines = np.empty((len(spans), limit + 1))
    for line, span in zip(lines, spans, strict=True):
        _solve.frontier(market, span, line)
    return lines


def _check_padding(assets: int, limit: int, prices: int) -> None:
    """All frontiers are as long as the longest, which is a waste if most assets are far shorter."""
    size = assets * (limit + 1)
    if size > max(_SMALL_RESULT, _VALUES_FOR_A_PRICE * prices):
        raise ValueError(
            f"one asset has {limit:,} trades, and {assets:,} frontiers of that length would be "
            f"{size:,} values, nearly all of them padding: pass max_trades to choose their length, "
            "or pass the longest assets in a call of their own"
        )
