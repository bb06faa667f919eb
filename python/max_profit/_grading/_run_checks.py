"""Warns where the fills of a `Run` cannot be those of the run that it describes."""

import math

import numpy as np

from .._data._arrays import Array
from .._warnings import warn
from ._run import Fills, Record, last_close

# A fill is far from the closes if it is more than both of these outside them.
_FAR_LOG = math.log(1.05)
_FAR_MEAN_MOVES = 3
# A loss under this share of the value that was dealt may be rounding.
_ROUNDING = 1e-9


def check(record: Record) -> None:
    fills = record.fills
    count = len(fills.bars)
    if count >= 2 and np.all(fills.sizes > 0):
        warn(
            f"none of the {count} fills is a sale. If the run sold, give each sale a negative "
            "size: a column for the side is not read"
        )
    if record.multiple > 1 and _lose_money(fills, record.closes):
        warn(
            f"the fills lose money before costs, yet multiple is {record.multiple:.6g}. The likely "
            "causes are a split, a dividend, or shares held from before the first fill. Adjust "
            "the closes and the fills alike, and pass an opening position as a fill on bar 0"
        )
    is_far = _are_far(fills, record.closes)
    if 3 * is_far.sum() > count:
        first = int(is_far.argmax())
        warn(
            f"{is_far.sum()} of the {count} fills are far from the closes of their own bar and "
            f"the one before, such as {fills.prices[first]:.6g} on bar {fills.bars[first]}. The "
            "likely causes are adjusted closes with raw fills, cents with dollars, or two symbols"
        )


def _lose_money(fills: Fills, closes: Array) -> bool:
    close = last_close(closes)
    if close is None:
        return False
    payments = fills.sizes * fills.prices
    profit = fills.sizes.sum() * close.price - payments.sum()
    return bool(profit < -_ROUNDING * np.abs(payments).sum())


def _are_far(fills: Fills, closes: Array) -> Array:
    """A fill with no close beside it is not far."""
    logs = np.log(closes)
    moves = np.abs(np.diff(logs[~np.isnan(logs)]))
    mean_move = moves.mean() if len(moves) else 0.0
    far = max(_FAR_LOG, _FAR_MEAN_MOVES * mean_move)

    own = logs[fills.bars]
    before = logs[np.maximum(fills.bars - 1, 0)]
    dealt = np.log(fills.prices)
    is_far: Array = (dealt > np.fmax(own, before) + far) | (dealt < np.fmin(own, before) - far)
    return is_far
