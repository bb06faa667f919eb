"""A copy of some prices in which direction cannot be predicted, and all else is kept."""

from typing import Any

import numpy as np

from ._data import _copies, _index_checks
from ._data._arrays import Array, as_list, is_missing, latest, library_of
from ._data._layout import Layout
from ._data._table import Table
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

    Each move's deviation from the mean move gets a random sign. All moves are then shifted
    equally, so that the copy ends where the real series does. Calm and wild spells stay in place,
    and a price that repeats the one before still does.

    Compare runs on the copies without any costs: the copies leave the tick grid, so a strategy may
    trade more on them.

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
        columns Open, High, Low and Close, in any letter case. Each gap and each body gets a sign of
        its own, and the wicks are mirrored with the body. Adj Close keeps its ratio to the close,
        and other columns are kept as they are.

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
    is_flipped = _flips(random, table.bars)
    copies = np.empty_like(columns)
    for copy, column in zip(copies, columns, strict=True):
        copy[:] = _of_series(column, is_flipped, compound)
    return _copies.like(prices, table, copies)


def _checked(table: Table, compound: bool) -> Array:
    layout = Layout(table, in_place_of_by="unstack() the table into a column for each")
    _index_checks.check(layout)
    lines = table.doubles(positive=compound)
    _zeros.check(layout, table)
    return lines


def _flips(random: np.random.Generator, count: int) -> Array:
    """For each price, whether the move that ends on it changes its sign."""
    return random.random(count) < 0.5


def _of_series(prices: Array, is_flipped: Array, compound: bool) -> Array:
    """Only the prices that differ from the one before are copied, and the others repeat them."""
    rows = np.flatnonzero(~np.isnan(prices))
    is_new = np.diff(prices[rows], prepend=np.nan) != 0
    new_rows = rows[is_new]
    path = _of_path(prices[new_rows], is_flipped[new_rows], compound)
    copy = prices.copy()
    copy[rows] = path[np.cumsum(is_new) - 1]
    return copy


def _of_path(prices: Array, is_flipped: Array, compound: bool) -> Array:
    if len(prices) < 3:
        return prices
    moves = np.diff(np.log(prices) if compound else prices)
    deviations = moves - moves.mean()
    deviations[is_flipped[1:]] *= -1
    new_moves = deviations + (moves.mean() - deviations.mean())
    # The first and the last price stay as they are, to the last bit.
    changes = np.cumsum(new_moves[:-1])
    copy = prices.copy()
    copy[1:-1] = prices[0] * np.exp(changes) if compound else prices[0] + changes
    return copy


def _of_bars(frame: Any, compound: bool, random: np.random.Generator) -> Any:
    """The path open, close, open, close is copied as one series, and the wicks are put back."""
    names = _names_of_prices(frame)
    table = Table(_copies.selected(frame, names), "prices")
    _refuse_several_symbols(frame)
    opens, highs, lows, closes = _checked(table, compound)
    path = np.column_stack([opens, closes]).ravel()
    is_flipped = _flips(random, len(path))
    new_path = _of_series(path, is_flipped, compound)

    # A wick is measured as a move is, and from the nearer end of the body.
    move, moved = (np.divide, np.multiply) if compound else (np.subtract, np.add)
    no_move = 1.0 if compound else 0.0
    bottoms, tops = _ends_of_bodies(path)
    new_bottoms, new_tops = _ends_of_bodies(new_path)
    upper = np.nan_to_num(move(highs, tops), nan=no_move)
    lower = np.nan_to_num(move(bottoms, lows), nan=no_move)
    has_body = ~(np.isnan(opens) & np.isnan(closes))
    is_mirrored = is_flipped[1::2] & has_body
    new_highs = moved(new_tops, np.where(is_mirrored, lower, upper))
    new_lows = move(new_bottoms, np.where(is_mirrored, upper, lower))

    is_before_the_path = np.isnan(tops)
    new_highs = np.where(np.isnan(highs) | is_before_the_path, highs, new_highs)
    new_lows = np.where(np.isnan(lows) | is_before_the_path, lows, new_lows)
    # Rounding must not give a range to a bar that had none.
    new_lows = np.where(highs == lows, new_highs, new_lows)
    new_bars = [new_path[::2], new_highs, new_lows, new_path[1::2]]

    for name in _named(frame, "adj close", "adj_close"):
        (adjusted,) = Table(frame[name], "adjusted closes").doubles(positive=False)
        ratios = np.divide(adjusted, closes, out=np.ones(len(closes)), where=closes != 0)
        names.append(name)
        new_bars.append(ratios * new_path[1::2])
    return _copies.replaced(frame, names, np.array(new_bars))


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


def _ends_of_bodies(path: Array) -> tuple[Array, Array]:
    """The bottoms and the tops. A bar with no open and no close gets the last price before it."""
    last_known = latest(~np.isnan(path))
    opens, closes = path[::2], path[last_known[1::2]]
    return np.fmin(opens, closes), np.fmax(opens, closes)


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
