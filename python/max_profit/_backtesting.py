"""Reads the result of backtesting.py's `Backtest.run()`.

That library records trades, and not fills. It lists the closed trades in the order of their exits,
and a trade that was closed in parts once for each part. So the order of the entries has to be
worked out again, from how its broker goes through the orders.

The broker takes one *step* for each bar. A step fills its market orders at that bar's open, or with
`trade_on_close` at the close before, and its other orders within the bar. Orders that close older
trades come first. The stops and targets of a new trade are tried after the step's entries.

The strategy's own trades and bars are read, and not the table `_trades`. The table lacks the open
trades, and a `FractionalBacktest` gives it other units than the bars have.
"""

import math
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ._run import Fills, Record, sides_after
from ._table import Table


class _Fill(NamedTuple):
    trade: Any
    bar: int
    price: float
    size: float
    fee: float


class _Steps:
    """Says in which step a fill was made."""

    def __init__(self, strategy: Any) -> None:
        self._opens = np.asarray(strategy.data.Open)
        self._closes = np.asarray(strategy.data.Close)
        self._is_on_close = strategy._broker._trade_on_close
        self._spread = strategy._broker._spread
        self._last = len(self._closes) - 1
        # `finalize_trades` takes the last step again. Only that closes a trade at the market price
        # of the step that opened it, and what is still open afterwards was opened by it.
        self._is_last_repeated = any(
            self._of_order(trade) == self._last
            and trade.exit_price == self.market_price(self._last)
            for trade in strategy.closed_trades
        )

    def market_price(self, step: int) -> float:
        if self._is_on_close:
            return float(self._closes[step - 1])
        return float(self._opens[min(step, self._last)])

    def of_entry(self, trade: Any) -> int:
        if self._is_last_repeated and trade.exit_bar is None:
            return self._last + 1
        return self._of_order(trade)

    def of_exit(self, trade: Any) -> int:
        step = self._of_fill(trade.exit_bar, trade.exit_price, markup=1)
        return max(step, self.of_entry(trade))

    def _of_order(self, trade: Any) -> int:
        markup = 1 + math.copysign(self._spread, trade.size)  # Only entries pay the spread.
        return self._of_fill(trade.entry_bar, trade.entry_price, markup)

    def _of_fill(self, bar: int, price: float, markup: float) -> int:
        is_at_close = self._is_on_close and price == self._closes[bar] * markup
        return bar + 1 if is_at_close else bar


def is_stats(run: Any) -> bool:
    backtesting = sys.modules.get("backtesting")
    if backtesting is None or not isinstance(run, sys.modules["pandas"].Series):
        return False
    return isinstance(run.get("_strategy"), backtesting.Strategy)


def read(stats: Any) -> Record:
    strategy = stats["_strategy"]
    if len(stats["_trades"]) != len(strategy.closed_trades):
        raise ValueError(
            "these stats are for only some of a run's trades: pass the result of Backtest.run()"
        )
    equity = stats["_equity_curve"]["Equity"].to_numpy()
    # A run that is ruined stops on that bar, and its equity is 0 from there on.
    bars_run = np.count_nonzero(equity > 0) + 1
    closes = strategy.data.df["Close"].iloc[:bars_run]
    multiple = equity[-1] / equity[0] if equity[-1] > 0 else 0.0

    made = list(_fills(strategy))
    # A fill at the close before is stamped with that bar, even if it came after one within this bar.
    bars = np.maximum.accumulate(np.array([fill.bar for fill in made], np.intp))
    prices = np.array([fill.price for fill in made], np.float64)
    sizes = np.array([fill.size for fill in made], np.float64)
    fees = np.array([fill.fee for fill in made], np.float64)
    fills = Fills(bars, prices, sizes, fees, sides_after(sizes))
    return Record(Table(closes, "closes"), fills, float(equity[0]), float(multiple))


def _fills(strategy: Any) -> Iterator[_Fill]:
    """The entry of every trade and the exit of every closed one, in the broker's order."""
    steps = _Steps(strategy)
    entries: defaultdict[int, list[_Fill]] = defaultdict(list)
    exits: defaultdict[int, list[_Fill]] = defaultdict(list)
    for trade in strategy.closed_trades:
        # Only the sum of a closed trade's two commissions is recorded.
        rate = trade._commissions / (trade.entry_price + trade.exit_price)
        entry_fee = rate * trade.entry_price
        exit_fee = rate * trade.exit_price
        entries[steps.of_entry(trade)].append(_entry(trade, entry_fee))
        exit_fill = _Fill(trade, trade.exit_bar, trade.exit_price, -trade.size, exit_fee)
        exits[steps.of_exit(trade)].append(exit_fill)
    for trade in strategy.trades:
        entry_fee = strategy._broker._commission(trade.size, trade.entry_price)
        entries[steps.of_entry(trade)].append(_entry(trade, entry_fee))

    for step in sorted(entries.keys() | exits.keys()):
        yield from _of_step(entries[step], exits[step], steps.market_price(step))


def _entry(trade: Any, fee: float) -> _Fill:
    return _Fill(trade, trade.entry_bar, trade.entry_price, trade.size, fee)


def _of_step(entries: list[_Fill], exits: list[_Fill], market_price: float) -> Iterator[_Fill]:
    """The exits keep their order. The entries come as late as they can, a side at a time."""
    # Of several orders, the price reaches the nearest one first.
    waiting = sorted(entries, key=lambda entry: abs(entry.price - market_price))
    for exit_fill in exits:
        if any(entry.trade is exit_fill.trade for entry in waiting):
            is_long = exit_fill.trade.is_long
            yield from (entry for entry in waiting if entry.trade.is_long == is_long)
            waiting = [entry for entry in waiting if entry.trade.is_long != is_long]
        yield exit_fill
    yield from waiting
