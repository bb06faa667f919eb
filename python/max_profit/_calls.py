"""The calls on a whole series.

The keywords are typed as `object`, since a plain dict of rules may be unpacked into any of them.
"""

from ctypes import byref, c_double, c_size_t
from typing import Any, TypeGuard, overload

import numpy as np
from numpy.typing import NDArray

from . import _frontier, _index, _labels, _regret, _results, _solve, _summary
from . import _library as c
from ._arrays import Array
from ._market import Market
from ._rules import Terms, flag, size, terms
from ._table import Table

Trades = NDArray[np.void]

_DOUBLE = np.dtype(np.float64)


def profit(prices: object, *, ask: object = None, by: object = None, **rules: object) -> Any:
    """The most that the prices could have earned.

    It is a number for one series, an array for a 2-D array, and a Series for a DataFrame. With
    `by`, the name of an index level or a key for each row, it is a Series for pandas and
    otherwise a dict. Integer prices give an exact int, unless missing bars or the rules need
    floats.
    """
    read = terms(rules)
    if _is_ready(prices, ask, by, read):
        total, bars = c_double(), c_size_t(len(prices))
        if not c.function("f64")(c.start_of(prices), bars, byref(read.shared), byref(total)):
            return total.value
    market = Market(Table(prices, "prices"), ask, by, read, ticks=True)
    return _results.profits(market.layout, _solve.profits(market))


@overload
def trades(prices: object, *, ask: object = None, by: None = None, **rules: object) -> Trades: ...
@overload
def trades(prices: object, *, ask: object = None, by: object, **rules: object) -> Any: ...
def trades(prices: object, *, ask: object = None, by: object = None, **rules: object) -> Any:
    """The trades that earn one asset's profit, with fields entry, exit and side (1 or -1).

    Entries and exits are row numbers, whatever the index is. With `by`, it is a dict from each key
    to its trades, whose row numbers are those of the whole table.
    """
    market = Market(Table(prices, "prices"), ask, by, terms(rules), ticks=True)
    if by is None:
        market.need_one_asset("trades")
        return _solve.trades(market)
    layout = market.layout
    made = [_solve.trades(market, asset) for asset in range(len(layout))]
    for own, start in zip(made, layout.bounds, strict=False):
        for field in ("entry", "exit"):
            own[field] = layout.rows_of(start + own[field])
    return _results.by_key(layout, made)


def positions(
    prices: object, *, ask: object = None, by: object = None, **rules: object
) -> NDArray[np.int8]:
    """What is held from each bar to the next: 1, 0 or -1, in an array shaped as the prices."""
    read = terms(rules)
    if _is_ready(prices, ask, by, read):
        start, bars = c.start_of(prices), c_size_t(len(prices))
        held = np.empty(len(prices), np.int8)
        if not c.function("labels")(start, start, bars, byref(read.shared), c.start_of(held)):
            return held
    market = Market(Table(prices, "prices"), ask, by, read, ticks=read.has_limit)
    return _results.shaped(market.table, market.layout.in_rows(_solve.positions(market)))


def labels(
    prices: object,
    *,
    ask: object = None,
    by: object = None,
    settled: object = False,
    **rules: object,
) -> Any:
    """`positions` for training: floats, and pandas for pandas.

    Bars before an asset's first price and after its last are NaN. With `settled`, so are
    those that later prices could change; that takes the rules that a `Stream` does.

    >>> labels([None, 7, 1, 5, 3, 6], fee=1, settled=True).tolist()
    [nan, 0.0, 1.0, 0.0, 1.0, nan]
    """
    read, settled = terms(rules), flag("settled", settled)
    market = Market(Table(prices, "prices"), ask, by, read, ticks=read.has_limit and not settled)
    return _results.by_bar(market.table, _labels.of_bars(market, settled))


def settled_at(prices: object, *, ask: object = None, by: object = None, **rules: object) -> Any:
    """The row whose price makes each label final. It is shaped as `labels`.

    For pandas it holds index labels, without the level that `by` names, and is missing where
    `labels(..., settled=True)` is NaN. Otherwise it holds row numbers, and the number of rows
    there. So `settled_at(prices) < cut` picks the labels that were known before any cut.
    Index labels that do not sort as the rows do would leak, and get a warning.

    >>> settled_at([7, 1, 5, 3, 6, 4], fee=2).tolist()
    [1, 2, 4, 4, 6, 6]
    """
    market = Market(Table(prices, "prices"), ask, by, terms(rules))
    rows = _labels.settled_at(market)
    if market.table.index is None:
        return _results.shaped(market.table, rows)
    return _results.index_labels(market.table, _index.for_a_cut(market.layout), rows)


def regrets(prices: object, *, ask: object = None, **rules: object) -> NDArray[np.float64]:
    """What each move on one asset gives up against the best, with perfect play afterwards.

    `table[bar, before + 1, after + 1]` is the move between two positions, and is infinite if
    that cannot be made. It takes the rules that a `Stream` does.
    """
    market = Market(Table(prices, "prices"), ask, None, terms(rules))
    market.need_one_asset("regrets")
    return _solve.regrets(market)


def regret(
    prices: object, positions: object, *, ask: object = None, by: object = None, **rules: object
) -> Any:
    """What a strategy gave up on each bar. It adds up to the profit less what the strategy earned.

    `positions` is what it held from each bar to the next: from -1 to 1, whole when compounding,
    or booleans. They may be missing before its first, and count as flat there. One still open at
    the end is closed on the last bar that allows it. The result is shaped as the prices, and is
    pandas for pandas. One series of prices may have many columns of positions, and then gets a
    column for each.

    >>> regret([7, 1, 5, 3, 6, 4], [1, 1, 1, 1, 1, 1], fee=1).tolist()
    [6.0, 0.0, 1.0, 0.0, 2.0, 0.0]
    """
    market, strategy, places = _with_strategy(prices, positions, ask, by, terms(rules))
    held = _regret.closed(market, _regret.lines(market, strategy), places)
    return _results.by_bar(places, market.layout.in_rows(_regret.along(market, held, places)))


def frontier(
    prices: object,
    *,
    ask: object = None,
    by: object = None,
    max_trades: object = None,
    **rules: object,
) -> Any:
    """The profits with at most 0 to `max_trades` trades, or up to those of the unlimited plan.

    It is an array, or for pandas a Series indexed by the number of trades. Many assets get a
    column each, or with `by` and no pandas an entry of a dict. It takes no gap or hold.

    >>> frontier([7, 1, 5, 3, 6, 4]).tolist()
    [0.0, 5.0, 7.0]
    """
    limit = None if max_trades is None else size("max_trades", max_trades)
    market = Market(Table(prices, "prices"), ask, by, terms(rules))
    return _results.frontiers(market.layout, _frontier.of_assets(market, limit))


def summary(
    prices: object, positions: object, *, ask: object = None, by: object = None, **rules: object
) -> Any:
    """What a strategy captured of the best that its own number of trades could do.

    It takes all that `regret` does. `trades` is the size opened, `fair_ceiling` the `frontier`
    there, and `capture` is `earned / fair_ceiling`. That says how much room is left, and does not
    rank strategies: few trades score well by luck. Bars before the first position that is not
    missing are left out of both ceilings. It is a dict, or a Series for pandas. Many strategies
    or assets give a dict of arrays or a DataFrame, and `by` without pandas a dict of dicts.

    >>> summary([7, 1, 5, 3, 6, 4], [0, 0, 0, 1, 0, 0], fee=1)
    {'trades': 1.0, 'earned': 2.0, 'ceiling': 5.0, 'fair_ceiling': 4.0, 'capture': 0.5}
    """
    market, strategy, places = _with_strategy(prices, positions, ask, by, terms(rules))
    rows = _summary.of_strategies(market, strategy, places)
    return _results.summaries(market.layout, rows, places)


def _with_strategy(
    prices: object, positions: object, ask: object, by: object, read: Terms
) -> tuple[Market, Table, Table]:
    """The market, the positions, and a table with the labels of a result for each of those."""
    table, strategy = Table(prices, "prices"), Table(positions, "positions", booleans=True)
    are_many = len(table.columns) == 1 != len(strategy.columns)
    table.check_match(strategy, any_columns=are_many)
    table = table.with_labels_of(strategy)
    market = Market(table, ask, by, read, strategies=strategy if are_many else None)
    return market, strategy, strategy.with_labels_of(market.table) if are_many else market.table


def _is_ready(prices: object, ask: object, by: object, read: Terms) -> TypeGuard[Array]:
    """Whether the library can take a call as it is. A refusal goes the long way, to be named."""
    return (
        type(prices) is np.ndarray
        and prices.dtype is _DOUBLE
        and prices.ndim == 1
        and prices.flags.carray
        and ask is None
        and by is None
        and not read.fees
    )
