"""A copy of some prices in which direction cannot be predicted, and all else is kept."""

from ctypes import c_size_t, c_uint64
from typing import Any

import numpy as np

from ._data import _copies, _index_checks
from ._data._arrays import Array, as_list, is_missing, library_of
from ._data._layout import Layout
from ._data._table import Table
from ._native import _header as c
from ._solving import _zeros
from ._solving._rules import flag

_OHLC = ("open", "high", "low", "close")


def surrogate(
    prices: object,
    *,
    compound: bool,
    rng: int | np.random.Generator | None = None,
    ohlc: bool | None = None,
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
        Whether the prices are a frame of one asset's bars. By default they are if it has the
        columns Open, High, Low and Close, in any letter case. Adj Close keeps its ratio to the close.
        Every other column of floats or decimals is left out, unless it has "volume" in its name, since
        it may hold real prices. Columns of integers, text, dates and booleans stay as they are.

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
    random = np.random.default_rng(rng)
    is_bars = _has_bars(prices) if ohlc is None else flag("ohlc", ohlc)
    if is_bars:
        return _of_bars(prices, compound, random)
    table = Table(prices, "prices")
    columns = _checked(table, compound)
    coins = _coins(random, table.bars)
    copies = np.empty_like(columns)
    for asset, (column, copy) in enumerate(zip(columns, copies, strict=True)):
        if status := _write_copy("surrogate", column, compound, coins, copy):
            raise _refusal(status, table.place(asset))
    return _copies.like(prices, table, copies)


def _checked(table: Table, compound: bool) -> Array:
    layout = Layout(table, in_place_of_by="unstack() the table into a column for each")
    _index_checks.check(layout)
    lines = table.doubles(positive=compound)
    _zeros.check(layout, table)
    return lines


def _coins(random: np.random.Generator, count: int) -> Array:
    """For each price, whether the move that ends on it changes its sign."""
    return random.random(count) < 0.5


def _write_copy(call: str, prices: Array, compound: bool, coins: Array, copy: Array) -> int:
    """`prices` and `copy` are contiguous, and have an item or a row for each bar. It gives a status."""
    flags = c_uint64(c.COMPOUND if compound else 0)
    arguments = [c.pointer(prices), c_size_t(len(prices)), flags, c.pointer(coins), c.pointer(copy)]
    return c.function(call)(*arguments)


def _refusal(status: int, place: str = "") -> c.MaxProfitError:
    cause = "the copy would overflow, or reach 0: write NaN in place of a wild price"
    return c.refusal(status, place, cause if status == c.OVERFLOW else "")


def _of_bars(frame: Any, compound: bool, random: np.random.Generator) -> Any:
    names = _names_of_prices(frame)
    table = Table(_copies.selected(frame, names), "prices")
    _refuse_several_symbols(frame)
    bars = np.ascontiguousarray(_checked(table, compound).T)
    new_bars = np.empty_like(bars)
    coins = _coins(random, 2 * len(bars))
    if status := _write_copy("surrogate_bars", bars, compound, coins, new_bars):
        raise _refusal(status)

    new_columns = list(new_bars.T)
    closes, new_closes = bars[:, -1], new_bars[:, -1]
    for name in _named(frame, "adj close", "adj_close"):
        (adjusted,) = Table(frame[name], "adjusted closes").doubles(positive=False)
        ratios = np.divide(adjusted, closes, out=np.ones(len(closes)), where=closes != 0)
        names.append(name)
        new_columns.append(ratios * new_closes)
    copy = _copies.replaced(frame, names, np.array(new_columns))
    return _without_real_prices(copy, copied=names)


def _without_real_prices(frame: Any, copied: list[str]) -> Any:
    """Any other column of floats may be made from the real prices. Beside the copied ones, it would
    let a strategy pass for skilled on noise."""
    names = _copies.column_names(frame)
    kept = [
        place
        for place, name in enumerate(names)
        if name in copied or "volume" in str(name).lower() or not _copies.has_floats(frame, place)
    ]
    return frame if len(kept) == len(names) else _copies.only(frame, kept)


def _refuse_several_symbols(frame: Any) -> None:
    for name in _named(frame, "symbol", "ticker"):
        symbols = {symbol for symbol in as_list(frame[name]) if not is_missing(symbol)}
        if len(symbols) > 1:
            raise ValueError(
                f"column {name!r} has {len(symbols)} values, but bars are copied for one asset at "
                "a time: select the rows of one, or pivot the closes into a column for each"
            )


def _named(frame: Any, *wanted: str) -> list[str]:
    """The frame's columns that have one of some names, in any letter case."""
    names = _copies.column_names(frame)
    return [name for name in names if isinstance(name, str) and name.lower() in wanted]


def _has_bars(prices: object) -> bool:
    """Whether it has the four columns, at any level of their names."""
    found = set()
    for name in _copies.column_names(prices):
        parts = name if isinstance(name, tuple) else [name]
        found |= {part.lower() for part in parts if isinstance(part, str)}
    return found.issuperset(_OHLC)


def _names_of_prices(frame: Any) -> list[str]:
    """The frame's own names for the open, the high, the low and the close."""
    names = _copies.column_names(frame)
    if library_of(frame) == "pandas" and _has_bars(frame) and frame.columns.nlevels > 1:
        close = next(name for name in names if "close" in [str(part).lower() for part in name])
        raise ValueError(
            "the columns have several levels, but bars are copied for one asset at a time: pick "
            f"one, as in {_how_to_pick(close)}, or pass only the closes"
        )
    found = []
    for wanted in _OHLC:
        matches = _named(frame, wanted)
        if len(matches) != 1:
            raise ValueError(
                f"bars take a frame of one asset with one column named {wanted.title()}, "
                f"in any letter case, but the columns are {names or 'not named'}"
            )
        found.append(matches[0])
    return found


def _how_to_pick(name: tuple[Any, ...]) -> str:
    """The call that picks the asset of a column whose name has two levels."""
    level = 1 if str(name[0]).lower() in _OHLC else 0
    return f"prices.xs({name[level]!r}, axis=1, level={level})"
