"""A finished run, as a user describes it."""

import math
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real

from .._data import _index_checks
from .._data._layout import Layout
from .._data._table import Table
from .._solving import _doubles
from . import _fills, _run_calls, _run_checks
from ._history import History


@dataclass(frozen=True, eq=False)
class Run:
    """A finished run of any backtester, for `grade`.

    Parameters
    ----------
    prices : array-like
        The close of each bar, oldest first. NaN is a missing bar. A frame or a 2-D array has a
        column for each asset. They share the cash, and get one grade.
    fills : table
        A frame, or a dict of columns, with a row for each fill in the order in which they happened.
        Its column `bar` is a row number of `prices`, `price` is the price dealt at, and `size` is
        the number of units, which is negative for a sale. An optional column `fee` is what each
        fill cost, in the money of the prices. With several assets, the column `asset` holds the
        label of a column of `prices`, or its number for an array. These names may be in any letter
        case.

        A row with a size of 0 and a fee is a payment, such as funding, or a dividend if the fee is
        negative. It needs no price. Any other row with a size of 0 is skipped.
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


def read(run: Run, fee_rate: float) -> History:
    """Refuses what no run could have done. Fills that state no fee have paid the `fee_rate`."""
    table = Table(run.prices, "prices")
    if not len(table.columns):
        raise ValueError("the prices of a Run have no column of closes")
    _index_checks.check(Layout(table, in_place_of_by="unstack() the closes into a column for each"))

    fills = _fills.read(run.fills, table, fee_rate)
    multiple = _number("multiple", run.multiple, "the final wealth over the first")
    closes = _doubles.checked(table, positive=True)
    if run.cash is None:
        cash = _run_calls.least_cash(closes, fills)
    else:
        cash = _number("cash", run.cash, "the wealth at the start")
    if cash <= 0:
        raise ValueError(f"cash must be above 0, not {run.cash!r}")
    history = History(closes, fills, table.index, cash, multiple, assets=_labels(table))
    _run_checks.check(history, has_default_cash=run.cash is None)
    return history


def _labels(table: Table) -> object:
    if len(table.columns) == 1:
        return None
    return range(len(table.columns)) if table.names is None else table.names


def _number(name: str, value: object, meaning: str) -> float:
    cause = f"{name} must be a finite number, {meaning}, not {value!r}"
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise TypeError(cause)
    if not math.isfinite(value):
        raise ValueError(cause)
    return float(value)
