"""Reads a run from whichever backtester."""

import sys
from typing import Any

from .._native import _header as c
from .._solving._rules import terms
from . import _backtesting, _run, _vectorbt
from ._history import History
from ._run import Run


def read(run: object, fee_rate: float | None) -> list[History]:
    """Only a portfolio can have more than one history."""
    if isinstance(run, Run):
        return [_run.read(run, fee_rate or 0.0)]
    if _backtesting.is_stats(run):
        return [_backtesting.read(run)]
    if _vectorbt.is_portfolio(run):
        return _vectorbt.read(run)
    raise TypeError(
        "a run is the result of backtesting.py's Backtest.run(), a vectorbt Portfolio or "
        f"max_profit.Run(prices, fills, multiple), not a {type(run).__name__}"
    )


def fee_rate(given: object) -> float | None:
    """It is checked before the library sees it, since the fees of a `Run` may be made from it."""
    if given is None:
        return None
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


def history_labels(run: object) -> Any:
    """They are None unless it is a portfolio that was made from a frame."""
    return _vectorbt.history_labels(run) if _vectorbt.is_portfolio(run) else None
