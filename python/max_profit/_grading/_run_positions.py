"""Cuts an asset's deals into positions.

A *position* runs from flat to flat, and a reversal ends one and starts the next. What rounding or a
fee in the asset leaves behind is *dust*, and counts as flat. The positions give the rows of
`grade_trades`, the count of trades and the default of `allow_short`, and nothing else.
"""

import numpy as np

from .._data._arrays import Array
from ._account import Asset
from ._stakes import Stakes

# What is left of a position is dust if its stake is under this share of the position's largest.
_DUST = 0.01

# `first` and `last` are numbers of deals, and `stake` is the position's largest.
POSITION = np.dtype(
    [
        ("first", np.intp),
        ("last", np.intp),
        ("side", np.intp),
        ("trades", np.float64),
        ("stake", np.float64),
    ]
)


class _Holding:
    """A position that is still open."""

    def __init__(
        self, deal: int, units: float, stake: float, dust_units: float, dust_stake: float
    ) -> None:
        """The dust is what was held just before it."""
        self.first = deal
        self.side = 1 if units > 0 else -1
        self.largest_stake = stake
        self._most_units = abs(units)
        self._units_added_again = 0.0
        self._dust_units = dust_units
        self._dust_stake = dust_stake

    def is_dust(self, units: float, stake: float) -> bool:
        """Fees that are paid in the asset leave more dust with each position, and it piles up.
        So units also count as dust if they are next to what was there before this position."""
        if units == 0 or stake < _DUST * self.largest_stake:
            return True
        stake_of_new_units = stake * abs(1 - self._dust_units / units)
        return stake_of_new_units < _DUST * (self.largest_stake - self._dust_stake)

    def add(self, units_before: float, units: float, stake: float) -> None:
        self._units_added_again += min(abs(units), self._most_units) - abs(units_before)
        self._most_units = max(self._most_units, abs(units))
        self.largest_stake = max(self.largest_stake, stake)

    def closed(self, deal: int) -> tuple[int, int, int, float, float]:
        """Its trades are all the units that it added, over the most that it held."""
        trades = 1 + self._units_added_again / self._most_units
        return self.first, deal, self.side, trades, self.largest_stake


def find(asset: Asset, stakes: Stakes) -> Array:
    """An array of `POSITION`, in time order. The last deal closes any that is still open."""
    positions = []
    holding = None
    # Dust that is only rebalanced is still dust. It has to double, or to outgrow its bound.
    least_to_open = 0.0
    units_before = 0.0
    deals = zip(
        asset.units_after.tolist(), stakes.before.tolist(), stakes.after.tolist(), strict=True
    )
    for deal, (units, stake_before, stake) in enumerate(deals):
        if holding is None:
            adds = abs(units) > abs(units_before) or units * units_before < 0
            if adds and stake >= least_to_open:
                holding = _Holding(deal, units, stake, units_before, stake_before)
        else:
            holding.largest_stake = max(holding.largest_stake, stake_before)
            if units * holding.side >= units_before * holding.side:
                holding.add(units_before, units, stake)
            elif holding.is_dust(units, stake):
                positions.append(holding.closed(deal))
                least_to_open = min(2 * stake, _DUST * holding.largest_stake)
                holding = None
            elif units * holding.side < 0:
                positions.append(holding.closed(deal))
                holding = _Holding(deal, units, stake, dust_units=0.0, dust_stake=0.0)
        units_before = units
    return np.array(positions, POSITION)
