"""Reads a table of prices for a call that takes no rules, and has the library check them."""

import functools
from ctypes import byref, c_size_t

import numpy as np

from .._data._arrays import Array
from .._data._layout import joined
from .._data._table import Table
from .._native import _header as c
from ._rules import terms


def checked(table: Table, positive: bool) -> Array:
    """A contiguous line of doubles for each column, which may be the caller's own memory.

    A refusal names the earliest bad price.
    """
    lines = joined(table.columns, np.float64).reshape(len(table.columns), table.bars)
    status, _ = _first_fault(lines, positive)
    if status != c.OK:
        # Row after row, the first fault is the earliest.
        status, place = _first_fault(np.ascontiguousarray(lines.T), positive)
        bar, column = divmod(place, len(lines))
        raise c.refusal(status, table.place(column, bar))
    return lines


def _first_fault(prices: Array, positive: bool) -> tuple[int, int]:
    rules = _rules(positive)
    start, place = c.pointer(prices), c_size_t()
    status = c.function("check")(
        start, start, c_size_t(prices.size), byref(rules), None, byref(place)
    )
    return status, place.value


@functools.cache
def _rules(positive: bool) -> c.CRules:
    """They allow no trade, so that no profit can overflow."""
    return terms(max_trades=0, fee=0, fee_rate=0, allow_short=False, compound=positive).shared
