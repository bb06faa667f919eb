"""Checks, by their pandas indexes, that the pushes to a stream are one series in time order."""

from typing import Any, NamedTuple

import numpy as np

from .._warnings import warn
from ._arrays import Array
from ._index_levels import IF_MEANT, Level, dated_rows, two_levels_vary, warn_unchecked
from ._pandas_labels import are_same_index

_FIRST, _LAST = 0, 1


class _Ends(NamedTuple):
    """The first and the last row of a push that have a time, in one level."""

    times: Array
    labels: Any

    @property
    def are_dates(self) -> bool:
        return self.times.dtype.kind == "M"


class Period(NamedTuple):
    """Where a push lies. The levels of its index go by their numbers."""

    rows: Any  # the index of its first row and its last
    varying: set[int]
    clocks: dict[int, _Ends]


def period_of(index: Any, varying: list[Level], clocks: dict[Level, Array]) -> Period | None:
    """A flat index with no dates has none. Elapsed times may start again, and so do not count."""
    ends = {}
    for level, times in clocks.items():
        _, dated = dated_rows(level.codes, times)
        codes = level.codes[dated]
        if len(codes) and times.dtype.kind != "m":
            ends[level.at] = _Ends(times[codes[[0, -1]]], level.labels[codes[[0, -1]]])
    if not ends and index.nlevels == 1:
        return None
    return Period(index[np.array([0, len(index) - 1])], {level.at for level in varying}, ends)


def followed(before: Period | None, after: Period | None) -> Period | None:
    """Checks a push against the period before it, and gives the one to check the next against."""
    if before is None or after is None or before.rows.nlevels != after.rows.nlevels:
        return after or before
    levels = range(after.rows.nlevels)
    moved = {at for at in levels if len(levels) > 1 and _differ(before, after, at)}
    varying = before.varying | moved | after.varying
    if len(varying) > 1:
        names = [after.rows.names[at] or at for at in sorted(varying)]
        raise two_levels_vary(names)

    clocks = [at for at in varying or levels if at in before.clocks and at in after.clocks]
    if clocks:
        _check_times(before.clocks[clocks[0]], after.clocks[clocks[0]])
    elif any(after.rows.get_level_values(at).dtype.kind not in "fium" for at in moved):
        warn_unchecked()
    return after._replace(varying=varying)


def _differ(before: Period, after: Period, level: int) -> bool:
    last = before.rows[_LAST:].get_level_values(level)
    first = after.rows[:_LAST].get_level_values(level)
    return not are_same_index(last, first)


def _check_times(old: _Ends, new: _Ends) -> None:
    if old.are_dates != new.are_dates:
        return
    if new.times[_FIRST] < old.times[_LAST]:
        cause = (
            f"the push starts at {new.labels[_FIRST]}, but the last ended at {old.labels[_LAST]}: "
            "push only new rows"
        )
        if new.are_dates:
            raise ValueError(cause)
        warn(f"{cause}. {IF_MEANT}")
    elif new.times[_FIRST] == old.times[_LAST]:
        # With no timestamp in its text, Python shows it once.
        warn(
            "the push starts on the stream's last timestamp, and counts as a new bar. Ticks may do "
            "that, but a candle that is sent again is counted twice: push only finished ones"
        )
