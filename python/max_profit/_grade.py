"""Grades a finished run at its own fills."""

import math
import sys
from typing import Any

from ._data import _results
from ._data._table import Table
from ._grading import _readers, _run_positions, _run_quotes, _summary
from ._grading._run import Record
from ._grading._run_positions import Position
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
        The cost of each buy and each sale, as a share of its price. The default is the average
        rate that the run paid, or 0 for a `Run`.
    allow_short : bool, optional
        Whether the ceilings may sell short. By default they may if the run held a short.

    Returns
    -------
    pandas.Series, pandas.DataFrame or dict
        The five numbers of `summary`, compounded, and `run`. `earned` adds up what each position
        made on the capital that it needed. `run` is the log of the real final multiple: minus
        infinity for ruin, and NaN where columns share their cash. A portfolio that was made from a
        frame gives a frame with a row for each column. A `Run` without pandas gives a dict.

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
    records = _readers.records(run)
    cases = []
    earnings = []
    for record in records:
        rate = _readers.fee_rate(record, fee_rate)
        positions = _run_positions.find(record, rate)
        cases.append(_case(record, positions, warm_up, rate, allow_short))
        earnings.append(math.fsum(position.earned for position in positions))

    rows = []
    all_ceilings = _summary.ceilings(cases)
    for record, case, earned, found in zip(records, cases, earnings, all_ceilings, strict=True):
        # The ceilings know only whole positions, so next to perfect resizing can pass them.
        raised = _summary.Ceilings(max(found.ceiling, earned), max(found.fair_ceiling, earned))
        rows.append([*_summary.row(case.trades, earned, raised), _log(record.multiple)])

    if not _readers.is_from_pandas(run):
        return dict(zip(_NAMES, rows[0], strict=True))
    columns = _readers.columns(run)
    if columns is None:
        return sys.modules["pandas"].Series(rows[0], _NAMES)
    return sys.modules["pandas"].DataFrame(rows, columns, _NAMES)


def _log(multiple: float) -> float:
    return -math.inf if multiple <= 0 else math.log(multiple)


def _case(
    record: Record,
    positions: list[Position],
    warm_up: int,
    fee_rate: float,
    allow_short: bool | None,
) -> _summary.Case:
    """The market of the run's ceilings, and its number of trades."""
    has_shorts = any(position.side < 0 for position in positions)
    if allow_short is None:
        allow_short = has_shorts
    if has_shorts and not allow_short:
        raise ValueError("the run held a short, but allow_short is off: leave it out")
    rules = terms(fee=0, fee_rate=fee_rate, allow_short=allow_short, compound=True)
    quotes = _run_quotes.of_run(record, positions, warm_up)
    market = Market(Table(quotes.bid, "bid"), quotes.ask, None, rules)
    trades = math.fsum(position.trades for position in positions)
    return _summary.Case(market, _solve.all_bars(market, 0), trades)
