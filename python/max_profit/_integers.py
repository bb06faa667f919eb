"""Brings integer prices of any size into a type that the library takes exactly."""

from collections.abc import Iterable, Sequence

import numpy as np

from ._table import EXACT, Array, Table


def are_whole(columns: Iterable[Array]) -> bool:
    """Whether they are all integers, with none missing."""
    return all(side.dtype.kind != "f" and len(_known(side)) == len(side) for side in columns)


def fit(table: Table, asset: int, sides: Sequence[Array], movable: bool) -> Sequence[Array]:
    """One asset's bid and any ask, as uint32 where they fit, and else as what a double can hold.

    They are `movable` if the rules count only their differences, and may then start from 0.
    """
    integers = [side for side in sides if side.dtype.kind != "f"]
    if not table.bars or all(side.dtype == np.uint32 for side in integers):
        return sides
    low = min(int(_known(side).min()) for side in integers)
    high = max(int(_known(side).max()) for side in integers)
    movable &= len(integers) == len(sides)
    origin = low if movable and (low < 0 or high >= 2**32) else 0
    if max(high - origin, origin - low) >= EXACT:
        far = [[abs(price - origin) >= EXACT for price in side.tolist()] for side in integers]
        raise table.inexact(asset, int(np.any(far, axis=0).argmax()))
    if origin:
        sides = [_less(side, origin) for side in sides]
    if movable and high - origin < 2**32 and are_whole(sides):
        return [side.astype(np.uint32) for side in sides]
    return sides


def _known(side: Array) -> Array:
    return side[np.equal(side, side)] if side.dtype == object else side


def _less(side: Array, origin: int) -> Array:
    """The difference fits 64 bits, so it is right even where its terms wrap."""
    if side.dtype == object:
        return side - origin
    return side.astype(np.uint64) - np.uint64(origin % 2**64)
