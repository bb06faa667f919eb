"""Reads the result of backtesting.py's `Backtest.run()`.

The strategy's own trades and bars are read, and not the table `_trades`. The table lacks the open
trades, and a `FractionalBacktest` gives it other units than the bars have.
"""

import math
import sys
from typing import Any

import numpy as np

from .._data._arrays import Array
from .._data._table import Table
from .._solving import _doubles
from . import _backtesting_fees
from ._backtesting_fees import Commission
from ._backtesting_fills import fills_in_order
from ._history import History, fills_of

# Under `trade_on_close`, these fill `position.close()` at the next open, but stamp it a bar earlier.
_EARLY_STAMPS = ("0.5.0", "0.6.0", "0.6.1")


def is_stats(run: Any) -> bool:
    """Whether it is the stats of one run or of many, even if they have been cut down."""
    if "backtesting" not in sys.modules:
        return False
    pandas = sys.modules["pandas"]
    return isinstance(run, pandas.Series | pandas.DataFrame) and "# Trades" in run.index


def read(stats: Any) -> History:
    strategy = _strategy(stats)
    equity = stats["_equity_curve"]["Equity"].to_numpy()
    # A run that is ruined stops on that bar, and its equity is 0 from there on.
    first_bar = int(np.isnan(strategy._broker._equity).argmin())
    bars_run = max(int(np.count_nonzero(equity > 0)), first_bar) + 1
    table = Table(strategy.data.df["Close"].iloc[:bars_run], "closes")
    closes = _doubles.checked(table, positive=True)[0]

    commission = _backtesting_fees.commission_of(strategy)
    cash = _cash(strategy, closes, commission, first_bar, float(equity[0]))
    made = fills_in_order(strategy, closes, commission, cash)
    # A fill at the close before is stamped with that bar, even if it came after one within this bar.
    bars = np.maximum.accumulate(np.array([fill.bar for fill in made], np.intp))
    prices = np.array([fill.price for fill in made], np.float64)
    sizes = np.array([fill.size for fill in made], np.float64)
    fees = np.array([fill.fee for fill in made], np.float64)
    # The equity of a ruined run is cut off at 0, so it does not show what was paid.
    if equity[-1] > 0:
        paid = sizes @ (closes[-1] - prices) - (equity[-1] - cash)
        fees = _backtesting_fees.adding_up_to(paid, fees, np.abs(sizes) * prices)
    fills = fills_of(bars, prices, sizes, fees)
    multiple = float(equity[-1] / cash)
    price_scale = _price_scale(stats["_trades"], strategy)
    return History(closes[np.newaxis], fills, table.index, cash, multiple, price_scale)


def _cash(strategy: Any, closes: Array, commission: Commission, bar: int, equity: float) -> float:
    """The starting cash, which the broker does not keep.

    Its first `equity` is that at the close of the first `bar` that it played. Orders from `init()`
    have been filled by then, so what they made is taken off.
    """
    broker = strategy._broker
    close = float(closes[bar])
    cash = equity
    for fill in fills_in_order(strategy, closes, commission, cash=math.inf):
        if fill.bar > bar:
            continue
        closing_prices = (close, broker._adjusted_price(fill.size, close))
        is_later = broker._trade_on_close and fill.bar == bar and fill.price in closing_prices
        if not is_later:
            cash -= fill.size * (close - fill.price) - fill.fee
    # An equity of 0 is ruin, so the cash was somewhere below what was lost.
    return cash if equity > 0 else cash * (1 - 1e-9)


def _price_scale(trades: Any, strategy: Any) -> float:
    """A `FractionalBacktest` deals in small parts of the asset. Only its table tells how small."""
    if not len(trades):
        return 1.0
    # The user may have sorted the table.
    highest = max(trade.entry_price for trade in strategy.closed_trades)
    return float(trades["EntryPrice"].max() / highest)


def _strategy(stats: Any) -> Any:
    strategy = stats.get("_strategy")
    if not isinstance(strategy, sys.modules["backtesting"].Strategy):
        raise TypeError(
            "these stats have lost their _strategy, and with it their bars and fills. "
            "optimize(maximize=...) and MultiBacktest hand out such stats. Call Backtest.run() "
            "with the same data and parameters, and pass its result"
        )
    if len(stats["_trades"]) != len(strategy.closed_trades):
        raise ValueError(
            "these stats are for only some of a run's trades: pass the result of Backtest.run()"
        )
    version = sys.modules["backtesting"].__version__
    if strategy._broker._trade_on_close and version in _EARLY_STAMPS:
        raise ValueError(
            f"with trade_on_close, backtesting.py {version} records some exits a bar early, which "
            "would inflate the ceilings: run the backtest with 0.6.2 or later"
        )
    return strategy
