"""Which bars get a label, and when each label became known."""

import sys
from typing import Any

import numpy as np

from . import _solve
from ._arrays import EXACT, Array
from ._groups import Groups
from ._market import Market


def of_bars(market: Market, settled: bool) -> Any:
    layout, held = market.layout, _solve.positions(market).astype(np.float64)
    starts, ends = layout.bounds[:-1], layout.bounds[1:]
    if has_gaps := np.isnan(market.bid).any():
        starts, ends = layout.span(_priced(market))
    if settled:
        ends = np.minimum(ends, layout.bounds[:-1] + _solve.settled_bars(market))
    if settled or has_gaps:
        held[~layout.between(starts, ends)] = np.nan
    return market.table.labelled(layout.in_rows(held))


def settled_at(market: Market) -> Any:
    layout, table = market.layout, market.table
    sizes = np.diff(layout.bounds).astype(np.intp)
    bars = _solve.settled_at(market)
    is_known = bars < np.repeat(sizes, sizes)
    places = (bars + np.repeat(layout.bounds[:-1], sizes))[is_known]
    if not (priced := _priced(market)).all():
        # A table that ends on a bar with no price has no label there, so wait for the next price.
        with_prices = np.append(np.flatnonzero(priced), 0)
        places = with_prices[np.searchsorted(with_prices[:-1], places)]
        is_inside = layout.between(*layout.span(priced))
        places, is_known = places[is_inside[is_known]], is_known & is_inside
    rows = np.full(len(bars), table.bars, np.intp)
    rows[is_known] = layout.rows_of(places)
    rows = table.shaped(layout.in_rows(rows))
    return rows if table.index is None else _as_labels(market, rows)


def _priced(market: Market) -> Array:
    priced: Array = ~(np.isnan(market.bid) & np.isnan(market.ask))
    return priced


def _as_labels(market: Market, rows: Array) -> Any:
    """The index labels of some rows, and a missing one for the number of rows."""
    pandas, table, index = sys.modules["pandas"], market.table, market.table.index
    if isinstance(market.layout, Groups) and market.layout.level is not None:
        if index.nlevels == 1:
            raise ValueError(
                "by names the only level of the index, which leaves no label for the time: add "
                "the dates as a level, or pass arrays to get row numbers"
            )
        index = index.droplevel(market.layout.level)
    if index.dtype.name == "category":
        index = index.astype(index.categories.dtype)  # Categories may have no order.
    labels = pandas.Series(index.to_flat_index())
    if labels.dtype.kind in "iu" and (labels.abs() >= EXACT).any():
        labels = labels.convert_dtypes()  # Beside NaN they would be rounded.
    labels = labels.reindex(range(table.bars + 1)).array
    if table.is_flat:
        return pandas.Series(labels.take(rows), table.index, name=table.names and table.names[0])
    columns = {at: labels.take(own) for at, own in enumerate(rows.T)}
    return pandas.DataFrame(columns, table.index).set_axis(
        range(len(columns)) if table.names is None else table.names, axis=1
    )
