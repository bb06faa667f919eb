"""A copy of some prices in which direction cannot be predicted, and all else is kept."""

from ctypes import c_size_t, c_uint64
from typing import Any

import numpy as np

from ._data import _bars, _copies, _index_checks
from ._data._arrays import Array
from ._data._layout import Layout
from ._data._table import Table
from ._native import _header as c
from ._solving import _doubles, _zeros
from ._solving._rules import flag, size


def surrogate(
    prices: object,
    *,
    compound: bool,
    rng: int | np.random.Generator | None = None,
    ohlc: bool | None = None,
    warm_up: int = 0,
) -> Any:
    """Copy the prices so that their direction cannot be predicted, and all else is kept.

    The moves get random signs about their mean, and the copy ends where the real series does.

    Compare runs on the copies without any costs: the copies leave the tick grid, so a strategy may
    trade more on them. Make again from each copy whatever was made from the prices.

    Parameters
    ----------
    prices : array-like
        One series, or a table with a column for each asset, oldest first. All columns get the same
        sign on a row, so assets still move together. NaN stays where it is.
    compound : bool
        Whether the moves are log ratios, which need positive prices. Otherwise they are
        differences, and prices may cross zero.
    rng : int or numpy.random.Generator, optional
        A seed, or the generator to draw the signs from.
    ohlc : bool, optional
        Whether the prices are a frame of bars. By default they are if it has the columns Open, High,
        Low and Close, whatever their case, spaces and punctuation. The bars of several assets come
        in pandas columns of two levels, in either order, and all get the same signs on a row.

        Adj Close keeps its ratio to the close. Volume stays as it is, and so do text, dates and
        booleans. Every other column of numbers is left out, since it may hold real prices.
    warm_up : int, default 0
        The rows at the start that are not scored, such as those on which a model is trained. They
        stay real, and the rest is the copy of ``prices[warm_up:]``. If they were copied too, drift
        would move between them and the scored rows, and merely to hold could pass for skill.

    Returns
    -------
    array-like
        Floats, with the type and the index of `prices`. A sequence that is no list, tuple, array,
        column or frame gives an array.

    Examples
    --------
    >>> import max_profit
    >>> max_profit.surrogate([10, 12, 9, 13, 10], compound=False, rng=5)
    [10.0, 12.5, 10.0, 6.5, 10.0]
    """
    compound = flag("compound", compound)
    warm_up = size("warm_up", warm_up)
    random = np.random.default_rng(rng)
    is_bars = _bars.are_named(prices) if ohlc is None else flag("ohlc", ohlc)
    if is_bars:
        return _of_bars(prices, compound, random, warm_up)

    table = Table(prices, "prices")
    lines = _checked(table, compound)
    if ohlc is None:
        _bars.warn_if_ordered_as_bars(table, lines)
    coins = _coins(random, table.bars - warm_up)
    copies = np.empty_like(lines)
    for asset, (line, copy) in enumerate(zip(lines, copies, strict=True)):
        if status := _write_copy("surrogate", line, compound, coins, copy, warm_up):
            raise _refusal(status, table.place(asset))
    return _copies.like(prices, table, copies)


def _of_bars(frame: Any, compound: bool, random: np.random.Generator, warm_up: int) -> Any:
    assets = _bars.find(frame)
    table = Table(frame, "prices", only=[at for own in assets for at in own.prices])
    lines = _checked(table, compound).reshape(len(assets), 4, table.bars)
    coins = _coins(random, 2 * (table.bars - warm_up))

    new_values: dict[int, Array] = {}
    for asset, own_lines in zip(assets, lines, strict=True):
        bars = np.ascontiguousarray(own_lines.T)
        copy = np.empty_like(bars)
        if status := _write_copy("surrogate_bars", bars, compound, coins, copy, warm_up):
            raise _refusal(status, asset.label)
        new_values.update(zip(asset.prices, copy.T, strict=True))
        for place in asset.adjusted_closes:
            new_values[place] = _adjusted(frame, place, bars[:, -1], copy[:, -1])

    # Any other column of numbers may be made from the real prices. Beside the copied ones, it would
    # let a strategy pass for skilled on noise.
    known = {*new_values, *(at for own in assets for at in own.volumes)}
    places = range(len(_copies.column_names(frame)))
    kept = [at for at in places if at in known or not _copies.has_numbers(frame, at)]
    return _copies.rebuilt(frame, kept, new_values)


def _adjusted(frame: Any, place: int, closes: Array, new_closes: Array) -> Array:
    """A column of adjusted closes, at their own ratios to the new closes."""
    table = Table(_copies.column_at(frame, place), "adjusted closes")
    (adjusted,) = _doubles.checked(table, positive=False)
    ratios = np.divide(adjusted, closes, out=np.ones(len(closes)), where=closes != 0)
    copy: Array = np.where(new_closes == closes, adjusted, ratios * new_closes)
    return copy


def _checked(table: Table, compound: bool) -> Array:
    layout = Layout(table, _bars.IN_PLACE_OF_BY)
    _index_checks.check(layout)
    lines = _doubles.checked(table, positive=compound)
    if not compound:  # Compounding refuses a zero.
        _zeros.check(layout, table)
    return lines


def _coins(random: np.random.Generator, count: int) -> Array:
    """For each price, whether the move that ends on it changes its sign."""
    return random.random(max(count, 0)) < 0.5


def _write_copy(
    call: str, prices: Array, compound: bool, coins: Array, copy: Array, warm_up: int
) -> int:
    """`prices` and `copy` are contiguous, and have an item or a row for each bar. It gives a status."""
    copy[:warm_up] = prices[:warm_up]
    prices, copy = prices[warm_up:], copy[warm_up:]
    flags = c_uint64(c.COMPOUND if compound else 0)
    arguments = [c.pointer(prices), c_size_t(len(prices)), flags, c.pointer(coins), c.pointer(copy)]
    return c.function(call)(*arguments)


def _refusal(status: int, place: str) -> c.MaxProfitError:
    cause = "the copy would overflow, or reach 0: write NaN in place of a wild price"
    return c.refusal(status, place, cause if status == c.OVERFLOW else "")
