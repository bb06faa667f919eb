"""The profit for each number of trades."""

import sys
from typing import Any

import numpy as np

from . import _library as c
from . import _solve
from ._arrays import Array
from ._groups import Groups
from ._layout import Layout
from ._market import Market
from ._solve import Span

# Compounding with shorts takes a pass for each trade. This many bars of them take a minute or two.
_MOST_WORK = 10**10


def of_assets(market: Market, limit: int | None) -> Any:
    layout = market.layout
    bounds = layout.bounds.tolist()
    spans = [Span(at, bounds[at], bounds[at + 1], at) for at in range(len(layout))]
    if limit is None:
        limit = max((_solve.count_trades(market, span) for span in spans), default=0)
    for span in spans:
        check_work(market, span, limit)
    lines = np.empty((len(spans), limit + 1))
    for line, span in zip(lines, spans, strict=True):
        _solve.frontier(market, span, line)

    is_one = layout.table.is_flat and not isinstance(layout, Groups)
    if layout.table.index is None:
        if isinstance(layout, Groups):
            return dict(zip(layout.labels, lines, strict=True))
        return lines[0] if is_one else lines.T
    pandas, names = sys.modules["pandas"], layout.table.names
    trades = pandas.RangeIndex(limit + 1, name="trades")
    if is_one:
        return pandas.Series(lines[0], trades, name=names and names[0])
    order, labels = in_order(layout)
    return pandas.DataFrame(lines[order].T, trades, labels)


def check_work(market: Market, span: Span, limit: int) -> None:
    bars, is_all_in = span.end - span.start, market.rules[0].flags == c.ALLOW_SHORT | c.COMPOUND
    if is_all_in and bars * limit > _MOST_WORK:
        trades = min(limit, _solve.count_trades(market, span))
        if bars * trades > _MOST_WORK:
            raise ValueError(
                f"{market.layout.place(span.asset)}compounding with shorts takes a pass for each "
                f"trade, and {bars:,} bars times {trades:,} trades is more than 10^10: use longer "
                "bars, fewer trades or a shorter period"
            )


def in_order(layout: Layout) -> tuple[Array, Any]:
    """The numbers of the assets, and their pandas index, in the order that `profit` has."""
    numbers = layout.by_asset(list(range(len(layout))))
    return numbers.to_numpy(np.intp), numbers.index
