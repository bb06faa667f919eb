"""Brings integer prices of any size into a type that the library takes exactly."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from . import _library as c
from ._arrays import EXACT, Array
from ._layout import Layout, joined
from ._table import Columns, inexact

_TICKS = 2**32


class Fitted(NamedTuple):
    lines: list[Array]  # the bid, and any ask
    is_whole: bool  # whether the profits are exact integers


def fit(
    layout: Layout, sides: list[Columns], rules: list[c.CRules], ticks: bool, is_push: bool
) -> Fitted:
    """The lines are doubles, or uint32 if the caller can take `ticks` and those are exact."""
    # Where the rules count only differences, an asset may be counted from its lowest price.
    additive = not any(own.fee_rate or own.flags & c.COMPOUND for own in rules)
    whole_fees = all(own.fee.is_integer() for own in rules)
    blocks = [side for side in sides if isinstance(side, np.ndarray)]
    low, high = _range(blocks) if len(blocks) == len(sides) else (-EXACT, EXACT)
    as_they_are = max(-low, high) < (EXACT // 2 if whole_fees else _TICKS)
    if not as_they_are:
        assets = enumerate(zip(*map(layout.split, sides), strict=True))
        fitted = [_fit_asset(layout, at, own, additive and not is_push) for at, own in assets]
        sides = [[own[side] for own in fitted] for side in range(len(sides))]
        blocks = [column for own in fitted for column in own]
        low, high = _range(blocks)
        if is_push and additive and not whole_fees:
            _check_fee_shows(rules[0].fee, max(-low, high))
    is_whole = additive and whole_fees and all(map(_is_whole, blocks))
    are_ticks = ticks and is_whole and len(sides) == 1 and low >= 0 and high < _TICKS
    join = layout.line if as_they_are else joined
    return Fitted(
        [join(side, np.uint32 if are_ticks else np.float64).reshape(-1) for side in sides], is_whole
    )


def _fit_asset(
    layout: Layout, asset: int, sides: Sequence[Array], movable: bool
) -> Sequence[Array]:
    """One asset's bid and any ask, as what a double can hold."""
    low, high = _range(sides)
    movable &= all(side.dtype.kind != "f" for side in sides)
    origin = low if movable and (low < 0 or high >= _TICKS) else 0
    if max(high - origin, origin - low) >= EXACT:
        integers = [side.tolist() for side in sides if side.dtype.kind != "f"]
        far = [[abs(price - origin) >= EXACT for price in side] for side in integers]
        raise inexact(layout.place(asset, int(np.any(far, axis=0).argmax())))
    return [_less(side, origin) for side in sides] if origin else sides


def _check_fee_shows(fee: float, largest: int) -> None:
    """The least that a trade on integers can gain must outweigh the library's rounding margin."""
    if math.isfinite(fee) and largest >= _TICKS and largest * 2.0**-48 >= math.ceil(fee) - fee:
        raise ValueError(
            f"a stream counts in doubles, where a fee of {fee} is lost beside integers as large as "
            f"{largest}: subtract a base price from every push, or use a whole fee"
        )


def _range(arrays: Sequence[Array]) -> tuple[int, int]:
    """The lowest and the highest integer, or zeros. For uint32, those of the type will do."""
    ends = []
    for array in arrays:
        if array.dtype == np.uint32:
            ends += [0, _TICKS - 1]
        elif array.dtype.kind != "f" and (present := known(array)).size:
            ends += [int(present.min()), int(present.max())]
    return min(ends, default=0), max(ends, default=0)


def _is_whole(array: Array) -> bool:
    """Whether it is all integers, with none missing."""
    return array.dtype.kind != "f" and known(array).size == array.size


def known(array: Array) -> Array:
    """Without the NaN that stand among Python's integers."""
    return array[np.equal(array, array)] if array.dtype == object else array


def _less(side: Array, origin: int) -> Array:
    """The difference fits 64 bits, so it is right even where its terms wrap."""
    if side.dtype == object:
        return side - origin
    return side.astype(np.uint64) - np.uint64(origin % 2**64)
