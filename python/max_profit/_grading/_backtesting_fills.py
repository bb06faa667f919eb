"""Puts the fills of a run of backtesting.py in order.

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
A limit order that was filled at just that close looks like a part of the same entry, though its own
stop may have paid for the rest. So an entry is made in parts if the margin could not hold it whole.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from .._data._arrays import Array
from ._backtesting_fees import Commission


class Fill(NamedTuple):
    bar: int
    price: float
    size: float
    trades: list[Any]  # that it opens or closes


class _Turns(NamedTuple):
    """The bars with which a trade's two fills take their turns."""

    trade: Any
    entry: object  # is the same for the trades of one entry
    entry_bar: int
    exit_bar: int | None


class _Book:
    """The fills so far, and the account that they leave."""

    def __init__(self, broker: Any, commission: Commission, cash: float) -> None:
        self.fills: list[Fill] = []
        self._broker = broker
        self._commission = commission
        self._balance = cash
        self._units = 0.0

    def add(self, fill: Fill) -> None:
        self.fills.append(fill)
        self._balance -= fill.size * fill.price + self._commission(fill.trades, fill.price)
        self._units += fill.size

    def could_make(self, entry: Fill) -> bool:
        """Only `trade_on_close` can join orders that the broker did not hold together."""
        wealth = self._balance + self._units * entry.price
        value = abs(self._units + entry.size) * entry.price
        return not self._broker._trade_on_close or value <= self._broker._leverage * wealth


def fills_in_order(strategy: Any, closes: Array, commission: Commission, cash: float) -> list[Fill]:
    """Every entry, and the exit of every closed trade."""
    # For each bar, the entries that have not been made yet, and the exits.
    entries: defaultdict[int, dict[object, list[Any]]] = defaultdict(dict)
    exits: defaultdict[int, list[_Turns]] = defaultdict(list)
    for turns in _with_turns(strategy, closes):
        entries[turns.entry_bar].setdefault(turns.entry, []).append(turns.trade)
        if turns.exit_bar is not None:
            exits[turns.exit_bar].append(turns)

    book = _Book(strategy._broker, commission, cash)
    for bar in sorted(entries.keys() | exits.keys()):
        older = [turns for turns in exits[bar] if turns.entry_bar < bar]
        round_trips = [turns for turns in exits[bar] if turns.entry_bar == bar]
        for turns in older:
            book.add(_exit(turns.trade))
        for turns in round_trips:
            # The trades of an entry are listed in the order of their exits.
            if waiting := entries[bar].pop(turns.entry, None):
                if len(waiting) > 1 and not book.could_make(_entry(waiting)):
                    entries[bar][turns.entry] = waiting[1:]
                    waiting = waiting[:1]
                book.add(_entry(waiting))
            book.add(_exit(turns.trade))
        for waiting in entries[bar].values():
            book.add(_entry(waiting))
    return book.fills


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


def _entry(trades: list[Any]) -> Fill:
    size = sum(trade.size for trade in trades)
    return Fill(trades[0].entry_bar, trades[0].entry_price, size, trades)


def _exit(trade: Any) -> Fill:
    return Fill(trade.exit_bar, trade.exit_price, -trade.size, [trade])
