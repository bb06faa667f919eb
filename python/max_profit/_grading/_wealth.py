"""Follows the wealth of an account through its deals.

The *wealth* at a deal is the starting cash, plus the profit so far at that price, less the fees so
far. With 1,000 in cash and no fee:

    fill             units   profit so far   wealth
    buy 10 at 100       10               0    1,000
    sell 4 at 120        6             200    1,200
    sell 6 at 110        0             140    1,140      so it earned log(1.14)
"""

import math

import numpy as np

from .._data._arrays import Array
from . import _shared_cash
from ._account import Account, Asset

# The library takes rates from 0 to below 1, but rebates and fixed fees can pass either end.
_HIGHEST_RATE = 0.999


class Ledger:
    """The account's money at each deal of one asset. The arrays have an item for each deal."""

    def __init__(
        self, asset: Asset, cash: float, others: Array, is_final: Array, fee_rate: float | None
    ) -> None:
        """`others` is the profit of the other assets. Unless `is_final`, some of that is valued at
        a close that it will not be held to. A `fee_rate` replaces the fees that were paid."""
        self.asset = asset
        self.cash = cash
        self.others = others
        self.own = _cash_and_profit(asset, cash)
        self.wealth = self.own + others  # just before each deal

        values = asset.values
        self.fee_rate = self._average_rate(values) if fee_rate is None else fee_rate
        self.paid = np.concatenate([asset.fills.fees, self.fee_rate * values[-1:]])
        self.charged = self.paid if fee_rate is None else fee_rate * values
        highest_fees = np.maximum(np.maximum(self.paid, self.charged), 0)
        self._is_solvent = self.wealth > highest_fees
        self.is_ruin = is_final & ~self._is_solvent

    def _average_rate(self, values: Array) -> float:
        """The fees as a share of the value that was dealt.

        Both are taken relative to the wealth at each fill, because wealth compounds. A fixed fee
        that was paid while the run was poor then weighs as much as it did in the run.
        """
        has_wealth = self.wealth[:-1] > 0
        wealth = self.wealth[:-1][has_wealth]
        fees = (self.asset.fills.fees[has_wealth] / wealth).sum()
        if fees <= 0:
            return 0.0
        dealt = (values[:-1][has_wealth] / wealth).sum()
        return min(float(fees / dealt), _HIGHEST_RATE)

    def saved(self, shares: Array | float = 1.0) -> Array:
        """The logs that are gained if a share of each fee is the one charged, not the one paid."""
        gains = np.zeros(len(self.wealth))
        if self.charged is not self.paid:
            savings = shares * (self.paid - self.charged)
            np.divide(savings, self.wealth - shares * self.paid, out=gains, where=self._is_solvent)
        return np.log1p(gains, out=gains)


def ledgers(account: Account, fee_rate: float | None) -> list[Ledger]:
    assets = account.assets
    profits = _shared_cash.profits_of_others(assets)
    are_final = _shared_cash.are_others_done(assets)
    return [
        Ledger(asset, account.cash, others, is_final, fee_rate)
        for asset, others, is_final in zip(assets, profits, are_final, strict=True)
    ]


def earned(ledgers: list[Ledger]) -> float:
    """The log of an account's last wealth over its first."""
    closing_fees = sum(ledger.paid[-1] for ledger in ledgers)
    last_wealth = ledgers[0].wealth[-1] - closing_fees
    if last_wealth <= 0 or any(ledger.is_ruin.any() for ledger in ledgers):
        return -math.inf
    saved = sum(float(ledger.saved().sum()) for ledger in ledgers)
    return math.log(last_wealth / ledgers[0].cash) + saved


def least_cash(assets: list[Asset]) -> float:
    """The least cash with which the wealth covers all that is held, after each fill that adds."""
    profits = _shared_cash.profits_of_others(assets)
    holdings = _shared_cash.holdings_of_others(assets)
    least = 0.0
    for asset, others_profit, others_hold in zip(assets, profits, holdings, strict=True):
        fills = asset.fills
        paid = np.cumsum(fills.payments)
        # Units that are long cover themselves. A short owes its value, and must cover as much again.
        shorted = np.maximum(-asset.units_after[:-1], 0) * fills.prices
        needs = paid + 2 * shorted + others_hold - others_profit[:-1]
        least = max(least, float(needs[asset.units_opened[:-1] > 0].max(initial=0)))
    return least or 1.0  # With no fill, any cash will do.


def _cash_and_profit(asset: Asset, cash: float) -> Array:
    """The starting cash and the asset's own profit, just before each deal."""
    # A sum that starts from the cash keeps a last sale that brings next to nothing.
    balances = np.cumsum(np.concatenate([[cash], -asset.fills.payments]))
    amounts: Array = balances + asset.units_before * asset.prices
    return amounts
