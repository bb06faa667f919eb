"""The library's calls on the histories of a finished run."""

import ctypes
from ctypes import byref, c_double, c_size_t

import numpy as np

from .._data._arrays import Array
from .._data._results import SUMMARY
from .._native import _header as c
from .._native import _waiting
from ._history import History


def grades(
    histories: list[History], warm_up: int, fee_rate: float | None, allow_short: bool
) -> Array:
    """The five numbers of each history."""
    rows = np.empty((len(histories), len(SUMMARY)))
    arguments = []
    work = 0
    for history, row in zip(histories, rows, strict=True):
        account = _account(history, warm_up, fee_rate, allow_short)
        arguments.append([*_run(history.closes, history.fills), byref(account), c.pointer(row)])
        work += history.closes.shape[1] * len(history.fills)

    calls = (c.function("grade_run")(*own) for own in arguments)
    for history, status in zip(histories, _waiting.statuses(calls, work, histories), strict=True):
        _check(status, history.closes, history.fills, history.place)
    return rows


def graded_trades(history: History, warm_up: int, fee_rate: float | None) -> Array:
    """An array of `GRADED_TRADE`, with the positions of one asset after those of another."""
    account = _account(history, warm_up, fee_rate, allow_short=False)
    rows = np.empty(len(history.fills), c.GRADED_TRADE)
    found = c_size_t()
    outputs = [c.pointer(rows), c_size_t(len(rows)), byref(found)]
    status = c.function("grade_trades")(
        *_run(history.closes, history.fills), byref(account), *outputs
    )
    _check(status, history.closes, history.fills, history.place)
    return rows[: found.value]


def least_cash(closes: Array, fills: Array, place: str = "") -> float:
    cash = c_double()
    _check(c.function("least_cash")(*_run(closes, fills), byref(cash)), closes, fills, place)
    return cash.value


def first_bad_fill(fills: Array, assets: int, bars: int) -> int | None:
    row = c_size_t()
    sizes = [c_size_t(bars), c_size_t(assets)]
    status = c.function("check_fills")(*sizes, c.pointer(fills), c_size_t(len(fills)), byref(row))
    return None if status == c.OK else row.value


def _run(closes: Array, fills: Array) -> list[object]:
    """The first five arguments of each call."""
    assets, bars = closes.shape
    sizes = [c_size_t(bars), c_size_t(assets)]
    return [c.pointer(closes), *sizes, c.pointer(fills), c_size_t(len(fills))]


def _account(
    history: History, warm_up: int, fee_rate: float | None, allow_short: bool
) -> c.CAccount:
    account = c.CAccount(struct_size=ctypes.sizeof(c.CAccount), cash=history.cash, warm_up=warm_up)
    if allow_short:
        account.flags |= c.ALLOW_SHORT
    if fee_rate is not None:
        account.flags |= c.REPLACE_FEES
        account.fee_rate = fee_rate
    return account


def _check(status: int, closes: Array, fills: Array, place: str) -> None:
    if status == c.OK:
        return
    cause = ""
    if status == c.OVERFLOW:
        cause = "an amount of the run is too large for a float: look for a wild price, size or fee"
    if status == c.BAD_FILL:
        fill = fills[first_bad_fill(fills, *closes.shape)]
        place += f"a fill of {fill['size']:g} at {fill['price']:g} on bar {fill['bar']}: "
    raise c.refusal(status, place, cause)
