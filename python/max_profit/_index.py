"""Checks what a pandas index says about its rows: that each asset is one series, oldest first.

Nothing is guessed. What is surely wrong is refused, and what could be meant gets a warning.
"""

import sys
import warnings
from typing import Any, NamedTuple

import numpy as np

from ._arrays import Array
from ._dates import Level, levels
from ._groups import Groups
from ._layout import Layout

_IF_MEANT = "If that is meant, drop the index with reset_index(drop=True)"
_BY = "to profit, positions, labels or regret, or select one asset"


class Period(NamedTuple):
    """The first and the last date of some rows, by each reading that fits them best."""

    ends: dict[int, tuple[Any, Any]]
    is_sure: bool  # whether they cannot be other numbers


class _Steps(NamedTuple):
    """The known dates of a line, and whether each is after or before the last of its asset."""

    dates: Array
    bounds: Array
    rises: Array
    falls: Array


def check(layout: Layout, is_push: bool = False) -> Period | None:
    """Gives the period of a stream's push, if that has dates."""
    index = layout.table.index
    if index is None or not layout.table.bars:
        return None
    # pandas remembers these, and most series need no more.
    if (
        not is_push
        and index.dtype.kind in "Mi"
        and index.is_monotonic_increasing
        and index.is_unique
    ):
        return None
    found = levels(index, without=layout.level if isinstance(layout, Groups) else None)
    dated = _first(found, "date", "time") or _first(found, "stamp")
    # The other levels that change within an asset, with how often they do.
    changes = {at: _changes(layout, level) for at, level in enumerate(found) if level is not dated}
    varying = [found[at] for at, count in changes.items() if count]
    if dated is None:
        _check_undated(layout, found, _first(varying, "text"), is_push)
        return None

    readings = [_steps(layout, reading, dated.codes) for reading in dated.readings]
    steps = min(
        readings,
        key=lambda s: (s.falls.any(), min(np.count_nonzero(s.rises), np.count_nonzero(s.falls))),
    )
    named = _first(varying, "text")
    if steps.falls.any():
        _check_falls(layout, found, dated, steps, changes, named)
    elif named:
        _warn_of_assets(named)
    elif not varying and _mostly_repeat(steps):
        warn(
            "most dates repeat, as in a table of many assets, but the rows are read as one "
            f"series: pass by= {_BY}. {_IF_MEANT}"
        )
    if not is_push or dated.kind == "time":
        return None
    fitting = [at for at, own in enumerate(readings) if own.falls.any() == steps.falls.any()]
    ends = {at: _ends(dated.readings[at], dated.codes) for at in fitting if readings[at].dates.size}
    return Period(ends, dated.kind == "date") if ends else None


def check_follows(before: Period | None, after: Period | None) -> None:
    """A push may start on the last date of the one before, as ticks do, but no earlier."""
    if before is None or after is None or before.is_sure != after.is_sure:
        return
    pairs = [
        (before.ends[at][1], after.ends[at][0]) for at in before.ends.keys() & after.ends.keys()
    ]
    if pairs and all(first < last for last, first in pairs):
        last, first = pairs[0]
        cause = (
            f"the push starts at {first}, but the stream has bars up to {last}: push only new rows"
        )
        if after.is_sure:
            raise ValueError(cause)
        warn(f"{cause}. {_IF_MEANT}")


def warn(message: str) -> None:
    """Blames the first caller outside the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def _check_undated(layout: Layout, found: list[Level], named: Level | None, is_push: bool) -> None:
    if named is None:
        return
    table = layout.table
    if is_push:
        warn(
            "the index has names, as a row of a wide frame does, but each symbol is read as a "
            f"bar: keep a Stream for each asset. {_IF_MEANT}"
        )
    elif table.names is not None and _first(
        levels(sys.modules["pandas"].Index(table.names)), "date", "stamp"
    ):
        warn(
            "the columns are dates and the rows names, but each column is read as an asset: "
            f"transpose the frame with .T. {_IF_MEANT}"
        )
    elif len(found) > 1 or not table.index.is_unique:
        _warn_of_assets(named)


def _check_falls(
    layout: Layout,
    found: list[Level],
    dated: Level,
    steps: _Steps,
    changes: dict[int, int],
    named: Level | None,
) -> None:
    fix = "call sort_index() first"
    if dated.is_text:
        fix = "parse the index with pandas.to_datetime(), then call sort_index()"
    falling, rising = (
        np.searchsorted(steps.bounds, np.flatnonzero(way), "right") - 1
        for way in (steps.falls, steps.rises)
    )
    if len(backwards := np.setdiff1d(falling, rising)):
        place = layout.place(int(backwards[0])) if isinstance(layout, Groups) else ""
        if dated.kind != "stamp":
            raise ValueError(
                f"{place}the dates run newest first, but prices must come oldest first: {fix}"
            )
        warn(
            f"{place}the index falls, and looks like dates that run newest first, but prices must "
            f"come oldest first: {fix}. {_IF_MEANT}"
        )
        return

    # Within the first asset that has a fall, whether some date comes back after others.
    dates = steps.dates[steps.bounds[falling[0]] : steps.bounds[falling[0] + 1]]
    restart = np.count_nonzero(dates[1:] != dates[:-1]) >= len(np.unique(dates))
    for at, count in changes.items():
        level, is_outer = found[at], not any(other is dated for other in found[:at])
        # A level names assets if each label has its rows together, and two of these signs hold.
        signs = sum([bool(restart), is_outer, level.kind == "text"])
        if count and signs >= 2 and count + 1 == len(np.unique(np.asarray(level.codes))):
            raise ValueError(
                f"the dates restart with each label of level {level.name!r}, so the rows hold many"
                f" assets: pass by={level.name!r} {_BY}"
            )
    if named:
        _warn_of_assets(named)
    elif restart:
        warn(
            "the dates restart, as in a table of many assets, but the rows are read as one "
            f"series: pass by= {_BY}. {_IF_MEANT}"
        )
    else:
        warn(
            "the dates are out of order, and are read as they stand: for many assets pass by=, "
            f"and for one {fix}. {_IF_MEANT}"
        )


def _warn_of_assets(level: Level) -> None:
    warn(
        f"level {level.name!r} of the index may name many assets, but the rows are read as one "
        f"series: pass by={level.name!r} {_BY}. {_IF_MEANT}"
    )


def _mostly_repeat(steps: _Steps) -> bool:
    """Two assets on the same dates repeat half of them. One date alone says nothing."""
    rises = np.count_nonzero(steps.rises)
    repeats = len(steps.dates) - rises - np.count_nonzero(np.diff(steps.bounds))
    return bool(rises and 3 * repeats > len(steps.dates))


def _first(found: list[Level], *kinds: str) -> Level | None:
    return next((level for level in found if level.kind in kinds), None)


def _assets(layout: Layout) -> Array:
    """The bounds of the rows that are one series. All columns share those."""
    return layout.bounds if isinstance(layout, Groups) else np.array([0, layout.table.bars])


def _within(compare: np.ufunc, line: Array, bounds: Array) -> Array:
    """Compares each value with the one before it in the same asset."""
    marks = np.zeros(len(line) + 1, bool)
    compare(line[1:], line[:-1], out=marks[1:-1])
    marks[bounds] = False
    return marks


def _changes(layout: Layout, level: Level) -> int:
    if level.codes is None:
        return 0
    return int(
        np.count_nonzero(_within(np.not_equal, layout.in_line(level.codes), _assets(layout)))
    )


def _steps(layout: Layout, reading: Array, codes: Array | None) -> _Steps:
    bounds = _assets(layout)
    if codes is not None and codes.min() >= 0 and np.all(reading[1:] > reading[:-1]):
        dates = layout.in_line(codes)  # They are in the order of their dates.
    else:
        dates = layout.in_line(reading if codes is None else reading[codes])
        known = (
            ~np.isnan(dates) if codes is None else ~np.isnan(dates) & (layout.in_line(codes) >= 0)
        )
        if not known.all():
            dates, bounds = dates[known], np.searchsorted(np.flatnonzero(known), bounds)
    return _Steps(
        dates, bounds, _within(np.greater, dates, bounds), _within(np.less, dates, bounds)
    )


def _ends(reading: Array, codes: Array | None) -> tuple[Any, Any]:
    dates = reading if codes is None else reading[codes[codes >= 0]]
    dates = dates[~np.isnan(dates)]
    return dates[0], dates[-1]
