"""max_profit for NumPy and pandas. Copy this file into your project.

    >>> profit([7, 1, 5, 3, 6, 4], fee=2)
    3
    >>> trades([7, 1, 5, 3, 6, 4], fee=2).tolist()
    [(1, 4, 1)]
    >>> positions([7, 1, 5, 3, 6, 4], fee=2).tolist()
    [0, 1, 1, 1, 0, 0]

Integer prices give an exact int, unless missing bars or the rules need floats.
NaN, None, pandas.NA and masked values are missing bars. Bars are numbered by
position, whatever a Series' index is. Needs Python 3.11 or later.
"""

import ctypes
import functools
import operator
import os
import sys
from numbers import Integral, Real
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["TRADE", "MaxProfitError", "Rules", "positions", "profit", "trades"]

TRADE = np.dtype([("entry", np.intp), ("exit", np.intp), ("side", np.int32)], align=True)
_SIZE_MAX = 2 * sys.maxsize + 1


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

    status: int


def profit(prices: ArrayLike, **rules: Unpack[Rules]) -> int | float:
    """The most that the prices could have earned."""
    array, c_rules = _prepare(prices, rules)
    kind, result = (
        ("u32", ctypes.c_uint64()) if array.dtype == np.uint32 else ("f64", ctypes.c_double())
    )
    _call(f"max_profit_{kind}", array, ctypes.byref(c_rules), ctypes.byref(result))
    return result.value


def trades(prices: ArrayLike, **rules: Unpack[Rules]) -> NDArray[np.void]:
    """The trades that earn the profit, with fields entry, exit and side (1 or -1)."""
    return _trades(*_prepare(prices, rules))


def positions(prices: ArrayLike, **rules: Unpack[Rules]) -> NDArray[np.int8]:
    """What is held from each bar to the next: 1, 0 or -1."""
    array, c_rules = _prepare(prices, rules)
    held = np.empty(len(array), np.int8)
    _call("max_profit_positions", _trades(array, c_rules), held)
    return held


class _CRules(ctypes.Structure):
    _fields_ = (
        ("struct_size", ctypes.c_size_t),
        ("max_trades", ctypes.c_size_t),
        ("min_gap", ctypes.c_size_t),
        ("fee", ctypes.c_double),
        ("fee_rate", ctypes.c_double),
        ("flags", ctypes.c_uint64),
    )


def _trades(array: NDArray[Any], rules: _CRules) -> NDArray[np.void]:
    kind = "u32" if array.dtype == np.uint32 else "f64"
    slots, count = np.empty(min(len(array), rules.max_trades), TRADE), ctypes.c_size_t()
    _call(f"max_profit_trades_{kind}", array, ctypes.byref(rules), slots, ctypes.byref(count))
    return slots[: count.value].copy()


def _prepare(prices: ArrayLike, rules: Rules) -> tuple[NDArray[Any], _CRules]:
    """Checks the arguments. A contiguous array of the type needed is not copied."""
    if unknown := rules.keys() - Rules.__optional_keys__:
        raise TypeError(f"unknown rules {sorted(unknown)}: use {sorted(Rules.__optional_keys__)}")
    limit, compound = rules.get("max_trades"), bool(rules.get("compound"))
    c_rules = _CRules(
        ctypes.sizeof(_CRules),
        _size("max_trades", _SIZE_MAX if limit is None else limit),
        _size("min_gap", rules.get("min_gap", 0)),
        rules.get("fee", 0),
        rules.get("fee_rate", 0),
        bool(rules.get("allow_short")) + 2 * compound,
    )
    array = _numbers(prices)
    exact = (
        array.dtype.kind != "f" and c_rules.fee.is_integer() and not (c_rules.fee_rate or compound)
    )
    return np.require(array, np.uint32 if exact else np.float64, ["C", "A"]), c_rules


def _size(name: str, value: int) -> int:
    if operator.index(value) < 0:
        raise ValueError(f"{name} must be 0 or more, not {value}")
    return min(operator.index(value), _SIZE_MAX)


def _numbers(prices: ArrayLike) -> NDArray[Any]:
    """The prices as floats, or as integers that fit uint32."""
    array = np.asarray(prices)
    if array.ndim != 1:
        raise ValueError(f"prices must have one dimension, not shape {array.shape}")
    if isinstance(prices, np.ma.MaskedArray) and np.ma.is_masked(prices):
        array = np.where(np.ma.getmaskarray(prices), np.array(None), array)
    elif array.dtype.kind == "f" and not _is_float_typed(prices) and np.any(np.abs(array) >= 2**53):
        array = np.array(list(prices), object)  # type: ignore[arg-type]  # It may have rounded integers.

    if array.dtype.kind == "O":
        missing = getattr(sys.modules.get("pandas"), "NA", None)
        values = [np.nan if value is None or value is missing else value for value in array]
        for value in values:
            if not isinstance(value, Real):
                raise TypeError(f"prices must be integers or floats, not {value!r}")
            if isinstance(value, Integral):
                _check_tick(int(value))
        return np.array(values)
    if array.dtype.kind not in "iuf":
        raise TypeError(f"prices must be integers or floats, not {array.dtype}")
    if array.dtype.kind != "f" and array.dtype != np.uint32 and len(array):
        _check_tick(int(array.min()))
        _check_tick(int(array.max()))
    return array


def _is_float_typed(prices: object) -> bool:
    return getattr(getattr(prices, "dtype", None), "kind", None) == "f"


def _check_tick(price: int) -> None:
    if not 0 <= price < 2**32:
        raise ValueError(f"integer price {price} is outside 0 to 4294967295: pass floats instead")


def _call(name: str, *arguments: object) -> None:
    """Passes each array as a pointer and a length, and raises on a failed status."""
    flat: list[object] = []
    for argument in arguments:
        if isinstance(argument, np.ndarray):
            flat += [ctypes.c_void_p(argument.ctypes.data), ctypes.c_size_t(len(argument))]
        else:
            flat.append(argument)
    if status := getattr(_library(), name)(*flat):
        error = MaxProfitError(_library().max_profit_status_message(status).decode())
        error.status = status
        raise error


@functools.cache
def _library() -> ctypes.CDLL:
    name = "libmax_profit.1.dylib" if sys.platform == "darwin" else "libmax_profit.so.1"
    chosen = os.environ.get("MAX_PROFIT_LIBRARY")
    folders = ["", f"{sys.prefix}/lib/", os.path.expanduser("~/.local/lib/"), "/usr/local/lib/"]
    failures = []
    for path in [chosen] if chosen else [folder + name for folder in folders]:
        try:
            library = ctypes.CDLL(path)
        except OSError as error:
            failures.append(str(error))
        else:
            library.max_profit_status_message.restype = ctypes.c_char_p
            return library
    raise OSError(
        f"cannot load max_profit ({failures[0]}): run `make install`, "
        f"or set MAX_PROFIT_LIBRARY to the path of {name}"
    )
