"""A copy of some prices in which direction cannot be predicted, and all else is kept."""

from typing import Any

import numpy as np

from . import _copies, _index
from ._arrays import Array
from ._layout import Layout
from ._rules import flag
from ._table import Table

_OHLC = ("open", "high", "low", "close")


def surrogate(
    prices: object,
    *,
    compound: bool,
    rng: int | np.random.Generator | None = None,
    ohlc: bool = False,
) -> Any:
    """Copy the prices so that their direction cannot be predicted, and all else is kept.

    Each move's deviation from the mean move gets a random sign. All moves are then shifted
    equally, so that the copy ends where the real series does. Calm and wild spells stay in place.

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
    ohlc : bool, default False
        Whether the prices are a frame of one asset's bars, with the columns Open, High, Low and
        Close in any letter case. A bar whose sign flips is mirrored. Other columns are kept.

    Returns
    -------
    array-like
        Floats, with the type and the index of `prices`.

    Examples
    --------
    >>> import max_profit
    >>> max_profit.surrogate([10, 12, 9, 13, 10], compound=False, rng=5)
    [10.0, 12.5, 10.0, 6.5, 10.0]
    """
    compound = flag("compound", compound)
    random = np.random.default_rng(rng)
    if flag("ohlc", ohlc):
        return _of_bars(prices, compound, random)
    table = Table(prices, "prices")
    columns = _checked(table, compound)
    is_flipped = _flips(random, table.bars)
    copies = np.empty_like(columns)
    for copy, column in zip(copies, columns, strict=True):
        copy[:] = _of_series(column, is_flipped, compound)
    return _copies.like(prices, table, copies)


def _checked(table: Table, compound: bool) -> Array:
    _index.check(Layout(table))
    return table.doubles(positive=compound)


def _flips(random: np.random.Generator, bars: int) -> Array:
    """For each row, whether the moves that end on it change their sign."""
    return random.random(bars) < 0.5


def _of_series(prices: Array, is_flipped: Array, compound: bool) -> Array:
    copy = prices.copy()
    rows = np.flatnonzero(~np.isnan(prices))
    if len(rows) < 3:
        return copy
    levels = np.log(prices[rows]) if compound else prices[rows]
    moves = np.diff(levels)
    deviations = moves - moves.mean()
    deviations[is_flipped[rows[1:]]] *= -1
    new_moves = deviations + (moves.mean() - deviations.mean())
    # The first and the last price stay as they are, to the last bit.
    changes = np.cumsum(new_moves[:-1])
    first = prices[rows[0]]
    copy[rows[1:-1]] = first * np.exp(changes) if compound else first + changes
    return copy


def _of_bars(frame: Any, compound: bool, random: np.random.Generator) -> Any:
    """The closes are copied as one series, and each bar keeps its shape around its close."""
    names = _names_of_prices(frame)
    table = Table(_copies.selected(frame, names), "prices")
    bars = _checked(table, compound)
    opens, highs, lows, closes = bars
    is_flipped = _flips(random, table.bars)
    new_closes = _of_series(closes, is_flipped, compound)

    # A bar with no close has no move of its own, and goes along with the close before it.
    has_close = ~np.isnan(closes)
    last_with_close = np.maximum.accumulate(np.where(has_close, np.arange(table.bars), 0))
    old_base = closes[last_with_close]
    new_base = new_closes[last_with_close]
    has_move = np.cumsum(has_close) > 1
    is_mirrored = is_flipped & has_close & has_move

    # A mirrored bar's high comes from its low. Where that is missing, the body's end stands in.
    tops = np.where(np.isnan(highs), np.fmax(opens, closes), highs)
    bottoms = np.where(np.isnan(lows), np.fmin(opens, closes), lows)
    mirrored = np.array([opens, bottoms, tops, closes])
    if compound:
        new_bars = new_base * np.where(is_mirrored, old_base / mirrored, bars / old_base)
    else:
        new_bars = new_base + np.where(is_mirrored, old_base - mirrored, bars - old_base)
    is_kept = np.isnan(bars) | ~has_move
    new_bars[is_kept] = bars[is_kept]
    return _copies.replaced(frame, names, new_bars)


def _names_of_prices(frame: Any) -> list[str]:
    """The frame's own names for the open, the high, the low and the close."""
    names = _copies.column_names(frame)
    found = []
    for wanted in _OHLC:
        matches = [name for name in names if isinstance(name, str) and name.lower() == wanted]
        if len(matches) != 1:
            raise ValueError(
                f"ohlc=True takes a frame of one asset with one column named {wanted.title()}, "
                f"in any letter case, but the columns are {names or 'not named'}"
            )
        found.append(matches[0])
    return found
