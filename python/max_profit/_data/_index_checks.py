"""Holds a pandas index to the rules of docs/python.md: each asset is one series, oldest first."""

import numpy as np

from .._warnings import warn
from ._arrays import Array
from ._index_levels import IF_MEANT, Level, dated_rows, two_levels_vary, warn_unchecked
from ._layout import Layout, steps
from ._push_order import Period, period_of


def check(layout: Layout, is_push: bool = False) -> Period | None:
    """Gives the period of a stream's push."""
    index = layout.table.index
    if index is None or not layout.table.bars:
        return None
    # pandas remembers these, and most series need no more.
    is_plain = index.dtype.kind in "Mi" and index.is_monotonic_increasing and index.is_unique
    if is_plain and not is_push:
        return None

    # The columns of a frame share its rows, so they are checked as one series.
    bounds = layout.bounds if layout.is_long else np.array([0, layout.table.bars])
    levels = [Level(layout, at) for at in range(index.nlevels) if at != layout.level]
    varying = [level for level in levels if steps(np.not_equal, level.codes, bounds).any()]
    if len(varying) > 1:
        raise two_levels_vary([level.name for level in varying], layout.advice_on_assets)

    # A level that does not vary still says where a push lies.
    to_read = varying or (levels if is_push else [])
    clocks = {level: times for level in to_read if (times := level.times()) is not None}
    for clock, times in clocks.items():
        _check_order(layout, bounds, clock, times)
    if not clocks and not all(level.is_numbers for level in to_read):
        warn_unchecked(layout.advice_on_assets)
    return period_of(index, varying, clocks) if is_push else None


def _check_order(layout: Layout, bounds: Array, clock: Level, times: Array) -> None:
    """`clock` is the level that has the `times`."""
    line, rows = dated_rows(clock.codes, times)
    if isinstance(rows, np.ndarray):
        bounds = np.searchsorted(rows, bounds)
    rises = steps(np.greater, line, bounds)
    falls = steps(np.less, line, bounds)
    if not falls.any():
        _check_repeats(layout, len(line), rises, bounds)
        return

    backwards = np.setdiff1d(_assets_with(falls, bounds), _assets_with(rises, bounds))
    if len(backwards):
        place = layout.place(int(backwards[0])) if layout.is_long else ""
        _report_newest_first(place, are_real_times=times.dtype.kind in "Mm")
    else:
        warn(
            "the dates are out of order, and are read as they stand. "
            f"For many assets, {layout.advice_on_assets}. "
            "Call sort_index() only if the rows are really out of time order, which a night "
            f"session stamped with the next trading day is not. {IF_MEANT}"
        )


def _check_repeats(layout: Layout, rows: int, rises: Array, bounds: Array) -> None:
    """Two assets on the same dates repeat half of them. One date alone says nothing."""
    first_rows = np.count_nonzero(np.diff(bounds))
    repeats = rows - first_rows - np.count_nonzero(rises)
    if rises.any() and 3 * repeats > rows:
        warn(
            "many dates repeat, as in a table of many assets, but the rows are read as one "
            f"series: {layout.advice_on_assets}, or select one asset. {IF_MEANT}"
        )


def _assets_with(marks: Array, bounds: Array) -> Array:
    return np.searchsorted(bounds, np.flatnonzero(marks), "right") - 1


def _report_newest_first(place: str, are_real_times: bool) -> None:
    cause = "run newest first, but prices must come oldest first: call sort_index()"
    if are_real_times:
        raise ValueError(f"{place}the dates {cause}")
    warn(f"{place}the index looks like dates that {cause}. {IF_MEANT}")
