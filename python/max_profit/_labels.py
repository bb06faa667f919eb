"""Which bars get a label, and when each label became known."""

import numpy as np

from . import _solve
from ._arrays import Array
from ._market import Market


def of_bars(market: Market, settled: bool) -> Array:
    layout, held = market.layout, _solve.positions(market).astype(np.float64)
    starts, ends = layout.bounds[:-1], layout.bounds[1:]
    if has_gaps := np.isnan(market.bid).any():
        starts, ends = layout.span(market.priced())
    if settled:
        ends = np.minimum(ends, layout.bounds[:-1] + _solve.settled_bars(market))
    if settled or has_gaps:
        held[~layout.between(starts, ends)] = np.nan
    return layout.in_rows(held)


def settled_at(market: Market) -> Array:
    """Rows of the table, and their number for a label that is not known."""
    layout, bars = market.layout, _solve.settled_at(market)
    if not (layout.is_long or np.isnan(market.bid.min(initial=0))):
        return bars  # Each asset's bars are the table's rows.
    sizes = np.diff(layout.bounds).astype(np.intp)
    is_known = bars < np.repeat(sizes, sizes)
    places = (bars + np.repeat(layout.bounds[:-1], sizes))[is_known]
    if not (priced := market.priced()).all():
        # A table that ends on a bar with no price has no label there, so wait for the next price.
        with_prices = np.append(np.flatnonzero(priced), 0)
        places = with_prices[np.searchsorted(with_prices[:-1], places)]
        is_inside = layout.between(*layout.span(priced))
        places, is_known = places[is_inside[is_known]], is_known & is_inside
    rows = np.full(len(bars), market.table.bars, np.intp)
    rows[is_known] = layout.rows_of(places)
    return layout.in_rows(rows)
