"""Holds a pandas index to the rules of docs/python.md: each asset is one series, oldest first."""

from typing import Any

import numpy as np

from ._arrays import Array
from ._groups import Groups
from ._layout import Layout
from ._levels import Level
from ._warnings import warn

_IF_MEANT = "If the rows are right as they are, drop the index with reset_index(drop=True)"

# The first and the last time of a push, in each level that has times.
Period = list[tuple[Any, Any]]


def check(layout: Layout, is_push: bool = False) -> Period:
    """Gives the period of a stream's push."""
    index = layout.table.index
    if index is None or not layout.table.bars:
        return []
    # pandas remembers these, and most series need no more.
    is_plain = index.dtype.kind in "Mi" and index.is_monotonic_increasing and index.is_unique
    if is_plain and not is_push:
        return []
    by = layout.level if isinstance(layout, Groups) else None
    bounds = layout.bounds if isinstance(layout, Groups) else np.array([0, layout.table.bars])
    levels = [Level(layout, at) for at in range(index.nlevels) if at != by]
    varying = [level for level in levels if _steps(np.not_equal, level.codes, bounds).any()]
    are_many = len(varying) > 1
    # A level that does not vary still says where a push lies.
    read = levels if is_push else varying
    read = [level for level in read if not (are_many and level.is_text)]
    times = {level: own for level in read if (own := level.times()) is not None}

    clocks = [level for level in varying if level in times]
    if are_many:
        clocks = [level for level in clocks if times[level].dtype.kind == "M"]
    if clocks:
        others = [level for level in varying if level is not clocks[0]]
        _check_order(layout, bounds, clocks[0], times[clocks[0]], others)
    if are_many:
        names = " and ".join(repr(level.name) for level in varying)
        warn(
            f"levels {names} of the index vary, but the rows are read as one series: if one of "
            f"them names assets, pass it as by=, or select one asset. {_IF_MEANT}"
        )
    elif not (clocks if varying else times) and any(level.is_text for level in varying or read):
        warn(
            "the index has text that is not ISO 8601 dates, so its order was not checked. Parse "
            "dates with pandas.to_datetime() and their own format=. For names of assets, pass "
            f"by= or transpose the frame, and keep a Stream for each. {_IF_MEANT}"
        )
    return _period(times) if is_push else []


def check_follows(before: Period, after: Period) -> None:
    """The first level in which the two pushes differ decides."""
    if not after or list(map(_are_dates, before)) != list(map(_are_dates, after)):
        return
    for (_, last), (first, _) in zip(before, after, strict=True):
        if first < last:
            cause = f"the push starts at {first}, but the stream has bars up to {last}"
            if isinstance(first, np.datetime64):
                raise ValueError(f"{cause}: push only new rows")
            warn(f"{cause}: push only new rows. {_IF_MEANT}")
        if first != last:
            return
    # With no timestamp in its text, Python shows it once.
    warn(
        "the push starts on the stream's last timestamp, and counts as a new bar. Ticks may do "
        "that, but a candle that is sent again is counted twice: push only finished ones"
    )


def _check_order(
    layout: Layout, bounds: Array, clock: Level, times: Array, others: list[Level]
) -> None:
    line, rows = _dated_rows(clock.codes, times)
    if isinstance(rows, np.ndarray):
        bounds = np.searchsorted(rows, bounds)
    rises, falls = _steps(np.greater, line, bounds), _steps(np.less, line, bounds)
    if not falls.any():
        # Two assets on the same dates repeat half of them. One date alone says nothing.
        repeats = len(line) - np.count_nonzero(rises) - np.count_nonzero(np.diff(bounds))
        if not others and rises.any() and 3 * repeats > len(line):
            warn(
                "many dates repeat, as in a table of many assets, but the rows are read as one "
                f"series: pass by=, or select one asset. {_IF_MEANT}"
            )
        return

    falling, rising = (np.searchsorted(bounds, way.nonzero()[0], "right") for way in (falls, rises))
    if len(backwards := np.setdiff1d(falling, rising)):
        place = layout.place(int(backwards[0]) - 1) if isinstance(layout, Groups) else ""
        cause = "run newest first, but prices must come oldest first: call sort_index()"
        if times.dtype.kind in "Mm":
            raise ValueError(f"{place}the dates {cause}")
        warn(f"{place}the index looks like dates that {cause}. {_IF_MEANT}")
    elif not others:
        warn(
            "the dates are out of order, and are read as they stand. For many assets, pass by=. "
            "Call sort_index() only if the rows are really out of time order, which a night "
            f"session stamped with the next trading day is not. {_IF_MEANT}"
        )
    for level in others:
        changes = _steps(np.not_equal, level.codes[rows], bounds)
        if falls[changes].any() and not rises[changes].any():
            raise ValueError(
                f"the dates restart with each label of level {level.name!r}, so the rows hold many"
                f" assets: pass by={level.name!r}, or select one asset"
            )


def _dated_rows(codes: Array, times: Array) -> tuple[Array, Array | slice]:
    """Values that are ordered as the rows' times, and the rows that have one."""
    if codes.min() >= 0 and not np.isnan(times[0]) and np.all(times[1:] > times[:-1]):
        return codes, slice(None)
    rows = np.flatnonzero(np.append(~np.isnan(times), False)[codes])
    return times[codes[rows]], rows


def _steps(compare: np.ufunc, line: Array, bounds: Array) -> Array:
    """Compares each value with the one before it in the same asset."""
    marks = np.zeros(len(line) + 1, bool)
    compare(line[1:], line[:-1], out=marks[1:-1])
    marks[bounds] = False
    return marks


def _period(times: dict[Level, Array]) -> Period:
    """Elapsed times are left out, as they may start again each day."""
    codes = [(level.codes[_dated_rows(level.codes, own)[1]], own) for level, own in times.items()]
    return [(own[at[0]], own[at[-1]]) for at, own in codes if len(at) and own.dtype.kind != "m"]


def _are_dates(ends: tuple[Any, Any]) -> bool:
    return isinstance(ends[0], np.datetime64)
