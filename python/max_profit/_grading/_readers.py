"""Reads a run from whichever backtester, and follows the wealth of each of its accounts."""

import math
import sys
from typing import Any, NamedTuple

from .._native import _header as c
from .._solving._rules import terms
from . import _backtesting, _run, _run_checks, _vectorbt, _wealth
from ._account import Account
from ._run import Run
from ._wealth import Ledger


class Books(NamedTuple):
    account: Account
    ledgers: list[Ledger]  # one for each asset
    earned: float


def read(run: object, fee_rate: object) -> list[Books]:
    """The books of each account. Only a portfolio can have more than one."""
    rate = None if fee_rate is None else _fee_rate(fee_rate)
    if isinstance(run, Run):
        books = _books(_run.read(run, rate or 0.0), rate)
        _run_checks.check(books.account, books.earned)
        return [books]
    if _backtesting.is_stats(run):
        return [_books(_backtesting.read(run), rate)]
    if _vectorbt.is_portfolio(run):
        return [_books(account, rate) for account in _vectorbt.read(run)]
    raise TypeError(
        "a run is the result of backtesting.py's Backtest.run(), a vectorbt Portfolio or "
        f"max_profit.Run(prices, fills, multiple), not a {type(run).__name__}"
    )


def _books(account: Account, fee_rate: float | None) -> Books:
    ledgers = _wealth.ledgers(account, fee_rate)
    earned = _wealth.earned(ledgers)
    if account.advice_on_cash and earned == -math.inf and account.multiple > 0:
        raise ValueError(
            f"the run was not ruined, but its fills ruin a cash of {account.cash:.6g}, which is "
            f"the least that pays for them: {account.advice_on_cash}"
        )
    return Books(account, ledgers, earned)


def _fee_rate(given: object) -> float:
    rules = terms(fee=0, fee_rate=given, allow_short=False, compound=True)
    if rules.fees:
        raise TypeError("a run is graded with one number as its fee_rate")
    rate: float = rules.shared.fee_rate
    if not 0 <= rate < 1:
        raise c.refusal(c.BAD_FEE_RATE)
    return rate


def is_from_pandas(run: object) -> bool:
    if not isinstance(run, Run):
        return True
    pandas = sys.modules.get("pandas")
    if pandas is None:
        return False
    kinds = (pandas.Series, pandas.DataFrame)
    return isinstance(run.prices, kinds) or isinstance(run.fills, kinds)


def asset_labels(run: object) -> Any:
    """They are None unless it is a portfolio that was made from a frame."""
    return _vectorbt.asset_labels(run) if _vectorbt.is_portfolio(run) else None


def account_labels(run: object) -> Any:
    """They are None unless it is a portfolio that was made from a frame."""
    return _vectorbt.account_labels(run) if _vectorbt.is_portfolio(run) else None
