"""Splits a run's fills into positions, and finds what each one earned.

A *position* runs from flat to flat, and a reversal ends one and starts the next. It earns on its
*capital*, which is the least cash that pays for it without borrowing. With no fee:

    fill          held   profit so far   capital needed
    buy 1 at 100   100               0              100
    buy 1 at 80    160             -20              180
    sell 2 at 95     0              10                    so it earns log(190 / 180)
"""

import math
from typing import NamedTuple

from ._run import Record, last_close

# What is left of a position is dust if it is under this share of the position's largest size.
_DUST = 0.01


class Position(NamedTuple):
    """`first` and `last` are numbers of fills. One more than the run made is at its last close."""

    first: int
    last: int
    side: int
    trades: float
    earned: float


class _Step(NamedTuple):
    """One fill of a position."""

    price: float
    units: float  # that are held after it, on whichever side


class _Holding:
    """A position that is still open."""

    def __init__(self, fill: int, price: float, units: float, dust_before: float) -> None:
        self.first = fill
        self.side = 1 if units > 0 else -1
        self.steps = [_Step(price, abs(units))]
        self.largest = abs(units)
        self._dust_before = dust_before

    def is_dust(self, units: float) -> bool:
        """Fees that are paid in the asset leave more dust with each position, and it piles up.
        So units also count as dust if they are next to what was there before this position."""
        added = self.largest - abs(self._dust_before)
        return abs(units) < _DUST * self.largest or abs(units - self._dust_before) < _DUST * added

    def resize(self, price: float, units: float) -> None:
        self.steps.append(_Step(price, abs(units)))
        self.largest = max(self.largest, abs(units))

    def closed(self, fill: int, price: float, fee_rate: float) -> Position:
        steps = [*self.steps, _Step(price, 0.0)]
        needs, earned = _needs_and_earnings(steps, self.side, fee_rate)
        return Position(self.first, fill, self.side, _trades(steps, needs), earned)


def find(record: Record, fee_rate: float) -> list[Position]:
    """The positions in time order. One that is open at the end closes at the last close."""
    positions = []
    holding = None
    units = 0.0
    # Dust that is only rebalanced is still dust. It has to double, or to outgrow its bound.
    least_to_open = 0.0
    fills = zip(record.fills.prices.tolist(), record.fills.sizes.tolist(), strict=True)
    for fill, (price, size) in enumerate(fills):
        before, units = units, units + size
        if holding is None:
            if abs(units) > abs(before) and abs(units) >= least_to_open:
                holding = _Holding(fill, price, units, dust_before=before)
        elif holding.is_dust(units):
            positions.append(holding.closed(fill, price, fee_rate))
            least_to_open = min(2 * abs(units), _DUST * holding.largest)
            holding = None
        elif units * holding.side < 0:
            positions.append(holding.closed(fill, price, fee_rate))
            holding = _Holding(fill, price, units, dust_before=0.0)
        else:
            holding.resize(price, units)

    if holding is not None:
        close = last_close(record.closes)
        if close is None:
            raise ValueError("the run ends with an open position, but has no close to value it at")
        positions.append(holding.closed(len(record.fills.bars), close.price, fee_rate))
    return positions


def _needs_and_earnings(
    steps: list[_Step], side: int, fee_rate: float
) -> tuple[list[float], float]:
    """The capital that each step needs, which is 0 unless it adds, and what the position earned."""
    needs = []
    payments = []
    paid = 0.0
    units_before = 0.0
    for price, units in steps:
        added = units - units_before
        payments.append((side * added + fee_rate * abs(added)) * price)
        paid += payments[-1]
        # This is the value held less the profit so far, which is `side * value - paid`.
        needed = (1 - side) * units * price + paid
        needs.append(needed if added > 0 else 0.0)
        units_before = units

    capital = max(needs)
    # `capital - paid` would round away a last sale that brings next to nothing.
    final_cash = capital
    for payment in payments:
        final_cash -= payment
    earned = math.log(final_cash) - math.log(capital) if final_cash > 0 else -math.inf
    return needs, earned


def _trades(steps: list[_Step], needs: list[float]) -> float:
    """How often the position staked all that it had.

    Its *level* is the share that has been counted as staked. A step that adds lifts the level to
    the share that is now held, and one that reduces cuts it in proportion. All the lifts so far are
    the level and the cuts together.
    """
    capital = max(needs)
    trades = level = cuts = units_before = 0.0
    for (price, units), needed in zip(steps, needs, strict=True):
        if units > units_before:
            value = units * price
            spare_cash = capital - needed
            level = max(level, value / (value + spare_cash))
            trades = level + cuts
        else:
            cut = level * (1 - units / units_before)
            cuts += cut
            level -= cut
        units_before = units
    return trades
