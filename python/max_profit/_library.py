"""Loads the shared library, and mirrors the types of max_profit.h."""

import ctypes
import functools
import itertools
import operator
import os
import sys
from collections.abc import Callable
from ctypes import c_double, c_int32, c_size_t, c_uint64, c_void_p
from typing import Any, TypedDict

import numpy as np

TRADE = np.dtype([("entry", np.intp), ("exit", np.intp), ("side", np.int32)], align=True)

INFINITE_PRICE, NON_POSITIVE_PRICE, OVERFLOW, CROSSED_QUOTE = 10, 11, 12, 17
ALLOW_SHORT, COMPOUND = 1, 2
_SIZE_MAX = 2 * sys.maxsize + 1
_BUFFER = ctypes.c_char * 0


class Rules(TypedDict, total=False):
    """The keyword arguments of every call. The default is no limits and no costs."""

    max_trades: int | None  # round trips; None is any number
    min_gap: int  # bars from an exit to the next entry; 2 is a one-day cooldown
    fee: float  # per round trip, in price units
    fee_rate: float  # per side, as a share of |price|
    allow_short: bool
    compound: bool  # reinvest everything; the profit is the log of the final multiple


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
    )


class CTrade(ctypes.Structure):
    _fields_ = (("entry", c_size_t), ("exit", c_size_t), ("side", c_int32))


class CProgress(ctypes.Structure):
    _fields_ = (("profit", c_double), ("bars", c_size_t), ("settled", c_size_t), ("open", CTrade))


class CStream(ctypes.Structure):
    _fields_ = (("opaque", c_uint64 * 32),)


_NO_RULES = CRules(ctypes.sizeof(CRules), _SIZE_MAX)


def c_rules(rules: Rules) -> CRules:
    if not rules:
        return _NO_RULES
    if unknown := rules.keys() - Rules.__optional_keys__:
        raise TypeError(f"unknown rules {sorted(unknown)}: use {sorted(Rules.__optional_keys__)}")
    limit = rules.get("max_trades")
    return CRules(
        ctypes.sizeof(CRules),
        _size("max_trades", _SIZE_MAX if limit is None else limit),
        _size("min_gap", rules.get("min_gap", 0)),
        rules.get("fee", 0),
        rules.get("fee_rate", 0),
        ALLOW_SHORT * bool(rules.get("allow_short")) + COMPOUND * bool(rules.get("compound")),
    )


def _size(name: str, value: int) -> int:
    if operator.index(value) < 0:
        raise ValueError(f"{name} must be 0 or more, not {value}")
    return min(operator.index(value), _SIZE_MAX)


def refusal(status: int, place: str = "") -> MaxProfitError:
    error = MaxProfitError(place + _library().max_profit_status_message(status).decode())
    error.status = status
    return error


def pointer(array: Any) -> object:
    """The start of a contiguous array. A writable buffer gives it in a third of NumPy's time."""
    return _BUFFER.from_buffer(array) if array.flags.writeable else c_void_p(array.ctypes.data)


def rows(array: Any) -> list[object]:
    """The start of each row, in the form that ctypes passes fastest."""
    if len(array) == 1:
        return [pointer(array)]
    starts = itertools.count(array.ctypes.data, array.strides[0])
    return list(map(c_void_p.from_param, itertools.islice(starts, len(array))))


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
