"""Where a strategy stands against the best that its own number of trades could do."""

import math
import sys
from typing import Any

import numpy as np

from . import _regret, _solve
from ._arrays import Array
from ._frontier import check_work, in_order
from ._groups import Groups
from ._layout import Layout
from ._market import Market
from ._solve import Span
from ._table import Table

_NAMES = ["trades", "earned", "ceiling", "fair_ceiling", "capture"]


def of_strategies(market: Market, strategy: Table, places: Table) -> Any:
    given = _regret.lines(market, strategy)
    held = _regret.closed(market, given, places)
    lost = _regret.along(market, held, places)
    spans: list[Span] = []
    trades, given_up = [], []
    for line in range(len(held)):
        starts = market.layout.span(~np.isnan(given[line]))[0].tolist()
        for asset, end in enumerate(market.layout.bounds[1:].tolist()):
            span = Span(asset, starts[asset], end, len(spans) % len(market.rules))
            spans.append(span)
            trades.append(_opened(held[line, span.start : end]))
            given_up.append(lost[line, span.start : end].sum())

    frontiers = _frontiers(market, spans, trades)
    rows = np.empty((len(spans), len(_NAMES)))
    for row, span, made, missed in zip(rows, spans, trades, given_up, strict=True):
        profits, ceiling = frontiers[span]
        fair = np.interp(made, np.arange(len(profits)), profits)
        # Rounding in the sum of regrets must not lift it past a bound that is certain.
        earned = min(ceiling - missed, fair) if made else 0.0
        row[:] = made, earned, ceiling, fair, earned / fair if fair else np.nan
    return _shaped(market.layout, rows.reshape(len(held), len(market.layout), len(_NAMES)), places)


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


def _shaped(layout: Layout, rows: Array, places: Table) -> Any:
    """The `rows` are by strategy and asset. `places` has a column for each strategy or asset."""
    is_long, is_sweep = isinstance(layout, Groups), len(rows) != 1
    if places.index is None:
        if is_long:
            return {key: _named(rows[:, at], not is_sweep) for at, key in enumerate(layout.labels)}
        return _named(rows.reshape(-1, len(_NAMES)), places.is_flat)
    pandas = sys.modules["pandas"]
    if not is_long and places.is_flat:
        return pandas.Series(rows[0, 0], _NAMES, name=places.names and places.names[0])
    if not is_long:
        return pandas.DataFrame(rows.reshape(-1, len(_NAMES)), places.names, _NAMES)
    order, keys = in_order(layout)
    if is_sweep:
        columns = pandas.Index(range(len(rows)) if places.names is None else places.names)
        keys = pandas.MultiIndex.from_product([keys.to_flat_index(), columns.to_flat_index()])
    return pandas.DataFrame(rows.swapaxes(0, 1)[order].reshape(-1, len(_NAMES)), keys, _NAMES)


def _named(rows: Array, is_one: bool) -> dict[str, Any]:
    return dict(zip(_NAMES, rows[0].tolist() if is_one else rows.T.copy(), strict=True))
