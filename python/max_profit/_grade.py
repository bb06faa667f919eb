"""Grades a finished run at its own fills."""

import math
import sys
from typing import Any

from ._data import _results
from ._grading import _readers, _run_calls
from ._grading._history import History
from ._solving._rules import flag, size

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
        The cost of each buy and each sale, as a share of its price. It replaces the fees that the
        run paid. For a `Run` with no column `fee`, it is what the run paid. Without it, the ceilings
        pay the run's average rate. It is no new backtest: the run keeps its stakes and its payments.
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
    forbids_shorts = allow_short is not None and not flag("allow_short", allow_short)
    fee_rate = _readers.fee_rate(fee_rate)
    histories = _readers.read(run, fee_rate)
    if forbids_shorts and any(map(_has_shorts, histories)):
        raise ValueError("the run held a short, but allow_short is off: leave it out")
    grades = _run_calls.grades(histories, warm_up, fee_rate, bool(allow_short)).tolist()
    rows = [[*own, _log(history.multiple)] for own, history in zip(grades, histories, strict=True)]

    if not _readers.is_from_pandas(run):
        return dict(zip(_NAMES, rows[0], strict=True))
    labels = _readers.history_labels(run)
    if labels is None:
        return sys.modules["pandas"].Series(rows[0], _NAMES)
    return sys.modules["pandas"].DataFrame(rows, labels, _NAMES)


def _has_shorts(history: History) -> bool:
    rows = _run_calls.graded_trades(history, warm_up=0, fee_rate=None)
    return bool((rows["side"] < 0).any())


def _log(multiple: float) -> float:
    return -math.inf if multiple <= 0 else math.log(multiple)
