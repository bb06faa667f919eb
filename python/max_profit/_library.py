"""Loads the shared library, and mirrors the types of max_profit.h."""

import ctypes
import functools
import os
import sys
from collections.abc import Callable
from ctypes import c_double, c_int32, c_size_t, c_uint64, c_void_p
from typing import Any

import numpy as np

TRADE = np.dtype([("entry", np.intp), ("exit", np.intp), ("side", np.int32)], align=True)

INFINITE_PRICE, NON_POSITIVE_PRICE, OVERFLOW, CROSSED_QUOTE = 10, 11, 12, 17
BAD_FEE, BAD_FEE_RATE, CONFLICTING_RULES, SHORT_BUFFER, UNSUPPORTED_RULES = 6, 7, 9, 13, 18
ALLOW_SHORT, COMPOUND = 1, 2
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


class CTrade(ctypes.Structure):
    _fields_ = (("entry", c_size_t), ("exit", c_size_t), ("side", c_int32))


class CProgress(ctypes.Structure):
    _fields_ = (("profit", c_double), ("bars", c_size_t), ("settled", c_size_t), ("open", CTrade))


class CStream(ctypes.Structure):
    _fields_ = (("opaque", c_uint64 * 32),)


def refusal(status: int, place: str = "", cause: str = "") -> MaxProfitError:
    """The `cause` is the library's own message by default."""
    error = MaxProfitError(place + (cause or _library().max_profit_status_message(status).decode()))
    error.status = status
    return error


def pointer(array: Any) -> object:
    """The start of a contiguous array. A writable buffer gives it in a third of NumPy's time."""
    return start_of(array) if array.flags.writeable else c_void_p(array.ctypes.data)


def pointers(array: Any, starts: Any) -> list[object]:
    """Items of a contiguous array, from the first on, in the form that ctypes passes fastest."""
    if len(starts) == 1:
        return [pointer(array)]
    return list(map(c_void_p.from_param, (starts * array.itemsize + array.ctypes.data).tolist()))


@functools.cache
def function(name: str) -> Callable[..., int]:
    """The C function max_profit_NAME.

    It has no `argtypes`, whose conversions would cost more than the labels of a short series.
    So it takes ctypes values alone: a bare int would be cut to 32 bits. `test_header.py` holds
    each call against the header.
    """
    try:
        return _library()[f"max_profit_{name}"]
    except AttributeError as error:
        raise OSError(f"{error}: that library is too old, so unset MAX_PROFIT_LIBRARY") from None


def path() -> str:
    return os.environ.get("MAX_PROFIT_LIBRARY") or os.path.join(os.path.dirname(__file__), "libmax_profit.so")


@functools.cache
def _library() -> ctypes.CDLL:
    """The one that MAX_PROFIT_LIBRARY names. Otherwise the wheel's, or else an installed one."""
    own, installed = {
        "darwin": ("libmax_profit.dylib", "libmax_profit.1.dylib"),
        "win32": ("max_profit.dll", "max_profit.dll"),
    }.get(sys.platform, ("libmax_profit.so", "libmax_profit.so.1"))
    folders = ["", f"{sys.prefix}/lib/", os.path.expanduser("~/.local/lib/"), "/usr/local/lib/"]
    paths = [os.path.join(os.path.dirname(__file__), own), *(at + installed for at in folders)]
    chosen = os.environ.get("MAX_PROFIT_LIBRARY")
    failures = []
    for path in [chosen] if chosen else paths:
        try:
            library = ctypes.CDLL(path)
        except OSError as error:
            failures.append(str(error))
        else:
            library.max_profit_status_message.restype = ctypes.c_char_p
            return library
    raise OSError(
        f"cannot load max_profit ({failures[0]}): install the package with pip, "
        f"or set MAX_PROFIT_LIBRARY to the path of {own}"
    )
