"""Finds the columns of a frame of bars by their names, and warns of bars that have other names."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .._warnings import warn
from . import _copies
from ._arrays import Array, as_list, is_missing, library_of
from ._table import Table

_OHLC = ("open", "high", "low", "close")
_NO_LETTERS = re.compile(r"[\W_]+")

# Assets in a shorter or a wider table are too often ordered as bars are by chance.
_FEWEST_ROWS = 50
_MOST_COLUMNS = 12
_FEWEST_SWAPS = 1 / 5

IN_PLACE_OF_BY = (
    "unstack() the table into a column for each, or for bars into columns of two levels"
)


class Bars(NamedTuple):
    """The places in a frame of one asset's columns."""

    label: str  # the start of a message about the asset
    prices: list[int]  # the open, the high, the low and the close
    adjusted_closes: list[int]
    volumes: list[int]


def are_named(frame: object) -> bool:
    """Whether it has the four columns, at any level of their names."""
    names = _copies.column_names(frame)
    parts = [part for name in names for part in (name if isinstance(name, tuple) else [name])]
    return _has_all_four(parts)


def find(frame: Any) -> list[Bars]:
    """The bars of each asset. Only pandas can have several, in columns of two levels."""
    names = _copies.column_names(frame)
    levels = frame.columns.nlevels if library_of(frame) == "pandas" and names else 1
    if levels == 1:
        _refuse_several_symbols(frame, names)
        return [_of_one_asset(dict(enumerate(names)), label="")]

    field_levels = [at for at in range(levels) if _has_all_four([name[at] for name in names])]
    if levels > 2 or not field_levels:
        raise ValueError(
            "the columns of several assets' bars take two levels: one for the asset, and one with "
            f"Open, High, Low and Close. These have {levels} levels, as in {names[0]}"
        )
    field_level = field_levels[0]
    by_asset: dict[object, dict[int, Any]] = {}
    for place, name in enumerate(names):
        by_asset.setdefault(name[1 - field_level], {})[place] = name[field_level]
    return [
        _of_one_asset(fields, label=f"asset {asset!r}: ")
        for asset, fields in by_asset.items()
        if any(_plain(field) in _OHLC for field in fields.values())
    ]


def _of_one_asset(names: dict[int, Any], label: str) -> Bars:
    """`names` has the name of the column at each of its places."""
    prices = []
    for wanted in _OHLC:
        places = _exactly(names, wanted) or _loosely(names, wanted)
        if len(places) != 1:
            raise ValueError(
                f"{label}bars take a frame with one column named {wanted.title()}, whatever its "
                f"case and punctuation, but the columns are {list(names.values()) or 'not named'}"
            )
        prices.append(places[0])
    adjusted_closes = _exactly(names, "adj close", "adj_close") or _only(names, "adjclose")
    volumes = _exactly(names, "volume") or _only(names, "volume")
    return Bars(label, prices, adjusted_closes, volumes)


def _exactly(names: dict[int, Any], *wanted: str) -> list[int]:
    """In any letter case."""
    return [at for at, name in names.items() if isinstance(name, str) and name.lower() in wanted]


def _loosely(names: dict[int, Any], *wanted: str) -> list[int]:
    return [at for at, name in names.items() if _plain(name) in wanted]


def _only(names: dict[int, Any], wanted: str) -> list[int]:
    """Of two names that match loosely, such as <Volume> and Volume $, neither is taken."""
    places = _loosely(names, wanted)
    return places if len(places) == 1 else []


def _plain(name: object) -> str:
    """A name in lower case, with no spaces or punctuation."""
    return _NO_LETTERS.sub("", name).lower() if isinstance(name, str) else ""


def _has_all_four(names: Sequence[object]) -> bool:
    return set(map(_plain, names)).issuperset(_OHLC)


def _refuse_several_symbols(frame: Any, names: list[Any]) -> None:
    for place in _loosely(dict(enumerate(names)), "symbol", "ticker"):
        column = as_list(_copies.column_at(frame, place))
        symbols = {symbol for symbol in column if not is_missing(symbol)}
        if len(symbols) > 1:
            raise ValueError(
                f"column {names[place]!r} has {len(symbols)} values, so this is a long table: give "
                "pandas the bars in columns of two levels, as pivot(index=..., "
                f"columns={names[place]!r}) or unstack() does, or select the rows of one asset"
            )


def warn_if_ordered_as_bars(table: Table, lines: Array) -> None:
    """`lines` has a line for each of the table's columns, which are about to be copied as assets."""
    if table.bars < _FEWEST_ROWS or len(lines) > _MOST_COLUMNS:
        return
    for first in range(len(lines) - 3):
        four = lines[first : first + 4]
        # The first rows rule out nearly all other tables.
        if _ends(four[:, :_FEWEST_ROWS]) and _are_bars(four):
            names = list(range(len(lines)) if table.names is None else table.names)
            warn(
                f"columns {names[first : first + 4]} are ordered as one asset's bars are, but are "
                "copied as four assets, which makes invalid bars. If they are bars, pass a frame in "
                "which they are named Open, High, Low and Close. If not, pass ohlc=False"
            )
            return


def _ends(four: Array) -> list[tuple[int, int]]:
    """The pairs of lines of which the first is never below another, and the second never above."""
    is_ever_below = np.asarray((four[:, np.newaxis] < four).any(axis=2))
    highest = np.flatnonzero(~is_ever_below.any(axis=1)).tolist()
    lowest = np.flatnonzero(~is_ever_below.any(axis=0)).tolist()
    return [(high, low) for high in highest for low in lowest if high != low]


def _are_bars(four: Array) -> bool:
    ends = _ends(four)
    if not ends:
        return False
    one, other = np.delete(four, ends[0], axis=0)
    is_above = (one > other)[(one > other) | (one < other)]
    swaps = np.count_nonzero(is_above[1:] != is_above[:-1])
    rows = np.count_nonzero(~np.isnan(four).any(axis=0))
    return bool(rows >= _FEWEST_ROWS and swaps > _FEWEST_SWAPS * rows)
