"""Brings integer prices of any size into a type that the library takes exactly."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._data._arrays import EXACT, Array
from .._data._layout import Layout, joined
from .._data._table import Columns, inexact
from .._native import _header as c

_TICKS = 2**32


class Fitted(NamedTuple):
    lines: list[Array]  # the bid, and any ask
    is_whole: bool  # whether the profits are exact integers


def fit(
    layout: Layout, sides: list[Columns], rules: list[c.CRules], ticks: bool, is_push: bool
) -> Fitted:
    """The lines are doubles, or uint32 if the caller can take `ticks` and those are exact."""
    # Where the rules count only differences, an asset may be counted from its lowest price.
    is_additive = not any(own.fee_rate or own.flags & c.COMPOUND for own in rules)
    are_fees_whole = all(own.fee.is_integer() for own in rules)
    safe_size = EXACT // 2 if are_fees_whole else _TICKS

    arrays = [side for side in sides if isinstance(side, np.ndarray)]
    fits_as_it_is = False
    if len(arrays) == len(sides):
        low, high = _range(arrays)
        fits_as_it_is = max(-low, high) < safe_size
    if not fits_as_it_is:
        sides = _fit_assets(layout, sides, is_movable=is_additive and not is_push)
        arrays = [column for side in sides for column in side]
        low, high = _range(arrays)
        if is_push and is_additive and not are_fees_whole:
            _check_fee_shows(rules[0].fee, max(-low, high))

    is_whole = is_additive and are_fees_whole and all(map(_is_whole, arrays))
    are_ticks = ticks and is_whole and len(sides) == 1 and low >= 0 and high < _TICKS
    dtype = np.uint32 if are_ticks else np.float64
    if fits_as_it_is:
        lines = [layout.line(side, dtype) for side in sides]
    else:
        # The columns are now by asset, which is already the order of a line.
        lines = [joined(side, dtype).reshape(-1) for side in sides]
    return Fitted(lines, is_whole)


def _fit_assets(layout: Layout, sides: list[Columns], is_movable: bool) -> list[Columns]:
    """For each side, a column for each asset."""
    split_sides = [layout.split(side) for side in sides]
    fitted_sides: list[list[Array]] = [[] for _ in sides]
    for asset, own_sides in enumerate(zip(*split_sides, strict=True)):
        fitted = _fit_asset(layout, asset, own_sides, is_movable)
        for columns, column in zip(fitted_sides, fitted, strict=True):
            columns.append(column)
    return list(fitted_sides)


def _fit_asset(
    layout: Layout, asset: int, sides: Sequence[Array], is_movable: bool
) -> Sequence[Array]:
    """One asset's bid and any ask, as what a double can hold."""
    low, high = _range(sides)
    integers = [side for side in sides if side.dtype.kind != "f"]
    are_ticks = low >= 0 and high < _TICKS
    origin = 0
    if is_movable and len(integers) == len(sides) and not are_ticks:
        origin = low
    if max(high - origin, origin - low) >= EXACT:
        are_far = [[abs(price - origin) >= EXACT for price in side.tolist()] for side in integers]
        first_far_bar = int(np.any(are_far, axis=0).argmax())
        raise inexact(layout.place(asset, first_far_bar))
    if origin == 0:
        return sides
    return [_less(side, origin) for side in sides]


def _check_fee_shows(fee: float, largest: int) -> None:
    """The least that a trade on integers can gain must outweigh the library's rounding margin."""
    if not math.isfinite(fee) or largest < _TICKS:
        return
    least_gain = math.ceil(fee) - fee
    margin = largest * 2.0**-48
    if margin >= least_gain:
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
        elif array.dtype.kind != "f":
            present = known(array)
            if present.size:
                ends += [int(present.min()), int(present.max())]
    return min(ends, default=0), max(ends, default=0)


def _is_whole(array: Array) -> bool:
    """Whether it is all integers, with none missing."""
    return array.dtype.kind != "f" and known(array).size == array.size


def known(array: Array) -> Array:
    """Without the NaN that stand among Python's integers."""
    if array.dtype != object:
        return array
    is_a_number = np.equal(array, array)
    present: Array = array[is_a_number]
    return present


def _less(side: Array, origin: int) -> Array:
    """The difference fits 64 bits, so it is right even where its terms wrap."""
    if side.dtype == object:
        return side - origin
    return side.astype(np.uint64) - np.uint64(origin % 2**64)
