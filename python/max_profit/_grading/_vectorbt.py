"""Reads a vectorbt `Portfolio`, which records each fill as an order, with its slippage and fees."""

import math
import sys
from itertools import pairwise
from typing import Any

import numpy as np

from .._data._arrays import Array
from .._data._table import Table
from . import _wealth
from ._account import Account, Asset, Fills

# vectorbt's `OrderSide.Buy` and `InitCashMode.AutoAlign`.
_BUY = 0
_AUTO_ALIGN = 1


def is_portfolio(run: object) -> bool:
    vectorbt = sys.modules.get("vectorbt")
    return vectorbt is not None and isinstance(run, vectorbt.Portfolio)


def asset_labels(portfolio: Any) -> Any:
    """The labels of its columns, or None if it was made from one series."""
    return getattr(portfolio.close, "columns", None)


def account_labels(portfolio: Any) -> Any:
    columns = asset_labels(portfolio)
    if columns is not None and portfolio.cash_sharing:
        return portfolio.wrapper.get_columns()
    return columns


def read(portfolio: Any) -> list[Account]:
    """An account for each group that shares its cash, and otherwise for each column."""
    table = Table(portfolio.close, "closes")
    assets = _assets(portfolio.order_records, table)
    group_by = None if portfolio.cash_sharing else False
    group_sizes = portfolio.wrapper.grouper.get_group_lens(group_by=group_by)
    groups = [assets[start:end] for start, end in pairwise([0, *np.cumsum(group_sizes)])]

    # A mode stands for cash that is found afterwards, and that counts a short as free.
    mode = portfolio._init_cash if isinstance(portfolio._init_cash, int) else None
    given = [math.inf] * len(groups)
    if mode is None:
        given = np.atleast_1d(portfolio.get_init_cash(group_by=group_by)).tolist()
    cashes = [
        cash if math.isfinite(cash) else _wealth.least_cash(group)
        for cash, group in zip(given, groups, strict=True)
    ]
    if mode == _AUTO_ALIGN:
        cashes = [max(cashes)] * len(cashes)

    profits = np.atleast_1d(portfolio.total_profit(group_by=group_by)).tolist()
    accounts = []
    for group, given_cash, cash, profit in zip(groups, given, cashes, profits, strict=True):
        advice = "" if math.isfinite(given_cash) else "give the portfolio a finite init_cash"
        accounts.append(Account(group, table.index, cash, (cash + profit) / cash, advice))
    return accounts


def _assets(orders: Array, table: Table) -> list[Asset]:
    orders = orders[np.lexsort((orders["id"], orders["col"]))]
    bounds = np.searchsorted(orders["col"], np.arange(len(table.columns) + 1))
    return [
        Asset(closes, _fills(orders[bounds[column] : bounds[column + 1]]))
        for column, closes in enumerate(table.doubles(positive=True))
    ]


def _fills(orders: Array) -> Fills:
    sizes = np.where(orders["side"] == _BUY, orders["size"], -orders["size"])
    return Fills(orders["idx"], orders["price"], sizes, orders["fees"], turns=orders["id"])
