"""Reads the prices of any call, checks their table, and brings them into the library's form."""

import numpy as np

from . import _index, _integers
from . import _library as c
from ._arrays import Array
from ._groups import Groups
from ._layout import Layout
from ._rules import Terms
from ._table import Columns, Table
from ._warnings import warn


class Market:
    """`bid` and `ask` are lines, and may be the same one. `rules` has a set for each asset, or one.

    The prices are doubles, or uint32 if the caller can take `ticks` and those are exact. With
    many `strategies` on one series, fees may have a value for each of those instead.
    """

    is_whole = False  # whether the profits are exact integers

    def __init__(
        self,
        table: Table,
        ask: object,
        by: object,
        terms: Terms,
        *,
        ticks: bool = False,
        is_push: bool = False,
        strategies: Table | None = None,
    ) -> None:
        self.table, quotes = _quotes(table, ask)
        self.layout = Layout(self.table) if by is None else Groups(self.table, by)
        self.period = _index.check(self.layout, is_push)
        self.rules = terms.for_each(
            Layout(strategies) if strategies and by is None else self.layout
        )
        sides: list[Columns] = [quoted.columns for quoted in quotes]
        if all(isinstance(side, np.ndarray) and side.dtype.kind == "f" for side in sides):
            lines = [self.layout.line(side, np.float64) for side in sides]
        else:
            lines, self.is_whole = _integers.fit(self.layout, sides, self.rules, ticks, is_push)
        self.bid: Array = lines[0]
        self.ask: Array = lines[-1]
        for quoted in quotes:
            # Compounding refuses a zero.
            if quoted.can_be_null and not terms.shared.flags & c.COMPOUND:
                _check_zeros(self.layout, quoted)

    def rules_of(self, asset: int) -> c.CRules:
        return self.rules[asset % len(self.rules)]

    def need_one_asset(self, call: str) -> None:
        if len(self.layout) != 1:
            raise ValueError(f"{call} takes one dimension or one column, not {len(self.layout)}")


def _quotes(table: Table, ask: object) -> tuple[Table, list[Table]]:
    """The bid and any ask, and a table with the labels of either."""
    if ask is None:
        return table, [table]
    quoted = Table(ask, "ask", table.first_bar)
    table.check_match(quoted)
    return table.with_labels_of(quoted), [table, quoted]


def _check_zeros(layout: Layout, quoted: Table) -> None:
    """A lowest price of 0 is more often a feed's mark for a missing bar than a real one."""
    if isinstance(quoted.columns, np.ndarray) and _lowest(quoted.columns) > 0:
        return
    for asset, prices in enumerate(layout.split(quoted.columns)):
        if _lowest(prices) == 0:
            place = layout.place(asset, int(np.argmax(prices == 0)))
            return warn(
                f"{place}the lowest value of the {quoted.what} is 0, and is dealt at as a price: "
                "if it marks a bar with no price, write NaN instead"
            )


def _lowest(prices: Array) -> float:
    """At most 1."""
    lowest: float = np.fmin.reduce(_integers.known(prices), axis=None, initial=1)
    return lowest
