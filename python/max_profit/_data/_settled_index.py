"""The index labels that `settled_at` gives. A user cuts a table by them, so they must be in order."""

import sys
from typing import Any

import numpy as np

from .._warnings import warn
from ._arrays import EXACT
from ._layout import Layout, steps


def row_labels(layout: Layout) -> Any:
    """A label for each row, without the level that names the assets."""
    index = layout.table.index
    if layout.level is not None:
        if index.nlevels == 1:
            raise ValueError(
                "by names the only level of the index, which leaves no label for the time: add "
                "the dates as a level, or pass arrays to get row numbers"
            )
        index = index.droplevel(layout.level)
    if index.dtype.name == "category":
        index = _without_categories(index)
    labels = index.to_flat_index()
    if not _are_in_order(layout, labels):
        warn(
            "settled_at gives index labels, and these are tuples or do not sort as the rows do, so "
            "a cut would leak: set parsed dates as the index, name the level of the assets in by=, "
            "or call reset_index(drop=True)"
        )
    return labels


def with_room_for_missing(labels: Any) -> Any:
    """A missing label turns integers into floats. Those that it would round become nullable."""
    if labels.dtype.kind in "iu" and (abs(labels) >= EXACT).any():
        return sys.modules["pandas"].Index(labels.to_series().convert_dtypes())
    return labels


def _without_categories(index: Any) -> Any:
    """Categories may have no order, and so could not be compared with a cut."""
    if not index.hasnans:
        return index.astype(index.categories.dtype)
    pandas = sys.modules["pandas"]
    by_code = pandas.Series(with_room_for_missing(index.categories))
    return pandas.Index(by_code.reindex(index.codes))


def _are_in_order(layout: Layout, labels: Any) -> bool:
    if labels.dtype == object and any(isinstance(label, tuple) for label in labels):
        return False
    try:
        if labels.is_monotonic_increasing:
            return True
        ranks, _ = labels.factorize(sort=True)
    except (TypeError, NotImplementedError):
        return False

    if layout.is_long and not _has_row_numbers(layout.table.index):
        ranks = layout.in_line(ranks)
        bounds = layout.bounds
    else:
        bounds = np.array([0, len(ranks)])
    labelled_rows = np.flatnonzero(ranks >= 0)
    falls = steps(np.less, ranks[labelled_rows], np.searchsorted(labelled_rows, bounds))
    return not falls.any()


def _has_row_numbers(index: Any) -> bool:
    """Plain integers are row numbers, so a cut in them is one through the whole table."""
    values = index.categories if index.dtype.name == "category" else index
    return bool(values.dtype.kind in "iu")
