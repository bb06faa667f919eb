"""The calls that find the best plan of a whole series."""

from __future__ import annotations

import math
from ctypes import byref, c_double, c_size_t
from typing import Any, TypeGuard, overload

import numpy as np
from numpy.typing import NDArray

from ._data import _results, _settled_index
from ._data._arrays import Array
from ._data._table import Table
from ._docs import documented
from ._native import _header as c
from ._native._header import Trades
from ._solving import _labels, _solve
from ._solving._market import Market
from ._solving._rules import (
    Fees,
    Terms,
    flag,
    refuse_all_in,
    refuse_bounds,
    refusing_other_rules,
    terms,
)

_DOUBLE = np.dtype(np.float64)


@documented
def profit(
    prices: object,
    *,
    ask: object = None,
    by: object = None,
    max_trades: int | None = None,
    min_gap: int = 0,
    min_hold: int = 0,
    fee: Fees = 0,
    fee_rate: Fees = 0,
    allow_short: bool = False,
    compound: bool = False,
) -> Any:
    """Find the most that the prices could have earned.

    Parameters
    ----------
    {shared parameters}

    Returns
    -------
    int, float, numpy.ndarray, pandas.Series or dict
        One series gives a number, a 2-D array gives an array, and a DataFrame gives a Series. With
        `by`, it is a Series for pandas and otherwise a dict. Integer prices give an exact int,
        unless missing bars or the rules need floats.

    Examples
    --------
    >>> import max_profit
    >>> max_profit.profit([7, 1, 5, 3, 6, 4], fee=2)
    3
    """
    rules = terms(fee, fee_rate, allow_short, compound, min_gap, min_hold, max_trades)
    if _is_ready(prices, ask, by, rules):
        total = c_double()
        bars = c_size_t(len(prices))
        status = c.function("f64")(c.start_of(prices), bars, byref(rules.shared), byref(total))
        if status == c.OK:
            return total.value
    market = Market(Table(prices, "prices"), ask, by, rules, ticks=True)
    return _results.profits(market.layout, _solve.profits(market))


@overload
def trades(
    prices: object,
    *,
    ask: object = None,
    by: None = None,
    max_trades: int | None = None,
    min_gap: int = 0,
    min_hold: int = 0,
    fee: Fees = 0,
    fee_rate: Fees = 0,
    allow_short: bool = False,
    compound: bool = False,
) -> Trades: ...
@overload
def trades(
    prices: object,
    *,
    ask: object = None,
    by: object,
    max_trades: int | None = None,
    min_gap: int = 0,
    min_hold: int = 0,
    fee: Fees = 0,
    fee_rate: Fees = 0,
    allow_short: bool = False,
    compound: bool = False,
) -> Any: ...
@documented
def trades(
    prices: object,
    *,
    ask: object = None,
    by: object = None,
    max_trades: int | None = None,
    min_gap: int = 0,
    min_hold: int = 0,
    fee: Fees = 0,
    fee_rate: Fees = 0,
    allow_short: bool = False,
    compound: bool = False,
) -> Any:
    """Find the fewest trades that earn one asset's profit.

    Parameters
    ----------
    {shared parameters}

    Returns
    -------
    numpy.ndarray or dict
        An array of `TRADE`, with the fields entry, exit and side. Entries and exits are row numbers,
        whatever the index is. The side is 1 for long and -1 for short. With `by`, it is a dict from
        each key to its trades, whose row numbers are those of the whole table.

    Examples
    --------
    >>> import max_profit
    >>> max_profit.trades([7, 1, 5, 3, 6, 4], fee=2).tolist()
    [(1, 4, 1)]
    """
    rules = terms(fee, fee_rate, allow_short, compound, min_gap, min_hold, max_trades)
    market = Market(Table(prices, "prices"), ask, by, rules, ticks=True)
    if by is None:
        market.need_one_asset("trades")
        return _solve.trades(market)
    layout = market.layout
    of_assets = []
    for asset in range(len(layout)):
        made = _solve.trades(market, asset)
        for field in ("entry", "exit"):
            made[field] = layout.rows_of(layout.bounds[asset] + made[field])
        of_assets.append(made)
    return _results.by_key(layout, of_assets)


@documented
def positions(
    prices: object,
    *,
    ask: object = None,
    by: object = None,
    max_trades: int | None = None,
    min_gap: int = 0,
    min_hold: int = 0,
    fee: Fees = 0,
    fee_rate: Fees = 0,
    allow_short: bool = False,
    compound: bool = False,
) -> NDArray[np.int8]:
    """Find what the best plan holds from each bar to the next.

    Parameters
    ----------
    {shared parameters}

    Returns
    -------
    numpy.ndarray
        An int8 array in the shape of the prices: 1 for long, 0 for flat and -1 for short.

    Examples
    --------
    >>> import max_profit
    >>> max_profit.positions([7, 1, 5, 3, 6, 4], fee=2).tolist()
    [0, 1, 1, 1, 0, 0]
    """
    rules = terms(fee, fee_rate, allow_short, compound, min_gap, min_hold, max_trades)
    if _is_ready(prices, ask, by, rules) and (held := _ready_positions(prices, rules)) is not None:
        return held
    market = Market(Table(prices, "prices"), ask, by, rules, ticks=rules.has_limit)
    in_rows = market.layout.in_rows(_solve.positions(market))
    return _results.shaped(market.table, in_rows)


@documented
def labels(
    prices: object,
    *,
    ask: object = None,
    by: object = None,
    settled: bool = False,
    max_trades: int | None = None,
    min_gap: int = 0,
    min_hold: int = 0,
    fee: Fees = 0,
    fee_rate: Fees = 0,
    allow_short: bool = False,
    compound: bool = False,
) -> Any:
    """Find the positions of the best plan, as labels for training.

    Parameters
    ----------
    {shared parameters}
    settled : bool, default False
        Whether the labels that later prices could change are NaN too. That takes no `max_trades`,
        and no shorts when compounding.

    Returns
    -------
    numpy.ndarray, pandas.Series or pandas.DataFrame
        The values of `positions` as floats, and as pandas for pandas. The bars before an asset's
        first price and after its last are NaN.

    Examples
    --------
    >>> import max_profit
    >>> max_profit.labels([None, 7, 1, 5, 3, 6], fee=1, settled=True).tolist()
    [nan, 0.0, 1.0, 0.0, 1.0, nan]
    """
    rules = terms(fee, fee_rate, allow_short, compound, min_gap, min_hold, max_trades)
    settled = flag("settled", settled)
    if settled:
        refuse_bounds("settled=True", {"max_trades": max_trades})
        refuse_all_in("settled=True", rules)
    elif _is_ready(prices, ask, by, rules) and len(prices):
        has_both_ends = not (math.isnan(prices[0]) or math.isnan(prices[-1]))
        if has_both_ends and (held := _ready_positions(prices, rules)) is not None:
            return held.astype(np.float64)
    market = Market(Table(prices, "prices"), ask, by, rules, ticks=rules.has_limit)
    return _results.by_bar(market.table, _labels.of_bars(market, settled))


@refusing_other_rules("settled_at")
@documented
def settled_at(
    prices: object,
    *,
    ask: object = None,
    by: object = None,
    min_gap: int = 0,
    min_hold: int = 0,
    fee: Fees = 0,
    fee_rate: Fees = 0,
    allow_short: bool = False,
    compound: bool = False,
) -> Any:
    """Find the row whose price makes each label final.

    So ``settled_at(prices) < cut`` picks the labels that were known before any cut. It takes no
    shorts when compounding.

    Parameters
    ----------
    {shared parameters}

    Returns
    -------
    numpy.ndarray, pandas.Series or pandas.DataFrame
        It has the shape of `labels`. For pandas it holds index labels, without the level that `by`
        names, and is missing where a label is not known yet. Index labels that do not sort as the
        rows do would leak, and get a warning. Without pandas it holds row numbers, and the number
        of rows where a label is not known yet.

    Examples
    --------
    >>> import max_profit
    >>> max_profit.settled_at([7, 1, 5, 3, 6, 4], fee=2).tolist()
    [1, 2, 4, 4, 6, 6]
    """
    rules = terms(fee, fee_rate, allow_short, compound, min_gap, min_hold)
    refuse_all_in("settled_at", rules)
    market = Market(Table(prices, "prices"), ask, by, rules)
    rows = _labels.settled_at(market)
    if market.table.index is None:
        return _results.shaped(market.table, rows)
    return _results.index_labels(market.table, _settled_index.row_labels(market.layout), rows)


def _is_ready(prices: object, ask: object, by: object, rules: Terms) -> TypeGuard[Array]:
    """Whether the library can take a call as it is. A refusal goes the long way, to be named."""
    return (
        type(prices) is np.ndarray
        and prices.dtype is _DOUBLE
        and prices.ndim == 1
        and prices.flags.carray
        and ask is None
        and by is None
        and not rules.fees
    )


def _ready_positions(prices: Array, rules: Terms) -> NDArray[np.int8] | None:
    """They are None if the library refuses the call."""
    start, bars = c.start_of(prices), c_size_t(len(prices))
    held = np.empty(len(prices), np.int8)
    status = c.function("labels")(start, start, bars, byref(rules.shared), c.start_of(held))
    return held if status == c.OK else None
