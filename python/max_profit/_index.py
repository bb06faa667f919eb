"""Holds a pandas index to the rules of docs/python.md: each asset is one series, oldest first."""

from typing import Any, NamedTuple

import numpy as np

from ._arrays import Array
from ._layout import Layout
from ._levels import Level
from ._warnings import warn

_IF_MEANT = "If the rows are right as they are, drop the index with reset_index(drop=True)"
_UNCHECKED = (
    "the index has labels that are not read as dates, so its order was not checked. Text must be "
    "ISO 8601: parse dates with pandas.to_datetime() and their own format=. For names of assets, "
    f"pass by= or transpose the frame, and keep a Stream for each. {_IF_MEANT}"
)


class _Ends(NamedTuple):
    """The first and the last row of a push, in one level that has times."""

    times: Array
    labels: Any
    rows: Any  # their labels in all levels
    is_sure: bool  # whether every level before was read


Period = list[_Ends]


def check(layout: Layout, is_push: bool = False) -> Period:
    """Gives the period of a stream's push."""
    index = layout.table.index
    if index is None or not layout.table.bars:
        return []
    # pandas remembers these, and most series need no more.
    is_plain = index.dtype.kind in "Mi" and index.is_monotonic_increasing and index.is_unique
    if is_plain and not is_push:
        return []
    bounds = layout.bounds if layout.is_long else np.array([0, layout.table.bars])
    levels = [Level(layout, at) for at in range(index.nlevels) if at != layout.level]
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
        _check_order(layout, bounds, clocks[0], times[clocks[0]], varying)
    if are_many:
        names = " and ".join(repr(level.name) for level in varying)
        warn(
            f"levels {names} of the index vary, but the rows are read as one series: if one of "
            f"them names assets, pass it as by=, or select one asset. {_IF_MEANT}"
        )
    elif not (clocks if varying else times) and not all(own.is_numbers for own in varying or read):
        warn(_UNCHECKED)
    return _period(index, levels, times) if is_push else []


def check_follows(before: Period, after: Period) -> None:
    """The first level in which the two pushes differ decides."""
    kinds = [[ends.times.dtype.kind == "M" for ends in period] for period in (before, after)]
    if not after or kinds[0] != kinds[1]:
        return
    for old, new, are_dates in zip(before, after, kinds[0], strict=True):
        if new.times[0] < old.times[1]:
            cause = f"the push starts at {new.labels[0]}, but the last ended at {old.labels[1]}"
            if not (old.is_sure and new.is_sure):
                cause += ". Unless a level before it, which was not read, has moved on"
            elif are_dates:
                raise ValueError(f"{cause}: push only new rows")
            warn(f"{cause}: push only new rows. {_IF_MEANT}")
        if new.times[0] != old.times[1]:
            return
    if new.rows.nlevels > 1 and new.rows[0] != old.rows[1]:
        return warn(_UNCHECKED)  # They differ in a level that was not read.
    # With no timestamp in its text, Python shows it once.
    warn(
        "the push starts on the stream's last timestamp, and counts as a new bar. Ticks may do "
        "that, but a candle that is sent again is counted twice: push only finished ones"
    )


def for_a_cut(layout: Layout) -> Any:
    """The labels of the rows as `settled_at` gives them, which must sort as the rows do."""
    index = layout.table.index
    if layout.level is not None:
        if index.nlevels == 1:
            raise ValueError(
                "by names the only level of the index, which leaves no label for the time: add "
                "the dates as a level, or pass arrays to get row numbers"
            )
        index = index.droplevel(layout.level)
    if index.dtype.name == "category":
        index = index.astype(index.categories.dtype)  # Categories may have no order.
    index = index.to_flat_index()
    if not _are_in_order(layout, index):
        warn(
            "settled_at gives index labels, and these are tuples or do not sort as the rows do, so "
            "a cut would leak: set parsed dates as the index, name the level of the assets in by=, "
            "or call reset_index(drop=True)"
        )
    return index


def _are_in_order(layout: Layout, labels: Any) -> bool:
    if labels.dtype == object and any(isinstance(label, tuple) for label in labels):
        return False
    try:
        if labels.is_monotonic_increasing:
            return True
        ranks = layout.in_line(labels.factorize(sort=True)[0])
    except (TypeError, NotImplementedError):
        return False
    # Plain integers are row numbers, so a cut in them is one through the whole table.
    is_by_asset = layout.is_long and layout.table.index.dtype.kind not in "iu"
    rows = np.flatnonzero(ranks >= 0)
    bounds = np.searchsorted(rows, layout.bounds if is_by_asset else [0, len(ranks)])
    return not _steps(np.less, ranks[rows], bounds).any()


def _check_order(
    layout: Layout, bounds: Array, clock: Level, times: Array, varying: list[Level]
) -> None:
    others = [level for level in varying if level is not clock]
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

    # Within one day they may be times of day, which start again with each day of another level.
    # A label's text opens with its day, in its own time zone.
    ends = clock.labels[clock.codes[rows][[line.argmin(), line.argmax()]]]
    is_one_day = str(ends[0])[:10] == str(ends[1])[:10]
    if is_one_day and clock is not varying[0]:
        return
    falling, rising = (np.searchsorted(bounds, way.nonzero()[0], "right") for way in (falls, rises))
    if len(backwards := np.setdiff1d(falling, rising)):
        place = layout.place(int(backwards[0]) - 1) if layout.is_long else ""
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
        if not is_one_day and falls[changes].any() and not rises[changes].any():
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


def _period(index: Any, levels: list[Level], times: dict[Level, Array]) -> Period:
    """Elapsed times are left out, as they may start again each day."""
    period: Period = []
    for level, own in times.items():
        rows = np.arange(len(index))[_dated_rows(level.codes, own)[1]]
        if len(rows) and own.dtype.kind != "m":
            ends, is_sure = rows[[0, -1]], len(period) == levels.index(level)
            codes = level.codes[ends]
            period.append(_Ends(own[codes], level.labels[codes], index[ends], is_sure))
    return period
