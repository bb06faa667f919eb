"""A finished run, as a user describes it."""

import math
from collections.abc import Mapping, Sized
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from .._data import _index_checks
from .._data._arrays import Array
from .._data._layout import Layout
from .._data._table import Table
from .._solving import _doubles
from . import _run_calls, _run_checks
from ._account import Account, fills_of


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
        the number of units, which is negative for a sale. An optional column `fee` is what each
        fill cost, in the money of the prices. A row with a size of 0 is skipped.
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
    """Refuses what no run could have done. Fills that state no fee have paid the `fee_rate`."""
    table = Table(run.prices, "prices")
    if len(table.columns) != 1:
        raise ValueError(f"a Run takes one column of closes, not {len(table.columns)}")
    _index_checks.check(Layout(table, in_place_of_by="make a Run for each"))

    fills = _fills(run.fills, table.bars, fee_rate)
    multiple = _number("multiple", run.multiple, "the final wealth over the first")
    closes = _doubles.checked(table, positive=True)
    if run.cash is None:
        cash = _run_calls.least_cash(closes, fills)
    else:
        cash = _number("cash", run.cash, "the wealth at the start")
    if cash <= 0:
        raise ValueError(f"cash must be above 0, not {run.cash!r}")
    account = Account(closes, fills, table.index, cash, multiple)
    _run_checks.check(account, has_default_cash=run.cash is None)
    return account


def _fills(table: Any, rows_of_prices: int, fee_rate: float) -> Array:
    if isinstance(table, Sized) and len(table) == 0:
        table = {"bar": [], "price": [], "size": []}
    names = ["bar", "price", "size"]
    if _look_up(table, "fee") is not None:
        names.append("fee")
    columns = {name: _column(table, name) for name in names}
    if len({len(column) for column in columns.values()}) > 1:
        raise ValueError(
            f"the columns {', '.join(names[:-1])} and {names[-1]} of the fills differ in length"
        )

    rows = np.flatnonzero(columns["size"] != 0)
    columns = {name: column[rows] for name, column in columns.items()}
    for name, column in columns.items():
        _refuse(~np.isfinite(column), rows, column, f"{name} must be finite")
    bars, prices, sizes = columns["bar"], columns["price"], columns["size"]
    _refuse(bars != np.round(bars), rows, bars, "bar must be a whole row number")
    is_outside = (bars < 0) | (bars >= rows_of_prices)
    out_of_range = f"bar is out of range, as the prices have {rows_of_prices} rows"
    _refuse(is_outside, rows, bars, out_of_range)
    out_of_order = "the fills are out of order, as this bar is before the one above it"
    _refuse(np.diff(bars, prepend=0) < 0, rows, bars, out_of_order)
    _refuse(prices <= 0, rows, prices, "price must be above 0")

    fees = columns["fee"] if "fee" in columns else fee_rate * np.abs(sizes) * prices
    return fills_of(bars, prices, sizes, fees)


def _look_up(fills: Any, name: str) -> Any:
    """A column of the fills, or None."""
    if isinstance(fills, Mapping):
        return fills.get(name)  # A defaultdict would make the column up.
    try:
        return fills[name]
    except Exception:  # noqa: BLE001 - Each library of tables has an error of its own for this.
        return None


def _column(fills: Any, name: str) -> Array:
    values = _look_up(fills, name)
    if values is None:
        raise ValueError(
            f"the fills have no column {name!r}: pass a frame, or a dict of columns, "
            "with bar, price and size"
        )
    table = Table(values, f"the fills' {name}")
    if not table.is_flat:
        raise ValueError(f"the fills' {name} must be one column")
    return Layout(table).line(table.columns, np.float64)


def _refuse(faults: Array, rows: Array, values: Array, cause: str) -> None:
    """`rows` has the number that each of the `values` has in the user's table."""
    if faults.any():
        first = int(faults.argmax())
        raise ValueError(f"row {rows[first]} of the fills has {values[first]:.15g}: {cause}")


def _number(name: str, value: object, meaning: str) -> float:
    cause = f"{name} must be a finite number, {meaning}, not {value!r}"
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise TypeError(cause)
    if not math.isfinite(value):
        raise ValueError(cause)
    return float(value)
