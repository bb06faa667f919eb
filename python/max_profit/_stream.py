"""A series that arrives in pieces."""

import os
import threading
import weakref
from collections.abc import Iterable
from ctypes import byref, c_double, c_size_t
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _index
from . import _library as c
from ._faults import of_rules, refusal
from ._market import Market
from ._rules import terms
from ._table import Table

# The library's stream, and the dates of the last push that had any. A push replaces it whole.
_State = tuple[c.CStream, _index.Period]
_Pushed = tuple[_State, NDArray[np.void]]

_ONE = c_size_t.from_param(1)


class Stream:
    """Follows one live series in constant memory. It takes no trade limit, gap or hold.

    >>> stream = Stream(fee=1)
    >>> stream.push([7, 1, 5, 3]).tolist(), stream.push(6).tolist()
    ([(1, 2, 1)], [])
    >>> stream.profit, stream.bars, stream.settled, stream.open.item()
    (5.0, 5, 4, (3, 4, 1))
    """

    __module__ = "max_profit"

    def __init__(self, **rules: object) -> None:
        self._terms, start = terms(rules), c.CStream()
        for name in self._terms.fees:
            raise TypeError(f"a Stream follows one asset, so {name} must be one number")
        if status := c.function("stream_init")(byref(start), byref(self._terms.shared)):
            raise c.refusal(status, cause=of_rules(status, self._terms.shared, "a Stream")[1])
        self._state: _State = start, []
        self._lock = threading.RLock()
        # Room for a push of one bar, and the library's pointers to it.
        self._one = c_double(), c_double(), np.empty(1, c.TRADE), c_size_t()
        bid, ask, slot, count = self._one
        self._one_bar = byref(bid), byref(ask), _ONE, c.pointer(slot), _ONE, byref(count)
        _STREAMS[id(self)] = self

    def push(self, prices: object, *, ask: object = None) -> NDArray[np.void]:
        """Takes one bar or many, and returns the trades that they make final.

        Bars count from the stream's start. A push that is refused or interrupted changes nothing.
        """
        after = None
        try:
            with self._lock:
                before = self._state
                after, made = self._push_one(prices, ask) or self._push_many(prices, ask)
                self._state = after
            return made
        except BaseException:
            if self._state is after:
                self._state = before
            raise

    def _push_one(self, bid: object, ask: object) -> _Pushed | None:
        """A float needs no table. This leaves all else, and naming a fault, to `_push_many`."""
        ask = bid if ask is None else ask
        if not (isinstance(bid, float) and isinstance(ask, float)):
            return None
        (stream, period), (own_bid, own_ask, slot, count) = self._state, self._one
        stream, own_bid.value, own_ask.value = c.CStream.from_buffer_copy(stream), bid, ask
        if c.function("stream_push")(byref(stream), *self._one_bar):
            return None
        return (stream, period), slot.copy() if count.value else np.empty(0, c.TRADE)

    def _push_many(self, prices: object, ask: object) -> _Pushed:
        table, asks = Table(_bars(prices), "prices", self.bars), None if ask is None else _bars(ask)
        market = Market(table, asks, None, self._terms, is_push=True)
        market.need_one_asset("push")
        stream, period = c.CStream.from_buffer_copy(self._state[0]), self._state[1]
        _index.check_follows(period, market.period)
        slots, count, bars = np.empty(table.bars, c.TRADE), c_size_t(), c_size_t(table.bars)
        quotes = map(c.pointer, (market.bid, market.ask))
        output = c.pointer(slots), bars, byref(count)
        if status := c.function("stream_push")(byref(stream), *quotes, bars, *output):
            raise refusal(market, status, 0)
        return (stream, market.period or period), slots[: count.value].copy()

    @property
    def profit(self) -> float:
        """The ceiling of all bars so far."""
        profit: float = self._progress().profit
        return profit

    @property
    def bars(self) -> int:
        """The bars pushed so far."""
        return int(self._progress().bars)

    @property
    def settled(self) -> int:
        """No later price can change the positions of this many bars, from the first."""
        return int(self._progress().settled)

    @property
    def open(self) -> np.void | None:
        """The last trade of the best plan, if its exit may still move."""
        trade: np.void = np.frombuffer(self._progress().open, c.TRADE)[0]
        return trade if trade["side"] else None

    def _progress(self) -> c.CProgress:
        progress = c.CProgress()
        if status := c.function("stream_progress")(byref(self._state[0]), byref(progress)):
            raise c.refusal(status)
        return progress

    def __deepcopy__(self, memo: object = None) -> "Stream":
        twin = Stream()
        twin._terms, twin._state = self._terms, self._state
        return twin

    __copy__ = __deepcopy__

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Stream's bytes are not a storage format: keep its prices instead")


def _bars(prices: object) -> object:
    """A single price is one bar."""
    if isinstance(prices, np.ndarray):
        return np.atleast_1d(prices)
    is_table = hasattr(prices, "__len__") or hasattr(prices, "collect")
    return prices if is_table or isinstance(prices, Iterable) else [prices]


_STREAMS: weakref.WeakValueDictionary[int, Stream] = weakref.WeakValueDictionary()


def _unlock_all() -> None:
    """A forked child lacks the threads that were pushing, and their pushes have not happened."""
    for stream in _STREAMS.values():
        stream._lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock_all)
