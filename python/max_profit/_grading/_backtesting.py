"""Reads the result of backtesting.py's `Backtest.run()`.

That library records trades, and not fills. It lists the closed trades in the order of their exits,
and a trade that was closed in parts once for each part. The order of the entries is not recorded,
so each bar gets a plain one:

1. The exits of older trades.
2. The round trips that lie within the bar.
3. The entries that stay open.

Trades that entered on one bar at one price are one *entry*, which is made when the first of them
needs it. Only on the last bar are they made one after the other, because `finalize_trades` plays
that bar twice.

With `trade_on_close`, the broker fills a market order while it plays the next bar, and may pay for
it with what that bar's stops have freed. So an entry at a close takes its turn with the next bar.

The strategy's own trades and bars are read, and not the table `_trades`. The table lacks the open
trades, and a `FractionalBacktest` gives it other units than the bars have.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from .._data._arrays import Array
from .._data._table import Table
from ._run import Fills, Record


class _Fill(NamedTuple):
    bar: int
    price: float
    size: float
    trade_sizes: list[int]  # of the trades that it opens or closes


class _Turns(NamedTuple):
    """The bars with which a trade's two fills take their turns."""

    trade: Any
    entry: object  # is the same for the trades of one entry
    entry_bar: int
    exit_bar: int | None


def is_stats(run: Any) -> bool:
    """Whether it is the stats of one run or of many, even if they have been cut down."""
    if "backtesting" not in sys.modules:
        return False
    pandas = sys.modules["pandas"]
    return isinstance(run, pandas.Series | pandas.DataFrame) and "# Trades" in run.index


def read(stats: Any) -> Record:
    strategy = _strategy(stats)
    equity = stats["_equity_curve"]["Equity"].to_numpy()
    # A run that is ruined stops on that bar, and its equity is 0 from there on.
    bars_run = np.count_nonzero(equity > 0) + 1
    table = Table(strategy.data.df["Close"].iloc[:bars_run], "closes")
    closes = table.doubles(positive=True)[0]
    multiple = equity[-1] / equity[0] if equity[-1] > 0 else 0.0

    made = list(_fills(strategy, closes))
    # A fill at the close before is stamped with that bar, even if it came after one within this bar.
    bars = np.maximum.accumulate(np.array([fill.bar for fill in made], np.intp))
    prices = np.array([fill.price for fill in made], np.float64)
    sizes = np.array([fill.size for fill in made], np.float64)
    profit_before_fees = sizes @ (closes[-1] - prices)
    paid = profit_before_fees - (equity[-1] - equity[0])
    fills = Fills(bars, prices, sizes, _fees(made, strategy._broker._commission, paid))
    return Record(closes, table.index, fills, float(equity[0]), float(multiple))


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
    return strategy


def _fills(strategy: Any, closes: Array) -> Iterator[_Fill]:
    """Every entry, and the exit of every closed trade."""
    # For each bar, the entries that have not been made yet, and the exits.
    entries: defaultdict[int, dict[object, list[Any]]] = defaultdict(dict)
    exits: defaultdict[int, list[_Turns]] = defaultdict(list)
    for turns in _with_turns(strategy, closes):
        entries[turns.entry_bar].setdefault(turns.entry, []).append(turns.trade)
        if turns.exit_bar is not None:
            exits[turns.exit_bar].append(turns)

    for bar in sorted(entries.keys() | exits.keys()):
        older = [turns for turns in exits[bar] if turns.entry_bar < bar]
        round_trips = [turns for turns in exits[bar] if turns.entry_bar == bar]
        for turns in older:
            yield _exit(turns.trade)
        for turns in round_trips:
            if turns.entry in entries[bar]:
                yield _entry(entries[bar].pop(turns.entry))
            yield _exit(turns.trade)
        yield from map(_entry, entries[bar].values())


def _with_turns(strategy: Any, closes: Array) -> Iterator[_Turns]:
    """The closed trades in the order of their exits, and then the open ones."""
    broker = strategy._broker
    last_bar = len(closes) - 1
    latest_exit = 0
    for trade in [*strategy.closed_trades, *strategy.trades]:
        exit_bar = None
        if trade.exit_bar is not None:
            # An exit at the close before may have come after a fill within this bar.
            latest_exit = max(latest_exit, trade.entry_bar, trade.exit_bar)
            exit_bar = latest_exit

        entry_bar = trade.entry_bar
        if broker._trade_on_close and entry_bar not in (exit_bar, last_bar):
            close_with_spread = broker._adjusted_price(trade.size, closes[entry_bar])
            if trade.entry_price == close_with_spread:
                entry_bar += 1
        entry = trade if entry_bar == last_bar else trade.entry_price
        yield _Turns(trade, entry, entry_bar, exit_bar)


def _entry(trades: list[Any]) -> _Fill:
    sizes = [trade.size for trade in trades]
    return _Fill(trades[0].entry_bar, trades[0].entry_price, sum(sizes), sizes)


def _exit(trade: Any) -> _Fill:
    return _Fill(trade.exit_bar, trade.exit_price, -trade.size, [trade.size])


def _fees(
    fills: list[_Fill], commission: Callable[[int, float], float] | float, paid: float
) -> Array:
    """The fee of each fill. `paid` is the sum of them all, as the equity shows it.

    The trades of an entry may be parts of one order, which paid a fixed fee once, or may each be an
    order that paid its own. Only the sum tells which.
    """
    if not callable(commission):
        return np.zeros(len(fills))  # Before 0.6.0 it is a rate, and is in the entries' prices.
    as_one = np.array([commission(sum(fill.trade_sizes), fill.price) for fill in fills])
    apart = [sum(commission(size, fill.price) for size in fill.trade_sizes) for fill in fills]
    extras = np.array(apart) - as_one
    if not extras.sum():
        return as_one
    share_apart = np.clip((paid - as_one.sum()) / extras.sum(), 0, 1)
    fees: Array = as_one + share_apart * extras
    return fees
