"""Which bars get a label, and when each label became known."""

import numpy as np

from .._data._arrays import Array
from . import _solve
from ._market import Market


def of_bars(market: Market, settled: bool) -> Array:
    """The positions as floats, and NaN where a bar has no label."""
    layout = market.layout
    held = _solve.positions(market).astype(np.float64)
    if settled:
        is_open = _solve.settled_at(market) >= layout.for_each_bar(layout.sizes)
        held[is_open] = np.nan
    if market.may_miss_bars():
        held[~_is_inside(market, market.priced())] = np.nan
    return layout.in_rows(held)


def settled_at(market: Market) -> Array:
    """Rows of the table, and their number for a label that is not known."""
    layout = market.layout
    bars = _solve.settled_at(market)
    may_miss_bars = market.may_miss_bars()
    if not (layout.is_long or may_miss_bars):
        return bars  # Each asset's bars are the table's rows.

    is_known = bars < layout.for_each_bar(layout.sizes)
    places = bars + layout.for_each_bar(layout.bounds[:-1])
    if may_miss_bars:
        priced = market.priced()
        is_known &= _is_inside(market, priced)
        # A table that ends on a bar with no price has no label there, so wait for the next price.
        places = np.maximum(places, _next_marked(priced))
    rows = np.full(len(bars), market.table.bars, np.intp)
    rows[is_known] = layout.rows_of(places[is_known])
    return layout.in_rows(rows)


def _is_inside(market: Market, priced: Array) -> Array:
    """A line that is true from each asset's first price to its last."""
    starts, ends = market.layout.span(priced)
    return market.layout.between(starts, ends)


def _next_marked(marks: Array) -> Array:
    """For each place in a line, the first mark from there on."""
    places = np.where(marks, np.arange(len(marks)), len(marks))
    return np.minimum.accumulate(places[::-1])[::-1]
