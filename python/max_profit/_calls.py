"""The calls on a whole series."""

from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _regret, _solve
from ._library import Rules, c_rules
from ._market import Market
from ._stream import settled_bars
from ._table import Table


def profit(prices: ArrayLike, *, ask: ArrayLike | None = None, **rules: Unpack[Rules]) -> Any:
    """The most that the prices could have earned.

    It is a number for one series, an array for a 2-D array, and a Series for a DataFrame.
    Integer prices give an exact int, unless missing bars or the rules need floats.
    """
    market = Market(Table(prices, "prices"), ask, c_rules(rules), ticks=True)
    return market.table.by_column(_solve.profits(market))


def trades(
    prices: ArrayLike, *, ask: ArrayLike | None = None, **rules: Unpack[Rules]
) -> NDArray[np.void]:
    """The trades that earn one asset's profit, with fields entry, exit and side (1 or -1).

    Bars are numbered by position, whatever the index is.
    """
    market = Market(Table(prices, "prices"), ask, c_rules(rules), ticks=True)
    market.need_one_asset("trades")
    return _solve.trades(market, 0)


def positions(
    prices: ArrayLike, *, ask: ArrayLike | None = None, **rules: Unpack[Rules]
) -> NDArray[np.int8]:
    """What is held from each bar to the next: 1, 0 or -1, in an array shaped as the prices."""
    market = Market(Table(prices, "prices"), ask, c_rules(rules), ticks=True)
    return market.table.shaped(_solve.positions(market))


def labels(
    prices: ArrayLike,
    *,
    ask: ArrayLike | None = None,
    settled: bool = False,
    **rules: Unpack[Rules],
) -> Any:
    """`positions` for training: floats, and pandas for pandas.

    Bars before an asset's first price and after its last are NaN. With `settled`, so are
    those that later prices could change; that takes no `max_trades` and no `min_gap`.

    >>> labels([None, 7, 1, 5, 3, 6], fee=1, settled=True).tolist()
    [nan, 0.0, 1.0, 0.0, 1.0, nan]
    """
    table = Table(prices, "prices")
    market = Market(table, ask, c_rules(rules), ticks=not settled)
    known = market.priced_bars()
    if settled:
        known &= np.arange(table.bars) < np.reshape(settled_bars(market), (-1, 1))
    return market.table.labelled(np.where(known, _solve.positions(market), np.float64("nan")))


def regrets(
    prices: ArrayLike, *, ask: ArrayLike | None = None, **rules: Unpack[Rules]
) -> NDArray[np.float64]:
    """What each move on one asset gives up against the best, with perfect play afterwards.

    `table[bar, before + 1, after + 1]` is the move between two positions, and is infinite if
    that cannot be made. It takes no `max_trades` and no `min_gap`.
    """
    market = Market(Table(prices, "prices"), ask, c_rules(rules))
    market.need_one_asset("regrets")
    return _solve.regrets(market, 0)


def regret(
    prices: ArrayLike, positions: ArrayLike, *, ask: ArrayLike | None = None, **rules: Unpack[Rules]
) -> Any:
    """What a strategy gave up on each bar. It adds up to the profit less what the strategy earned.

    `positions` is what it held from each bar to the next: 1, 0 or -1, or booleans. They may be
    missing before its first. One still open at the end is closed on the last bar that allows it.
    The result is shaped as the prices, and is pandas for pandas.

    >>> regret([7, 1, 5, 3, 6, 4], [1, 1, 1, 1, 1, 1], fee=1).tolist()
    [6.0, 0.0, 1.0, 0.0, 2.0, 0.0]
    """
    table, strategy = Table(prices, "prices"), Table(positions, "positions", booleans=True)
    table.check_match(strategy)
    market = Market(table.with_labels_of(strategy), ask, c_rules(rules))
    return market.table.labelled(_regret.along(market, strategy))
