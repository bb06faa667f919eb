"""A series that arrives in pieces."""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Iterable
from ctypes import byref, c_double, c_size_t
from typing import NoReturn

import numpy as np

from ._data import _push_order
from ._data._table import Table
from ._docs import documented
from ._native import _header as c
from ._native._header import Trades
from ._solving._market import Market
from ._solving._refusals import of_rules, refusal
from ._solving._rules import refuse_all_in, refusing_other_rules, terms

# The library's stream, and the dates of the last push that had any. A push replaces it whole.
_State = tuple[c.CStream, _push_order.Period | None]


class _OneBar:
    """Room for a push of one bar, and the library's pointers to it. They are made only once."""

    def __init__(self) -> None:
        self.bid = c_double()
        self.ask = c_double()
        self.slot = np.empty(1, c.TRADE)
        self.count = c_size_t()
        one = c_size_t.from_param(1)
        inputs = (byref(self.bid), byref(self.ask), one)
        outputs = (c.pointer(self.slot), one, byref(self.count))
        self.arguments = inputs + outputs


@documented
class Stream:
    """Follows one live series in constant memory.

    It takes no shorts when compounding. A stream can be copied, but not pickled.

    Parameters
    ----------
    {shared parameters}

    Examples
    --------
    >>> import max_profit
    >>> stream = max_profit.Stream(fee=1)
    >>> stream.push([7, 1, 5, 3, 6]).tolist()
    [(1, 2, 1)]
    >>> stream.profit, stream.bars, stream.settled, stream.open.item()
    (5.0, 5, 4, (3, 4, 1))
    """

    __module__ = "max_profit"

    @refusing_other_rules("a Stream")
    def __init__(
        self,
        *,
        fee: float = 0,
        fee_rate: float = 0,
        allow_short: bool = False,
        compound: bool = False,
    ) -> None:
        self._terms = terms(fee, fee_rate, allow_short, compound)
        if self._terms.fees:
            names = " and ".join(self._terms.fees)
            raise TypeError(f"a Stream follows one asset, so {names} must be one number")
        refuse_all_in("a Stream", self._terms)
        stream = c.CStream()
        if status := c.function("stream_init")(byref(stream), byref(self._terms.shared)):
            _, cause = of_rules(status, self._terms.shared)
            raise c.refusal(status, cause=cause)
        self._state: _State = (stream, None)
        self._lock = threading.RLock()
        self._one_bar = _OneBar()
        _STREAMS[id(self)] = self

    def push(self, prices: object, *, ask: object = None) -> Trades:
        """Take one bar or many. A push that is refused or interrupted changes nothing.

        Parameters
        ----------
        prices : float or array-like
            The new prices, oldest first. With `ask`, these are the bids.
        ask : float or array-like, optional
            The prices to buy at.

        Returns
        -------
        numpy.ndarray
            The trades that these bars make final, as `trades` gives them. Their bars count from
            the start of the stream.

        Examples
        --------
        >>> import max_profit
        >>> max_profit.Stream().push([1, 5, 3]).tolist()
        [(0, 1, 1)]
        """
        after = None
        try:
            with self._lock:
                before = self._state
                after, made = self._push_one(prices, ask) or self._push_many(prices, ask)
                self._state = after
            return made
        except BaseException:
            # An interrupt may come after the state has changed, and the caller then gets no trades.
            if self._state is after:
                self._state = before
            raise

    def _push_one(self, bid: object, ask: object) -> tuple[_State, Trades] | None:
        """A float needs no table. This leaves all else, and naming a fault, to `_push_many`."""
        if ask is None:
            ask = bid
        if not (isinstance(bid, float) and isinstance(ask, float)):
            return None
        old_stream, period = self._state
        stream = c.CStream.from_buffer_copy(old_stream)
        bar = self._one_bar
        bar.bid.value = bid
        bar.ask.value = ask
        status = c.function("stream_push")(byref(stream), *bar.arguments)
        if status != c.OK:
            return None
        return (stream, period), c.first_trades(bar.slot, bar.count.value)

    def _push_many(self, prices: object, ask: object) -> tuple[_State, Trades]:
        table = Table(_bars(prices), "prices", first_bar=self.bars)
        if ask is not None:
            ask = _bars(ask)
        market = Market(table, ask, None, self._terms, is_push=True)
        market.need_one_asset("push")
        old_stream, old_period = self._state
        period = _push_order.followed(old_period, market.period)

        stream = c.CStream.from_buffer_copy(old_stream)
        bars = c_size_t(table.bars)
        slots = np.empty(table.bars, c.TRADE)
        count = c_size_t()
        inputs = (c.pointer(market.bid), c.pointer(market.ask), bars)
        outputs = (c.pointer(slots), bars, byref(count))
        if status := c.function("stream_push")(byref(stream), *inputs, *outputs):
            raise refusal(market, status, 0)
        return (stream, period), c.first_trades(slots, count.value)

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
        stream, _ = self._state
        progress = c.CProgress()
        if status := c.function("stream_progress")(byref(stream), byref(progress)):
            raise c.refusal(status)
        return progress

    def __deepcopy__(self, memo: object = None) -> Stream:
        twin = Stream()
        twin._terms = self._terms
        twin._state = self._state
        return twin

    __copy__ = __deepcopy__

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Stream's bytes are not a storage format: keep its prices instead")


def _bars(prices: object) -> object:
    """A single price is one bar."""
    if isinstance(prices, np.ndarray):
        return np.atleast_1d(prices)
    is_table = hasattr(prices, "__len__") or hasattr(prices, "collect")
    if is_table or isinstance(prices, Iterable):
        return prices
    return [prices]


_STREAMS: weakref.WeakValueDictionary[int, Stream] = weakref.WeakValueDictionary()


def _unlock_all() -> None:
    """A forked child lacks the threads that were pushing, and their pushes have not happened."""
    for stream in _STREAMS.values():
        stream._lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock_all)
