"""The library's calls on the accounts of a finished run."""

import ctypes
from ctypes import byref, c_double, c_size_t

import numpy as np

from .._data._arrays import Array
from .._data._results import SUMMARY
from .._native import _header as c
from .._native import _waiting
from ._account import Account


def grades(
    accounts: list[Account], warm_up: int, fee_rate: float | None, allow_short: bool
) -> Array:
    """The five numbers of each account."""
    rows = np.empty((len(accounts), len(SUMMARY)))
    arguments = []
    work = 0
    for account, row in zip(accounts, rows, strict=True):
        terms = _terms(account, warm_up, fee_rate, allow_short)
        arguments.append([*_run(account.closes, account.fills), byref(terms), c.pointer(row)])
        work += account.closes.shape[1] * len(account.fills)

    calls = (c.function("grade_run")(*own) for own in arguments)
    for account, status in zip(accounts, _waiting.statuses(calls, work, accounts), strict=True):
        _check(status, account.closes, account.fills, account.place)
    return rows


def graded_trades(account: Account, warm_up: int, fee_rate: float | None) -> Array:
    """An array of `GRADED_TRADE`, with the positions of one asset after those of another."""
    terms = _terms(account, warm_up, fee_rate, allow_short=False)
    rows = np.empty(len(account.fills), c.GRADED_TRADE)
    found = c_size_t()
    outputs = [c.pointer(rows), c_size_t(len(rows)), byref(found)]
    status = c.function("grade_trades")(
        *_run(account.closes, account.fills), byref(terms), *outputs
    )
    _check(status, account.closes, account.fills, account.place)
    return rows[: found.value]


def least_cash(closes: Array, fills: Array, place: str = "") -> float:
    cash = c_double()
    _check(c.function("least_cash")(*_run(closes, fills), byref(cash)), closes, fills, place)
    return cash.value


def _run(closes: Array, fills: Array) -> list[object]:
    """The first five arguments of each call."""
    assets, bars = closes.shape
    sizes = [c_size_t(bars), c_size_t(assets)]
    return [c.pointer(closes), *sizes, c.pointer(fills), c_size_t(len(fills))]


def _terms(account: Account, warm_up: int, fee_rate: float | None, allow_short: bool) -> c.CAccount:
    terms = c.CAccount(struct_size=ctypes.sizeof(c.CAccount), cash=account.cash, warm_up=warm_up)
    if allow_short:
        terms.flags |= c.ALLOW_SHORT
    if fee_rate is not None:
        terms.flags |= c.REPLACE_FEES
        terms.fee_rate = fee_rate
    return terms


def _check(status: int, closes: Array, fills: Array, place: str) -> None:
    if status == c.OK:
        return
    cause = ""
    if status == c.OVERFLOW:
        cause = "an amount of the run is too large for a float: look for a wild price, size or fee"
    if status == c.BAD_FILL:
        row = c_size_t()
        c.function("check_fills")(*_run(closes, fills)[1:], byref(row))
        fill = fills[row.value]
        place += f"a fill of {fill['size']:g} at {fill['price']:g} on bar {fill['bar']}: "
    raise c.refusal(status, place, cause)
