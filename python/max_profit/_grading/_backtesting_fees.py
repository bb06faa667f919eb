"""Finds what the fills of a run of backtesting.py paid.

Its broker records the commission of each closed trade, with the entry and the exit together. So the
fee of one fill is asked of the broker's own function again, unless that now answers otherwise. A
user's function may do so if it has tiers, or reads a variable that has changed since the run.
"""

import math
from collections.abc import Callable
from typing import Any

from .._data._arrays import Array

# The fee of one order, from the trades that it opens or closes and its price.
Commission = Callable[[list[Any], float], float]

# A difference under this share of all that was dealt is only rounding.
_ROUNDING = 1e-12


def commission_of(strategy: Any) -> Commission:
    function = strategy._broker._commission
    if not callable(function):
        # Before 0.6.0, the broker has only a rate, which is in the prices of the entries.
        return lambda _trades, _price: 0.0
    closed = strategy.closed_trades
    if _has_own_function(strategy) and not all(_still_charges(function, own) for own in closed):
        return lambda trades, price: sum(_recorded(trade, price, closed[-1]) for trade in trades)
    return lambda trades, price: function(sum(trade.size for trade in trades), price)


def _has_own_function(strategy: Any) -> bool:
    broker = strategy._broker
    return callable(broker._commission) and not hasattr(broker, "_commission_relative")


def _still_charges(function: Any, trade: Any) -> bool:
    charged = function(trade.size, trade.exit_price) + function(trade.size, trade.entry_price)
    return math.isclose(charged, trade._commissions)


def _recorded(trade: Any, price: float, last_closed: Any) -> float:
    """One end's share of a trade's commission. An open trade gets the rate of the last to close."""
    known = last_closed if trade.exit_price is None else trade
    rate = known._commissions / (abs(known.size) * (known.entry_price + known.exit_price))
    return float(rate * abs(trade.size) * price)


def adding_up_to(paid: float, fees: Array, values: Array) -> Array:
    """Shares out among the fills, by their values, whatever their fees leave unexplained."""
    rest = paid - fees.sum()
    if not len(values) or abs(rest) <= _ROUNDING * values.sum():
        return fees
    corrected: Array = fees + rest * values / values.sum()
    return corrected
