"""Reads a vectorbt `Portfolio`, which records each fill as an order, with its slippage and fees."""

import math
import sys
from typing import Any

import numpy as np

from .._data._arrays import Array
from .._data._table import Table
from .._solving import _doubles
from . import _run_calls
from ._history import History, fills_of

# vectorbt's `OrderSide.Buy` and `InitCashMode.AutoAlign`.
_BUY = 0
_AUTO_ALIGN = 1


def is_portfolio(run: object) -> bool:
    vectorbt = sys.modules.get("vectorbt")
    return vectorbt is not None and isinstance(run, vectorbt.Portfolio)


def asset_labels(portfolio: Any) -> Any:
    """The labels of its columns, or None if it was made from one series."""
    return getattr(portfolio.close, "columns", None)


def history_labels(portfolio: Any) -> Any:
    columns = asset_labels(portfolio)
    if columns is not None and portfolio.cash_sharing:
        return portfolio.wrapper.get_columns()
    return columns


def read(portfolio: Any) -> list[History]:
    """A history for each group that shares its cash, and otherwise for each column."""
    table = Table(portfolio.close, "closes")
    group_by = None if portfolio.cash_sharing else False
    group_sizes = portfolio.wrapper.grouper.get_group_lens(group_by=group_by)
    closes = _doubles.checked(table, positive=True)
    all_closes = np.split(closes, np.cumsum(group_sizes)[:-1])
    all_fills = _fills_by_group(portfolio.order_records, group_sizes)
    places = _places(portfolio)

    # A mode stands for cash that is found afterwards, and that counts a short as free.
    mode = portfolio._init_cash if isinstance(portfolio._init_cash, int) else None
    cashes = [math.inf] * len(group_sizes)
    if mode is None:
        cashes = np.atleast_1d(portfolio.get_init_cash(group_by=group_by)).tolist()
    for group, cash in enumerate(cashes):
        if cash <= 0:
            raise ValueError(
                f"{places[group]}init_cash is {cash:g}, so there is no wealth to grade the run by: "
                "give it some cash, or leave it out of the portfolio"
            )
        if cash == math.inf:
            cashes[group] = _run_calls.least_cash(
                all_closes[group], all_fills[group], places[group]
            )
    if mode == _AUTO_ALIGN:
        cashes = [max(cashes)] * len(cashes)

    # vectorbt would fill every missing close, though its profit needs only the last.
    if table.bars and not np.isnan(closes[:, -1]).any():
        portfolio = portfolio.replace(fillna_close=False)
    profits = np.atleast_1d(portfolio.total_profit(group_by=group_by)).tolist()
    groups = zip(all_closes, all_fills, cashes, profits, places, strict=True)
    return [
        History(own_closes, fills, table.index, cash, (cash + profit) / cash, place=place)
        for own_closes, fills, cash, profit, place in groups
    ]


def _fills_by_group(orders: Array, group_sizes: Array) -> list[Array]:
    """The columns of a group are adjacent, and its orders are numbered as they happened."""
    groups = np.repeat(np.arange(len(group_sizes)), group_sizes)[orders["col"]]
    in_order = np.lexsort((orders["id"], groups))
    orders, groups = orders.take(in_order), groups[in_order]
    first_columns = np.cumsum(group_sizes) - group_sizes
    assets = orders["col"] - first_columns[groups]
    sizes = np.where(orders["side"] == _BUY, orders["size"], -orders["size"])
    fills = fills_of(orders["idx"], orders["price"], sizes, orders["fees"], assets)
    return np.split(fills, np.searchsorted(groups, np.arange(1, len(group_sizes))))


def _places(portfolio: Any) -> list[str]:
    """The start of a message about each history."""
    labels = history_labels(portfolio)
    if labels is None:
        return [""]
    kind = "group" if portfolio.cash_sharing else "column"
    return [f"{kind} {label!r}: " for label in labels]
