"""Warns where the fills of a `Run` cannot be those of the run that it describes."""

import numpy as np

from .._data._arrays import Array
from .._warnings import warn
from ._account import Account, Fills

# Slippage makes a fill worse than the closes, and even a limit order deep in a wick seldom beats
# them by this much. Prices from another time or of another scale often do.
_MEAN_MOVES = 3
_USUAL_SHARE = 1 / 6
# A result this close to 0 may be rounding, and has no sign.
_ROUNDING = 1e-9


def check(account: Account, earned: float) -> None:
    (asset,) = account.assets
    fills = asset.fills
    count = len(fills.bars)
    if count >= 2 and np.all(fills.sizes > 0):
        warn(
            f"none of the {count} fills is a sale. If the run sold, give each sale a negative "
            "size: a column for the side is not read"
        )
    gain = account.multiple - 1
    if min(earned, gain) < -_ROUNDING and max(earned, gain) > _ROUNDING:
        warn(
            f"the fills {'make' if earned > 0 else 'lose'} money, yet multiple is "
            f"{account.multiple:.6g}. The likely causes are a missing fee_rate, a split, a "
            "dividend, or shares held from before the first fill. Adjust the closes and the fills "
            "alike, and pass an opening position as a fill on bar 0"
        )
    is_too_good = _are_too_good(fills, asset.closes)
    if is_too_good.sum() > _USUAL_SHARE * count:
        first = int(is_too_good.argmax())
        warn(
            f"{is_too_good.sum()} of the {count} fills are far better than the closes of their own "
            f"bar and the one before, such as {fills.prices[first]:.6g} on bar {fills.bars[first]}. "
            "The likely causes are fills in another time zone than the closes, adjusted closes "
            "with raw fills, cents with dollars, or two symbols"
        )


def _are_too_good(fills: Fills, closes: Array) -> Array:
    """A fill with no close beside it is not."""
    logs = np.log(closes)
    moves = np.abs(np.diff(logs[~np.isnan(logs)]))
    far = _MEAN_MOVES * moves.mean() if len(moves) else np.inf

    own = logs[fills.bars]
    before = logs[np.maximum(fills.bars - 1, 0)]
    dealt = np.log(fills.prices)
    gains = np.where(fills.sizes > 0, np.fmin(own, before) - dealt, dealt - np.fmax(own, before))
    is_too_good: Array = gains > far
    return is_too_good
