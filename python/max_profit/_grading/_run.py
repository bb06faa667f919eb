"""A finished run, as a user describes it."""

import math
from collections.abc import Sized
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from .._data import _index_checks
from .._data._arrays import Array
from .._data._layout import Layout
from .._data._table import Table
from . import _wealth
from ._account import Account, Asset, Fills

_COLUMNS = ("bar", "price", "size")


@dataclass(frozen=True, eq=False)
class Run:
    """A finished run of any backtester, for `grade`.

    Parameters
    ----------
    prices : array-like
        The close of each bar, oldest first. NaN is a missing bar.
    fills : table
        A frame, or a dict of columns, with a row for each fill in the order in which they happened.
        Its column `bar` is a row number of `prices`, `price` is the price dealt at, and `size` is
        the number of units, which is negative for a sale.
    multiple : float
        The final wealth divided by the first. 0 or less is ruin.
    cash : float, optional
        The wealth at the start, in the money of the prices. The default is the least cash that pays
        for all the fills without borrowing. Give it if the run left cash idle, or borrowed.

    Examples
    --------
    >>> import max_profit
    >>> fills = {"bar": [1, 1], "price": [100, 96], "size": [3, -3]}
    >>> max_profit.grade(max_profit.Run([100, 97, 98], fills, 0.96))["trades"]
    1.0
    """

    __module__ = "max_profit"

    prices: object
    fills: object
    multiple: float
    cash: float | None = None


def read(run: Run, fee_rate: float) -> Account:
    """Refuses what no run could have done. A `Run` states no costs, so it pays the `fee_rate`."""
    closes = Table(run.prices, "prices")
    if len(closes.columns) != 1:
        raise ValueError(f"a Run takes one column of closes, not {len(closes.columns)}")
    _index_checks.check(Layout(closes, in_place_of_by="make a Run for each"))

    bars, prices, sizes = (_column(run.fills, name) for name in _COLUMNS)
    if not len(bars) == len(prices) == len(sizes):
        raise ValueError("the columns bar, price and size of the fills differ in length")
    _refuse(bars != np.round(bars), bars, "bar must be a whole row number")
    is_outside = (bars < 0) | (bars >= closes.bars)
    _refuse(is_outside, bars, f"bar is out of range, as the prices have {closes.bars} rows")
    goes_back = np.diff(bars, prepend=0) < 0
    _refuse(goes_back, bars, "the fills are out of order, as this bar is before the one above it")
    _refuse(prices <= 0, prices, "price must be above 0")

    has_dealt = sizes != 0
    bars = bars[has_dealt].astype(np.intp)
    prices = prices[has_dealt]
    sizes = sizes[has_dealt]
    fills = Fills(bars, prices, sizes, fees=fee_rate * np.abs(sizes) * prices)
    multiple = _number("multiple", run.multiple, "the final wealth over the first")
    assets = [Asset(closes.doubles(positive=True)[0], fills)]
    if run.cash is None:
        advice = "pass the starting cash, as in Run(prices, fills, multiple, cash=10_000)"
        return Account(assets, closes.index, _wealth.least_cash(assets), multiple, advice)
    cash = _number("cash", run.cash, "the wealth at the start")
    if cash <= 0:
        raise ValueError(f"cash must be above 0, not {run.cash!r}")
    return Account(assets, closes.index, cash, multiple)


def _column(fills: Any, name: str) -> Array:
    if isinstance(fills, Sized) and len(fills) == 0:
        return np.empty(0)
    try:
        values = fills[name]
    except Exception as error:  # Each library of tables has an error of its own for this.
        raise ValueError(
            f"the fills have no column {name!r}: pass a frame, or a dict of columns, "
            "with bar, price and size"
        ) from error
    table = Table(values, f"the fills' {name}")
    if not table.is_flat:
        raise ValueError(f"the fills' {name} must be one column")
    column = Layout(table).line(table.columns, np.float64)
    _refuse(~np.isfinite(column), column, f"{name} must be finite")
    return column


def _refuse(faults: Array, values: Array, cause: str) -> None:
    if faults.any():
        row = int(faults.argmax())
        raise ValueError(f"row {row} of the fills has {values[row]:.15g}: {cause}")


def _number(name: str, value: object, meaning: str) -> float:
    cause = f"{name} must be a finite number, {meaning}, not {value!r}"
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise TypeError(cause)
    if not math.isfinite(value):
        raise ValueError(cause)
    return float(value)
