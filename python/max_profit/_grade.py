"""Grades a finished run at its own fills."""

import math
import sys
from typing import Any, NamedTuple

import numpy as np

from ._data import _results
from ._data._table import Table
from ._grading import _readers, _run_positions, _run_quotes, _stakes, _summary
from ._grading._readers import Books
from ._grading._wealth import Ledger
from ._solving import _solve
from ._solving._market import Market
from ._solving._rules import flag, size, terms

_NAMES = [*_results.SUMMARY, "run"]


def grade(
    run: object,
    *,
    warm_up: int = 0,
    fee_rate: float | None = None,
    allow_short: bool | None = None,
) -> Any:
    """Grade a finished backtest, at the prices of its own fills.

    Parameters
    ----------
    run : pandas.Series, vectorbt.Portfolio or Run
        The result of backtesting.py's ``Backtest.run()``, a vectorbt ``Portfolio``, or a `Run` for
        any other backtester.
    warm_up : int, default 0
        The bars at the start on which the strategy could not trade yet. They are left out of both
        ceilings, but never beyond the first fill.
    fee_rate : float, optional
        The cost of each buy and each sale, as a share of its price. It replaces the fees that a
        backtester charged. Without it, the ceilings pay the run's average rate, or 0 for a `Run`.
    allow_short : bool, optional
        Whether the ceilings may sell short. By default they may if the run held a short.

    Returns
    -------
    pandas.Series, pandas.DataFrame or dict
        The five numbers of `summary`, compounded, and `run`. `earned` is the log of the last wealth
        over the first, by the fills. The ceilings put the run's own stakes on the best trades. `run`
        is the log of the backtester's own multiple. Ruin is minus infinity.

        A portfolio that was made from a frame gives a frame. It has a row for each column, or for
        each group if the cash is shared. A `Run` without pandas gives a dict.

    Examples
    --------
    >>> import max_profit
    >>> fills = {"bar": [1, 1], "price": [100, 96], "size": [3, -3]}
    >>> found = max_profit.grade(max_profit.Run([100, 97, 98], fills, 0.96))
    >>> round(found["earned"], 4), round(found["run"], 4)
    (-0.0408, -0.0408)
    """
    warm_up = size("warm_up", warm_up)
    if allow_short is not None:
        allow_short = flag("allow_short", allow_short)
    rows = [_row(books, warm_up, allow_short) for books in _readers.read(run, fee_rate)]

    if not _readers.is_from_pandas(run):
        return dict(zip(_NAMES, rows[0], strict=True))
    labels = _readers.account_labels(run)
    if labels is None:
        return sys.modules["pandas"].Series(rows[0], _NAMES)
    return sys.modules["pandas"].DataFrame(rows, labels, _NAMES)


class _Room(NamedTuple):
    """What one asset adds to the grade of its account."""

    trades: float
    ceiling: float
    fair_ceiling: float


def _row(books: Books, warm_up: int, allow_short: bool | None) -> list[float]:
    rooms = [_room(ledger, warm_up, allow_short) for ledger in books.ledgers]
    trades = math.fsum(room.trades for room in rooms)
    ceilings = _summary.Ceilings(
        ceiling=math.fsum(room.ceiling for room in rooms),
        fair_ceiling=math.fsum(room.fair_ceiling for room in rooms),
    )
    multiple = books.account.multiple
    run = -math.inf if multiple <= 0 else math.log(multiple)
    return [*_summary.row(trades, books.earned, ceilings), run]


def _room(ledger: Ledger, warm_up: int, allow_short: bool | None) -> _Room:
    stakes = _stakes.of_deals(ledger)
    positions = _run_positions.find(ledger.asset, stakes)
    has_shorts = bool((positions["side"] < 0).any())
    if allow_short is None:
        allow_short = has_shorts
    if has_shorts and not allow_short:
        raise ValueError("the run held a short, but allow_short is off: leave it out")

    rules = terms(fee=0, fee_rate=ledger.fee_rate, allow_short=allow_short, compound=True)
    quotes = _run_quotes.of_asset(ledger.asset, warm_up)
    market = Market(Table(quotes.bid, "bid"), quotes.ask, None, rules)
    span = _solve.all_bars(market, 0)
    bands = _stakes.bands(ledger.asset, stakes)
    frontier = _solve.frontier(market, span, np.empty(bands.rises.max(initial=0) + 1))
    return _Room(
        trades=float(positions["trades"].sum()),
        ceiling=stakes.largest * _solve.ceiling(market, span),
        fair_ceiling=float((bands.widths * frontier[bands.rises]).sum()),
    )
