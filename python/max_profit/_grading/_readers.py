"""Reads a run from whichever backtester, and finds the fee that it paid."""

import sys
from typing import Any

import numpy as np

from .._native import _header as c
from .._solving._rules import terms
from . import _backtesting, _run, _run_checks, _vectorbt
from ._run import Record, Run

# The library takes rates from 0 to below 1, but rebates and fixed fees can pass either end.
_HIGHEST_RATE = 0.999


def records(run: object) -> list[Record]:
    """One for each column of a portfolio, and otherwise only one."""
    if isinstance(run, Run):
        record = _run.read(run)
        _run_checks.check(record)
        return [record]
    if _backtesting.is_stats(run):
        return [_backtesting.read(run)]
    if _vectorbt.is_portfolio(run):
        return _vectorbt.read(run)
    raise TypeError(
        "a run is the result of backtesting.py's Backtest.run(), a vectorbt Portfolio or "
        f"max_profit.Run(prices, fills, multiple), not a {type(run).__name__}"
    )


def is_from_pandas(run: object) -> bool:
    if not isinstance(run, Run):
        return True
    pandas = sys.modules.get("pandas")
    if pandas is None:
        return False
    kinds = (pandas.Series, pandas.DataFrame)
    return isinstance(run.prices, kinds) or isinstance(run.fills, kinds)


def columns(run: object) -> Any:
    """The labels of its records, or None unless it is a portfolio that was made from a frame."""
    return _vectorbt.columns(run) if _vectorbt.is_portfolio(run) else None


def fee_rate(record: Record, given: object) -> float:
    """The rate that the caller gave, or else the average that the run paid."""
    if given is None:
        return _average_rate(record)
    rules = terms(fee=0, fee_rate=given, allow_short=False, compound=True)
    if rules.fees:
        raise TypeError("a run is graded with one number as its fee_rate")
    rate: float = rules.shared.fee_rate
    if not 0 <= rate < 1:
        raise c.refusal(c.BAD_FEE_RATE)
    return rate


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
