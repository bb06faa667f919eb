"""Holds a pandas index to the rules of docs/python.md: each asset is one series, oldest first."""

import numpy as np

from .._warnings import warn
from ._arrays import Array
from ._index_levels import IF_MEANT, Level, dated_rows, warn_unchecked
from ._layout import Layout, steps
from ._push_order import Period, period_of

# The labels of some levels as times, for those that can be read so.
Times = dict[Level, Array]


def check(layout: Layout, is_push: bool = False) -> Period:
    """Gives the period of a stream's push."""
    index = layout.table.index
    if index is None or not layout.table.bars:
        return []
    # pandas remembers these, and most series need no more.
    is_plain = index.dtype.kind in "Mi" and index.is_monotonic_increasing and index.is_unique
    if is_plain and not is_push:
        return []

    # The columns of a frame share its rows, so they are checked as one series.
    bounds = layout.bounds if layout.is_long else np.array([0, layout.table.bars])
    levels = [Level(layout, at) for at in range(index.nlevels) if at != layout.level]
    varying = [level for level in levels if steps(np.not_equal, level.codes, bounds).any()]
    # A level that does not vary still says where a push lies.
    to_read = levels if is_push else varying
    if len(varying) > 1:
        times = _times_of([level for level in to_read if not level.is_text])
        _check_many_levels(layout, bounds, varying, times)
    else:
        times = _times_of(to_read)
        _check_one_level(layout, bounds, varying or to_read, times)
    return period_of(index, levels, times) if is_push else []


def _times_of(levels: list[Level]) -> Times:
    times = {}
    for level in levels:
        own_times = level.times()
        if own_times is not None:
            times[level] = own_times
    return times


def _check_one_level(layout: Layout, bounds: Array, levels: list[Level], times: Times) -> None:
    """`levels` is the one level that varies. If none does, it is those that place a push."""
    clocks = [level for level in levels if level in times]
    if clocks:
        _check_order(layout, bounds, clocks[0], times[clocks[0]], [clocks[0]])
    elif not all(level.is_numbers for level in levels):
        warn_unchecked(layout.advice_on_assets())


def _check_many_levels(layout: Layout, bounds: Array, varying: list[Level], times: Times) -> None:
    """The first level that has real dates is checked, and the others may name assets."""
    clocks = [level for level in varying if level in times and times[level].dtype.kind == "M"]
    if clocks:
        _check_order(layout, bounds, clocks[0], times[clocks[0]], varying)
    names = " and ".join(repr(level.name) for level in varying)
    warn(
        f"levels {names} of the index vary, but the rows are read as one series: if one of "
        f"them names assets, {layout.advice_on_assets()}, or select one asset. {IF_MEANT}"
    )


def _check_order(
    layout: Layout, bounds: Array, clock: Level, times: Array, varying: list[Level]
) -> None:
    """`clock` is the level that has the `times`."""
    others = [level for level in varying if level is not clock]
    line, rows = dated_rows(clock.codes, times)
    if isinstance(rows, np.ndarray):
        bounds = np.searchsorted(rows, bounds)
    rises = steps(np.greater, line, bounds)
    falls = steps(np.less, line, bounds)
    if not falls.any():
        if not others:
            _check_repeats(layout, len(line), rises, bounds)
        return

    # Within one day they may be times of day, which start again with each day of another level.
    is_one_day = _is_one_day(clock, clock.codes[rows], line)
    if is_one_day and clock is not varying[0]:
        return

    backwards = np.setdiff1d(_assets_with(falls, bounds), _assets_with(rises, bounds))
    if len(backwards):
        place = layout.place(int(backwards[0])) if layout.is_long else ""
        _report_newest_first(place, are_real_times=times.dtype.kind in "Mm")
    elif not others:
        warn(
            "the dates are out of order, and are read as they stand. "
            f"For many assets, {layout.advice_on_assets()}. "
            "Call sort_index() only if the rows are really out of time order, which a night "
            f"session stamped with the next trading day is not. {IF_MEANT}"
        )
    if is_one_day:
        return
    for level in others:
        changes = steps(np.not_equal, level.codes[rows], bounds)
        if falls[changes].any() and not rises[changes].any():
            raise ValueError(
                f"the dates restart with each label of level {level.name!r}, so the rows hold many"
                f" assets: {layout.advice_on_assets(level.name)}, or select one asset"
            )


def _check_repeats(layout: Layout, rows: int, rises: Array, bounds: Array) -> None:
    """Two assets on the same dates repeat half of them. One date alone says nothing."""
    first_rows = np.count_nonzero(np.diff(bounds))
    repeats = rows - first_rows - np.count_nonzero(rises)
    if rises.any() and 3 * repeats > rows:
        warn(
            "many dates repeat, as in a table of many assets, but the rows are read as one "
            f"series: {layout.advice_on_assets()}, or select one asset. {IF_MEANT}"
        )


def _is_one_day(clock: Level, codes: Array, line: Array) -> bool:
    earliest = clock.labels[codes[line.argmin()]]
    latest = clock.labels[codes[line.argmax()]]
    # A label's text opens with its day, in its own time zone.
    day = len("2026-01-05")
    return str(earliest)[:day] == str(latest)[:day]


def _assets_with(marks: Array, bounds: Array) -> Array:
    return np.searchsorted(bounds, np.flatnonzero(marks), "right") - 1


def _report_newest_first(place: str, are_real_times: bool) -> None:
    cause = "run newest first, but prices must come oldest first: call sort_index()"
    if are_real_times:
        raise ValueError(f"{place}the dates {cause}")
    warn(f"{place}the index looks like dates that {cause}. {IF_MEANT}")
