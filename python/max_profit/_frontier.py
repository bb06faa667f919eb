"""The profit for each number of trades, and the bounds on its size and its work."""

import numpy as np

from . import _solve
from ._arrays import Array
from ._market import Market
from ._solve import Span

# Compounding with shorts takes a pass for each trade. docs/python.md says how long this many take.
_MOST_WORK = 10**10
_MOST_VALUES = 10**9


def of_assets(market: Market, limit: int | None) -> Array:
    """A line for each asset, in the layout's `order`."""
    spans = [_solve.all_bars(market, asset) for asset in market.layout.order.tolist()]
    if limit is None:
        limit = max((_solve.count_trades(market, span) for span in spans), default=0)
    if (size := max(len(spans), 1) * (limit + 1)) > _MOST_VALUES:
        raise ValueError(
            f"a frontier of up to {limit:,} trades has {size:,} values here, which is more than "
            "10^9: lower max_trades. Without it, a frontier ends where more trades add nothing"
        )
    for span in spans:
        check_work(market, span, limit)
    lines = np.empty((len(spans), limit + 1))
    for line, span in zip(lines, spans, strict=True):
        _solve.frontier(market, span, line)
    return lines


def check_work(market: Market, span: Span, limit: int) -> None:
    bars = span.end - span.start
    if market.is_all_in and bars * limit > _MOST_WORK:
        trades = min(limit, _solve.count_trades(market, span))
        if bars * trades > _MOST_WORK:
            raise ValueError(
                f"{market.place_of(span.case)}compounding with shorts takes a pass for each "
                f"trade, and {bars:,} bars times {trades:,} trades is more than 10^10: use longer "
                "bars, fewer trades or a shorter period"
            )
