"""Mirrors the types of max_profit.h, and passes values to its functions."""

import ctypes
import functools
import sys
from collections.abc import Callable
from ctypes import c_double, c_int32, c_size_t, c_uint64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._loading import library

TRADE = np.dtype([("entry", np.intp), ("exit", np.intp), ("side", np.int32)], align=True)
Trades = NDArray[np.void]
FILL = np.dtype(
    [("bar", np.intp), ("asset", np.intp), ("price", float), ("size", float), ("fee", float)],
    align=True,
)
GRADED_TRADE = np.dtype(
    [
        ("asset", np.intp),
        ("entry", np.intp),
        ("exit", np.intp),
        ("side", np.intp),
        ("trades", float),
        ("earned", float),
        ("best_entry", np.intp),
        ("best_exit", np.intp),
        ("missed_at_entry", float),
        ("missed_at_exit", float),
        ("stake", float),
        ("entry_price", float),
        ("exit_price", float),
    ],
    align=True,
)

# The statuses that the package tells apart.
OK = 0
BAD_FEE = 6
BAD_FEE_RATE = 7
CONFLICTING_RULES = 9
INFINITE_PRICE = 10
NON_POSITIVE_PRICE = 11
OVERFLOW = 12
SHORT_BUFFER = 13
CROSSED_QUOTE = 17
UNSUPPORTED_RULES = 18
BAD_POSITION = 20
BAD_FILL = 21

ALLOW_SHORT = 1
COMPOUND = 2
REPLACE_FEES = 4
UNLIMITED = 2 * sys.maxsize + 1

# The start of a contiguous, writable array.
start_of: Callable[[Any], object] = (ctypes.c_char * 0).from_buffer


class MaxProfitError(ValueError):
    """A refusal by the library. `status` is its number in max_profit.h."""

    __module__ = "max_profit"
    status: int


class CRules(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("max_trades", c_size_t),
        ("min_gap", c_size_t),
        ("fee", c_double),
        ("fee_rate", c_double),
        ("flags", c_uint64),
        ("min_hold", c_size_t),
        ("set_up", c_uint64),
    )


class CAccount(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("cash", c_double),
        ("fee_rate", c_double),
        ("warm_up", c_size_t),
        ("flags", c_uint64),
    )


class CTrade(ctypes.Structure):
    _fields_ = (("entry", c_size_t), ("exit", c_size_t), ("side", c_int32))


class CProgress(ctypes.Structure):
    _fields_ = (("profit", c_double), ("bars", c_size_t), ("settled", c_size_t), ("open", CTrade))


class CStream(ctypes.Structure):
    _fields_ = (("opaque", c_uint64 * 32),)


def refusal(status: int, place: str = "", cause: str = "") -> MaxProfitError:
    """The `cause` is the library's own message by default, less its advice for C callers."""
    message = library().max_profit_status_message(status).decode()
    cause = cause or message.partition(". max_profit_")[0]
    error = MaxProfitError(place + cause)
    error.status = status
    return error


def pointer(array: Any) -> object:
    """The start of a contiguous array. A writable buffer gives it in a third of NumPy's time."""
    return start_of(array) if array.flags.writeable else c_void_p(array.ctypes.data)


def pointers(array: Any, starts: Any) -> list[object]:
    """Items of a contiguous array, from the first on, in the form that ctypes passes fastest."""
    if len(starts) == 1:
        return [pointer(array)]
    addresses = array.ctypes.data + starts * array.itemsize
    return list(map(c_void_p.from_param, addresses.tolist()))


def first_trades(slots: Trades, count: int) -> Trades:
    """A copy of some trades. It goes by bytes, as NumPy would leave junk in their padding."""
    copy = np.empty(count, TRADE)
    if count:
        copy.view(np.uint8)[:] = slots[:count].view(np.uint8)
    return copy


@functools.cache
def function(name: str) -> Callable[..., int]:
    """The C function max_profit_NAME.

    It has no `argtypes`, whose conversions would cost more than the labels of a short series.
    So it takes ctypes values alone: a bare int would be cut to 32 bits. `test_header.py` holds
    each call against the header.
    """
    try:
        return library()[f"max_profit_{name}"]
    except AttributeError as error:
        raise OSError(f"{error}: that library is too old, so unset MAX_PROFIT_LIBRARY") from None
