"""Warns where the fills of a `Run` cannot be those of the run that it describes."""

import math

import numpy as np

from .._data._arrays import Array
from .._warnings import warn
from ._history import History

# Two results differ if their logs are apart by over this share of the larger, and by over this much.
_USUAL_ERROR = 1 / 50
_LEAST_ERROR = 0.001
# Slippage makes a fill worse than the closes, and even a limit order deep in a wick seldom beats
# them by this much. Prices from another time or of another scale often do.
_MEAN_MOVES = 3
_USUAL_SHARE = 1 / 6


def check(history: History, has_default_cash: bool) -> None:
    is_deal = history.fills["size"] != 0
    fills = history.fills if is_deal.all() else history.fills[is_deal]
    own_multiple = _last_wealth(history, fills) / history.cash
    if has_default_cash and own_multiple <= 0 < history.multiple:
        raise ValueError(
            f"the run was not ruined, but its fills ruin a cash of {history.cash:.6g}, which is "
            "the least that pays for them: pass the starting cash, as in "
            "Run(prices, fills, multiple, cash=10_000)"
        )
    if _differ(own_multiple, history.multiple):
        warn(
            f"multiple is {history.multiple:.6g}, but the fills multiply a cash of "
            f"{history.cash:.6g} by {own_multiple:.6g}. The likely causes are a wrong or missing "
            "cash, cash that was left idle, a contract's multiplier that is not in the sizes, cash "
            "in another currency, fees that were not given or were written negative, fills that are "
            "repeated, missing or cumulative, a deposit, sales whose size is not negative, a split or "
            "a dividend, and shares held from before the first fill"
        )
    is_too_good = _are_too_good(fills, history.closes)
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
def _last_wealth(history: History, deals: Array) -> float:
    """The library's last wealth. It gives that only with a grade, which costs a frontier."""
    assets, bars = history.closes.shape
    if not bars:
        return history.cash
    last_closes = bars - 1 - np.isnan(history.closes[:, ::-1]).argmin(axis=1)
    latest_prices = history.closes[np.arange(assets), last_closes]
    is_later = (deals["bar"] > last_closes[deals["asset"]]) | np.isnan(latest_prices)[
        deals["asset"]
    ]
    for deal in deals[is_later]:
        latest_prices[deal["asset"]] = deal["price"]
    held = np.bincount(deals["asset"], deals["size"], assets)

    fees = history.fills["fee"]
    paid = fees[(history.fills["size"] == 0) & np.isfinite(fees)].sum()
    # A sum that starts from the cash keeps a last sale that brings next to nothing.
    flows = np.append(history.cash - paid, -deals["size"] * deals["price"] - deals["fee"])
    return float(flows.cumsum()[-1] + np.nansum(held * latest_prices))


def _differ(one: float, other: float) -> bool:
    """Whether two multiples of wealth cannot be those of one run."""
    if one <= 0 or other <= 0:
        return one > 0 or other > 0
    first, second = math.log(one), math.log(other)
    return abs(first - second) > max(_USUAL_ERROR * max(abs(first), abs(second)), _LEAST_ERROR)


def _are_too_good(fills: Array, closes: Array) -> Array:
    """A fill with no close beside it is not."""
    own = closes[fills["asset"], fills["bar"]]
    before = closes[fills["asset"], np.maximum(fills["bar"] - 1, 0)]
    is_purchase = fills["size"] > 0
    best = np.where(is_purchase, np.fmin(own, before), np.fmax(own, before))
    gains = np.sign(fills["size"]) * (np.log(best) - np.log(fills["price"]))
    if np.count_nonzero(gains > 0) <= _USUAL_SHARE * len(fills):
        return np.zeros(len(fills), bool)  # So few need no pass over the closes.
    far = np.array([_MEAN_MOVES * _mean_move(line) for line in closes])[fills["asset"]]
    is_too_good: Array = gains > far
    return is_too_good


def _mean_move(closes: Array) -> float:
    moves = np.diff(np.log(closes[~np.isnan(closes)]))
    return float(np.abs(moves, out=moves).mean()) if len(moves) else math.inf
