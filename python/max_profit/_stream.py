"""A series that arrives in pieces."""

import threading
from ctypes import byref, c_size_t
from typing import NoReturn, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _library as c
from . import _solve
from ._market import Market
from ._table import Table


class Stream:
    """Follows one live series in constant memory. It takes no `max_trades` and no `min_gap`.

    >>> stream = Stream(fee=1)
    >>> stream.push([7, 1, 5, 3]).tolist(), stream.push(6).tolist()
    ([(1, 2, 1)], [])
    >>> stream.profit, stream.bars, stream.settled, stream.open.item()
    (5.0, 5, 4, (3, 4, 1))
    """

    __module__ = "max_profit"

    def __init__(self, **rules: Unpack[c.Rules]) -> None:
        self._rules = c.c_rules(rules)
        self._state, self._lock = _start(self._rules), threading.RLock()

    def push(self, prices: ArrayLike, *, ask: ArrayLike | None = None) -> NDArray[np.void]:
        """Takes one bar or many, and returns the trades that they make final.

        Bars count from the stream's start. A push that is refused changes nothing.
        """
        with self._lock:
            table = Table(_bars(prices), "prices", self.bars)
            market = Market(table, None if ask is None else _bars(ask), self._rules, movable=False)
            market.need_one_asset("push")
            slots, found, bars = np.empty(table.bars, c.TRADE), c_size_t(), c_size_t(table.bars)
            output = c.pointer(slots), bars, byref(found)
            _solve.call(
                market,
                "stream_push",
                0,
                byref(self._state),
                *_solve.sides(market, 0),
                bars,
                *output,
            )
        return slots[: found.value].copy()

    @property
    def profit(self) -> float:
        """The ceiling of all bars so far."""
        return float(self._progress().profit)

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
        with self._lock:
            return _progress(self._state)

    def __deepcopy__(self, memo: object = None) -> "Stream":
        twin = Stream()
        with self._lock:
            twin._rules, twin._state = self._rules, c.CStream.from_buffer_copy(self._state)
        return twin

    __copy__ = __deepcopy__

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Stream's bytes are not a storage format: keep its prices instead")


def settled_bars(market: Market) -> list[int]:
    """For each asset, the bars whose positions no later price can change."""
    settled, bars = [], c_size_t(market.table.bars)
    for asset in range(len(market.bid)):
        state, no_trades = _start(market.rules), (None, c_size_t(0), None)
        _solve.call(
            market,
            "stream_push",
            asset,
            byref(state),
            *_solve.sides(market, asset),
            bars,
            *no_trades,
        )
        settled.append(_progress(state).settled)
    return settled


def _start(rules: c.CRules) -> c.CStream:
    state = c.CStream()
    if status := c.function("stream_init")(byref(state), byref(rules)):
        raise c.refusal(status)
    return state


def _progress(state: c.CStream) -> c.CProgress:
    progress = c.CProgress()
    if status := c.function("stream_progress")(byref(state), byref(progress)):
        raise c.refusal(status)
    return progress


def _bars(prices: object) -> object:
    """A single price is one bar."""
    if isinstance(prices, np.ndarray):
        return np.atleast_1d(prices)
    return prices if hasattr(prices, "__len__") else [prices]
