"""Warns where the fills of a `Run` cannot be those of the run that it describes."""

import math

import numpy as np

from .._data._arrays import Array
from .._warnings import warn
from ._account import Account

# Two results differ if their logs are apart by over this share of the larger, and by over this much.
_USUAL_ERROR = 0.2
_LEAST_ERROR = 0.001
# Slippage makes a fill worse than the closes, and even a limit order deep in a wick seldom beats
# them by this much. Prices from another time or of another scale often do.
_MEAN_MOVES = 3
_USUAL_SHARE = 1 / 6


def check(account: Account, has_default_cash: bool) -> None:
    (closes,) = account.closes
    fills = account.fills
    own_multiple = _last_wealth(fills, closes, account.cash) / account.cash
    if has_default_cash and own_multiple <= 0 < account.multiple:
        raise ValueError(
            f"the run was not ruined, but its fills ruin a cash of {account.cash:.6g}, which is "
            "the least that pays for them: pass the starting cash, as in "
            "Run(prices, fills, multiple, cash=10_000)"
        )
    if _differ(own_multiple, account.multiple):
        warn(
            f"multiple is {account.multiple:.6g}, but the fills multiply a cash of "
            f"{account.cash:.6g} by {own_multiple:.6g}. The likely causes are a wrong or missing "
            "cash, a contract's multiplier that is not in the sizes, cash in another currency, "
            "fees that were not given, a deposit, sales whose size is not negative, a split or a "
            "dividend, and shares held from before the first fill"
        )
    is_too_good = _are_too_good(fills, closes)
    if is_too_good.sum() > _USUAL_SHARE * len(fills):
        first = fills[is_too_good.argmax()]
        warn(
            f"{is_too_good.sum()} of the {len(fills)} fills are far better than the closes of their "
            f"own bar and the one before, such as {first['price']:.6g} on bar {first['bar']}. "
            "The likely causes are fills in another time zone than the closes, adjusted closes "
            "with raw fills, cents with dollars, or two symbols"
        )


# The library refuses amounts that overflow.
@np.errstate(all="ignore")
def _last_wealth(fills: Array, closes: Array, cash: float) -> float:
    """What the fills leave at the latest price, before any fee for closing there."""
    if not len(fills):
        return cash
    prices = np.append(fills["price"][-1], closes[fills["bar"][-1] :])
    latest_price = prices[~np.isnan(prices)][-1]
    # A sum that starts from the cash keeps a last sale that brings next to nothing.
    balances = np.append(cash, -fills["size"] * fills["price"] - fills["fee"]).cumsum()
    return float(balances[-1] + fills["size"].sum() * latest_price)


def _differ(one: float, other: float) -> bool:
    """Whether two multiples of wealth cannot be those of one run."""
    if one <= 0 or other <= 0:
        return one > 0 or other > 0
    first, second = math.log(one), math.log(other)
    return abs(first - second) > max(_USUAL_ERROR * max(abs(first), abs(second)), _LEAST_ERROR)


def _are_too_good(fills: Array, closes: Array) -> Array:
    """A fill with no close beside it is not."""
    logs = np.log(closes)
    moves = np.abs(np.diff(logs[~np.isnan(logs)]))
    far = _MEAN_MOVES * moves.mean() if len(moves) else np.inf

    own = logs[fills["bar"]]
    before = logs[np.maximum(fills["bar"] - 1, 0)]
    dealt = np.log(fills["price"])
    is_purchase = fills["size"] > 0
    gains = np.where(is_purchase, np.fmin(own, before) - dealt, dealt - np.fmax(own, before))
    is_too_good: Array = gains > far
    return is_too_good
