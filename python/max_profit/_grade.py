"""Grades a finished run at its own fills.

Each fill becomes an extra bar before the close of its own bar. A buy has only an ask there, and a
sale only a bid. A stop that buys at 100 and sells at 96 within bar 1 gives:

    bar      0  fill  fill   1   2
    bid    100     .    96  97  98
    ask    100   100     .  97  98
    held     0     1     0   0   0

The run is then one of the plans on those bars, so it cannot beat their ceiling.
"""

import math
import sys
from typing import Any

import numpy as np

from . import _backtesting, _results, _run, _solve, _summary, _vectorbt
from ._arrays import Array
from ._market import Market
from ._rules import flag, size, terms
from ._run import Record, Run
from ._table import Table

_NAMES = [*_results.SUMMARY, "run"]
# The library takes rates from 0 to below 1, but rebates and fixed fees can pass either end.
_HIGHEST_RATE = 0.999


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
        The five numbers of `summary`, compounded, and `run`. `earned` is the timing alone, with all
        the equity in each position. `run` is the log of the real final multiple: minus infinity
        for ruin, and NaN where columns share their cash. A portfolio that was made from a frame
        gives a frame with a row for each column. A `Run` without pandas gives a dict.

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
    records = _records(run)
    cases = [_case(record, warm_up, fee_rate, allow_short) for record in records]
    runs = [_log(record.multiple) for record in records]
    rows = np.column_stack([_summary.of_cases(cases), runs])

    pandas = sys.modules.get("pandas")
    if pandas is None or not _is_from_pandas(run, pandas):
        return dict(zip(_NAMES, rows[0].tolist(), strict=True))
    columns = _vectorbt.columns(run) if _vectorbt.is_portfolio(run) else None
    if columns is None:
        return pandas.Series(rows[0], _NAMES)
    return pandas.DataFrame(rows, columns, _NAMES)


def _records(run: object) -> list[Record]:
    if isinstance(run, Run):
        return [_run.read(run)]
    if _backtesting.is_stats(run):
        return [_backtesting.read(run)]
    if _vectorbt.is_portfolio(run):
        return _vectorbt.read(run)
    raise TypeError(
        "grade takes the result of backtesting.py's Backtest.run(), a vectorbt Portfolio or "
        f"max_profit.Run(prices, fills, multiple), not a {type(run).__name__}"
    )


def _is_from_pandas(run: object, pandas: Any) -> bool:
    if not isinstance(run, Run):
        return True
    kinds = (pandas.Series, pandas.DataFrame)
    return isinstance(run.prices, kinds) or isinstance(run.fills, kinds)


def _log(multiple: float) -> float:
    return -math.inf if multiple <= 0 else math.log(multiple)


def _case(
    record: Record, warm_up: int, fee_rate: float | None, allow_short: bool | None
) -> _summary.Case:
    has_shorts = bool(np.any(record.fills.sides < 0))
    if allow_short is None:
        allow_short = has_shorts
    if has_shorts and not allow_short:
        raise ValueError("the run held a short, but allow_short is off: leave it out")
    if fee_rate is None:
        fee_rate = _average_rate(record)
    rules = terms(fee=0, fee_rate=fee_rate, allow_short=allow_short, compound=True)
    if rules.fees:
        raise TypeError("grade takes one number as its fee_rate")

    bid, ask, held = _bars(record, warm_up)
    market = Market(Table(bid, "bid"), ask, None, rules)
    lost = _solve.grades(market, held[np.newaxis])
    return _summary.case(market, _solve.all_bars(market, 0), held, lost[0])


def _bars(record: Record, warm_up: int) -> tuple[Array, Array, Array]:
    """The bids, the asks and the positions of the closes and the fills, from the warm-up on."""
    closes = record.closes.doubles(positive=True)[0]
    fills = record.fills
    bid = np.insert(closes, fills.bars, np.where(fills.sizes < 0, fills.prices, np.nan))
    ask = np.insert(closes, fills.bars, np.where(fills.sizes > 0, fills.prices, np.nan))
    is_fill = np.insert(np.zeros(len(closes), bool), fills.bars, True)
    side_by_fill_count = np.append(0.0, fills.sides)
    held = side_by_fill_count[np.cumsum(is_fill)]

    if side_by_fill_count[-1] != 0:
        # The last rows may have no close, so the open position gets a bar of its own.
        known_closes = closes[~np.isnan(closes)]
        if not len(known_closes):
            raise ValueError("the run ends with an open position, but has no close to value it at")
        bid = np.append(bid, known_closes[-1])
        ask = np.append(ask, known_closes[-1])
        held = np.append(held, 0)

    # Up to the first fill, the extra bars have moved no row.
    start = min(warm_up, int(fills.bars.min(initial=len(closes))))
    return bid[start:], ask[start:], held[start:]


def _average_rate(record: Record) -> float:
    """The fees as a share of the value that was dealt.

    Both are taken relative to the wealth at each fill, because `earned` compounds. A fixed fee
    that was paid while the run was poor then weighs as much as it did in the run.
    """
    fills = record.fills
    if not fills.fees.any():
        return 0.0
    units_before = np.cumsum(fills.sizes) - fills.sizes
    payments = fills.sizes * fills.prices + fills.fees
    paid_before = np.cumsum(payments) - payments
    growth = 1 + (units_before * fills.prices - paid_before) / record.first_wealth
    is_solvent = growth > 0
    fees = fills.fees[is_solvent] / growth[is_solvent]
    values = np.abs(fills.sizes * fills.prices)[is_solvent] / growth[is_solvent]
    return float(np.clip(fees.sum() / values.sum(), 0, _HIGHEST_RATE))
