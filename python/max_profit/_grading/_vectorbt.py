"""Reads a vectorbt `Portfolio`, which records each fill as an order, with its slippage and fees."""

import sys
from typing import Any

import numpy as np

from .._data._arrays import Array
from .._data._table import Table
from ._run import Fills, Record

# vectorbt's `OrderSide.Buy`.
_BUY = 0


def is_portfolio(run: object) -> bool:
    vectorbt = sys.modules.get("vectorbt")
    return vectorbt is not None and isinstance(run, vectorbt.Portfolio)


def columns(portfolio: Any) -> Any:
    """The labels of its columns, or None if it was made from one series."""
    return getattr(portfolio.close, "columns", None)


def read(portfolio: Any) -> list[Record]:
    """A record for each column."""
    first_wealths = np.atleast_1d(portfolio.get_init_cash(group_by=False))
    multiples = _multiples(portfolio, first_wealths)
    orders = portfolio.order_records
    orders = orders[np.lexsort((orders["id"], orders["col"]))]
    bounds = np.searchsorted(orders["col"], np.arange(len(multiples) + 1))
    table = Table(portfolio.close, "closes")
    records = []
    for column, closes in enumerate(table.doubles(positive=True)):
        fills = _fills(orders[bounds[column] : bounds[column + 1]])
        records.append(Record(closes, table.index, fills, first_wealths[column], multiples[column]))
    return records


def _fills(orders: Array) -> Fills:
    sizes = np.where(orders["side"] == _BUY, orders["size"], -orders["size"])
    return Fills(orders["idx"], orders["price"], sizes, orders["fees"])


def _multiples(portfolio: Any, first_wealths: Array) -> Array:
    """They are NaN where a column shares its cash, or has no end of it."""
    final_wealths = np.atleast_1d(portfolio.final_value(group_by=False))
    with np.errstate(invalid="ignore"):
        multiples: Array = final_wealths / first_wealths
    if portfolio.cash_sharing:
        group_sizes = portfolio.wrapper.grouper.get_group_lens()
        multiples[np.repeat(group_sizes > 1, group_sizes)] = np.nan
    return multiples
