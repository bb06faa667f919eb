"""Where a strategy stands against the best that its own number of trades could do."""

import math

import numpy as np

from . import _regret, _solve
from ._arrays import Array
from ._frontier import check_work
from ._market import Market
from ._solve import Span
from ._table import Table


def of_strategies(market: Market, strategy: Table, places: Table) -> Array:
    """The five numbers of each strategy on each asset."""
    given = _regret.lines(market, strategy)
    held = _regret.closed(market, given, places)
    lost = _regret.along(market, held, places)
    # Cases that have the same bars and rules all take the span of the first.
    shared: dict[tuple[int, int, bytes], Span] = {}
    spans: list[Span] = []
    trades, given_up = [], []
    for line in range(len(held)):
        starts = market.layout.span(~np.isnan(given[line]))[0].tolist()
        for start, end in zip(starts, market.layout.bounds[1:].tolist(), strict=True):
            span = Span(len(spans), start, end)
            spans.append(shared.setdefault((start, end, bytes(market.rules_of(span.case))), span))
            trades.append(_opened(held[line, start:end]))
            given_up.append(lost[line, start:end].sum())

    frontiers = _frontiers(market, spans, trades)
    rows = np.empty((len(held), len(market.layout), 5))
    for row, span, made, missed in zip(rows.reshape(-1, 5), spans, trades, given_up, strict=True):
        profits, ceiling = frontiers[span]
        fair = np.interp(made, np.arange(len(profits)), profits)
        # Rounding in the sum of regrets must not lift it past a bound that is certain.
        earned = min(ceiling - missed, fair) if made else 0.0
        row[:] = made, earned, ceiling, fair, earned / fair if fair else np.nan
    return rows


def _opened(held: Array) -> float:
    """The size opened on both sides. Every position ends flat, so that is half of all that moves."""
    return float(np.abs(np.diff(held, prepend=0)).sum() / 2)


def _frontiers(
    market: Market, spans: list[Span], trades: list[float]
) -> dict[Span, tuple[Array, float]]:
    """The frontier and the ceiling of each span, once for all the strategies that share it."""
    limits: dict[Span, int] = {}
    for span, made in zip(spans, trades, strict=True):
        limits[span] = max(limits.get(span, 0), math.ceil(made))
    for span, limit in limits.items():
        check_work(market, span, limit)
    return {
        span: (_solve.frontier(market, span, np.empty(limit + 1)), _solve.ceiling(market, span))
        for span, limit in limits.items()
    }
