"""Puts the fills of a run of backtesting.py in the order in which its broker made them.

That library records trades, and not fills. It lists the closed trades in the order of their exits,
and a trade that was closed in parts once for each part. So the exits are in order, and only the
entries have to be put between them.

The broker plays one bar in each *turn*. With `trade_on_close`, it stamps a market order with the
bar before its turn, for entries and exits alike. Within a turn it goes through:

1. The exits of older trades.
2. The entries. Without hedging, one first closes the trades of the other side.
3. The stops and the targets of those entries.

The records do not show where a waiting limit or stop order stood among the other orders of its turn.
It is put with the entries, as far as the margin could hold them together.
"""

from collections import deque
from dataclasses import dataclass
from typing import Any, NamedTuple

from .._data._arrays import Array
from ._backtesting_fees import Commission


class Fill(NamedTuple):
    bar: int
    price: float
    size: float
    fee: float


@dataclass
class _Entry:
    """What one order opened."""

    # Without hedging, all the trades of one side close before the other side opens. This counts the
    # changes of side before it.
    spell: int
    turn: int
    parts: list[Any]
    is_made: bool = False


@dataclass
class _Exit:
    trade: Any
    entry: _Entry
    turn: int


class _Book:
    """The fills so far, and the account that they leave."""

    def __init__(self, commission: Commission, cash: float) -> None:
        self.fills: list[Fill] = []
        self._commission = commission
        self._balance = cash
        self._units = 0.0
        self._units_of_both_sides = 0.0

    def open(self, entry: _Entry) -> None:
        first = entry.parts[0]
        size = sum(part.size for part in entry.parts)
        self._add(first.entry_bar, first.entry_price, size, entry.parts)
        self._units_of_both_sides += abs(size)
        entry.is_made = True

    def close(self, trade: Any) -> None:
        self._add(trade.exit_bar, trade.exit_price, -trade.size, [trade])
        self._units_of_both_sides -= abs(trade.size)

    def _add(self, bar: int, price: float, size: float, trades: list[Any]) -> None:
        fee = self._commission(trades, price)
        self.fills.append(Fill(bar, price, size, fee))
        self._balance -= size * price + fee
        self._units += size

    def could_open(self, entry: _Entry, close: float, leverage: float) -> bool:
        """The broker's own test of the margin, which values what is held at the turn's close."""
        needed = sum(abs(part.size) * part.entry_price for part in entry.parts)
        equity = self._balance + self._units * close
        return bool(needed <= leverage * equity - self._units_of_both_sides * close)


def fills_in_order(strategy: Any, closes: Array, commission: Commission, cash: float) -> list[Fill]:
    """Every entry, and the exit of every closed trade."""
    broker = strategy._broker
    entries, exits = _with_turns(strategy, closes)
    waiting = deque(sorted(entries, key=lambda entry: (entry.spell, entry.turn)))
    book = _Book(commission, cash)

    def goes_with(entry: _Entry, other: _Entry) -> bool:
        """Whether an entry came before the exits of another entry's own turn."""
        if (entry.spell, entry.turn) != (other.spell, other.turn) or broker._exclusive_orders:
            return False
        # `finalize_trades` closes everything, and then plays the last bar again.
        if entry.turn == len(closes) - 1 and entry.parts[-1].exit_bar is None:
            return False
        return book.could_open(entry, closes[entry.turn], broker._leverage)

    for exit_ in exits:
        while waiting and waiting[0].spell <= exit_.entry.spell and waiting[0].turn < exit_.turn:
            book.open(waiting.popleft())
        while not exit_.entry.is_made:
            book.open(waiting.popleft())
        while waiting and goes_with(waiting[0], exit_.entry):
            book.open(waiting.popleft())
        book.close(exit_.trade)
    for entry in waiting:
        book.open(entry)
    return book.fills


def _with_turns(strategy: Any, closes: Array) -> tuple[list[_Entry], list[_Exit]]:
    """The exits are in their order, and the entries in that of their first parts."""
    broker = strategy._broker
    entries: dict[int, _Entry] = {}
    exits: list[_Exit] = []
    spell, was_long = 0, None
    for trade in [*strategy.closed_trades, *strategy.trades]:
        spell += not broker._hedging and trade.is_long != was_long
        was_long = trade.is_long
        # The parts of a trade are shallow copies of it, so they share one object for their price.
        order = id(trade.entry_price)
        if order not in entries:
            entries[order] = _Entry(spell, _turn_of_entry(trade, broker, closes), parts=[])
        entries[order].parts.append(trade)
        if trade.exit_bar is not None:
            exits.append(_Exit(trade, entries[order], _turn_of_exit(trade, broker, closes)))

    # A limit that was filled at just the close looks like a market order, and got a turn too many.
    # But no exit comes after a later one, and no entry after its own exit.
    latest_turn = len(closes) - 1
    for exit_ in reversed(exits):
        exit_.turn = latest_turn = min(exit_.turn, latest_turn)
        exit_.entry.turn = min(exit_.entry.turn, latest_turn)
    return list(entries.values()), exits


def _turn_of_entry(trade: Any, broker: Any, closes: Array) -> int:
    bar: int = trade.entry_bar
    if not broker._trade_on_close or bar == len(closes) - 1:
        return bar
    is_market_order = trade.entry_price == broker._adjusted_price(trade.size, closes[bar])
    return bar + 1 if is_market_order else bar


def _turn_of_exit(trade: Any, broker: Any, closes: Array) -> int:
    bar: int = trade.exit_bar
    if not broker._trade_on_close or trade.exit_price != closes[bar]:
        return bar
    side = 1 if trade.is_long else -1
    is_stopped = trade.sl and side * trade.exit_price <= side * trade.sl
    is_at_target = trade.tp and side * trade.exit_price >= side * trade.tp
    # The brackets of an entry at a close are first tried on the next bar.
    had_brackets = _turn_of_entry(trade, broker, closes) <= bar
    return bar if had_brackets and (is_stopped or is_at_target) else bar + 1
