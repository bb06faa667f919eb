"""Reads the prices of any call, checks their table, and brings them into the library's form."""

import numpy as np

from .._data import _index_checks
from .._data._arrays import Array
from .._data._layout import Layout
from .._data._long_table import Groups
from .._data._table import Columns, Table
from .._native import _header as c
from . import _integers, _zeros
from ._rules import Terms


class Market:
    """`bid` and `ask` are lines, and may be the same one.

    The prices are doubles, or uint32 if the caller can take `ticks` and those are exact. With
    many `strategies` on one series, fees may have a value for each of those, not for each asset.

    Each call to the library is for a *case*: an asset, under a strategy if there are any. Cases
    count through the assets of the first strategy, then those of the second, and so on.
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
        self.period = _index_checks.check(self.layout, is_push)
        self._payers = self.layout  # those that may each have their own fee
        if strategies is not None and by is None:
            self._payers = Layout(strategies)
        self._fees = terms.fees
        self.rules = terms.for_each(self._payers)
        self.flags: int = terms.shared.flags
        self.is_all_in = terms.is_all_in

        sides: list[Columns] = [quoted.columns for quoted in quotes]
        if all(isinstance(side, np.ndarray) and side.dtype.kind == "f" for side in sides):
            lines = [self.layout.line(side, np.float64) for side in sides]
        else:
            lines, self.is_whole = _integers.fit(self.layout, sides, self.rules, ticks, is_push)
        self.bid: Array = lines[0]
        self.ask: Array = lines[-1]
        if not self.flags & c.COMPOUND:  # Compounding refuses a zero.
            for quoted in quotes:
                _zeros.check(self.layout, quoted)

    def rules_of(self, case: int) -> c.CRules:
        return self.rules[case % len(self.rules)]

    def place_of(self, case: int) -> str:
        """The start of a message about a case's asset."""
        return self.layout.place(case % len(self.layout))

    def place_of_rule(self, case: int, rule: str) -> str:
        """The start of a message about a rule. It is empty unless the case has its own value."""
        if rule not in self._fees:
            return ""
        return self._payers.place(case % len(self.rules))

    def may_miss_bars(self) -> bool:
        """Whether any bid is missing. It is quicker to tell than `priced`."""
        return bool(np.isnan(self.bid.min(initial=0)))

    def priced(self) -> Array:
        """A line that is true where a bar has a price on either side."""
        priced: Array = ~(np.isnan(self.bid) & np.isnan(self.ask))
        return priced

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
