"""Checks, by their pandas indexes, that each push to a stream comes after the one before."""

from typing import Any, NamedTuple

import numpy as np

from .._warnings import warn
from ._arrays import Array
from ._index_levels import IF_MEANT, Level, dated_rows, warn_unchecked

_FIRST, _LAST = 0, 1


class _Ends(NamedTuple):
    """The first and the last row of a push, in one level that has times."""

    times: Array
    labels: Any
    rows: Any  # their labels in all levels
    is_sure: bool  # whether every level before was read

    @property
    def are_dates(self) -> bool:
        return self.times.dtype.kind == "M"


Period = list[_Ends]


def period_of(index: Any, levels: list[Level], times: dict[Level, Array]) -> Period:
    """Elapsed times are left out, as they may start again each day."""
    period: Period = []
    for level, own_times in times.items():
        _, dated = dated_rows(level.codes, own_times)
        rows = np.arange(len(index))[dated]
        if not len(rows) or own_times.dtype.kind == "m":
            continue
        ends = rows[[0, -1]]
        codes = level.codes[ends]
        is_sure = len(period) == levels.index(level)
        period.append(_Ends(own_times[codes], level.labels[codes], index[ends], is_sure))
    return period


def check_follows(before: Period, after: Period) -> None:
    """The first level in which the two pushes differ decides."""
    kinds_before = [ends.are_dates for ends in before]
    kinds_after = [ends.are_dates for ends in after]
    if not after or kinds_before != kinds_after:
        return
    for old, new in zip(before, after, strict=True):
        if new.times[_FIRST] < old.times[_LAST]:
            _report_going_back(old, new)
        if new.times[_FIRST] != old.times[_LAST]:
            return

    last_rows = before[-1].rows
    new_rows = after[-1].rows
    if new_rows.nlevels > 1 and new_rows[_FIRST] != last_rows[_LAST]:
        warn_unchecked()  # They differ in a level that was not read.
    else:
        # With no timestamp in its text, Python shows it once.
        warn(
            "the push starts on the stream's last timestamp, and counts as a new bar. Ticks may do "
            "that, but a candle that is sent again is counted twice: push only finished ones"
        )


def _report_going_back(old: _Ends, new: _Ends) -> None:
    cause = f"the push starts at {new.labels[_FIRST]}, but the last ended at {old.labels[_LAST]}"
    if not (old.is_sure and new.is_sure):
        cause += ". Unless a level before it, which was not read, has moved on"
    elif new.are_dates:
        raise ValueError(f"{cause}: push only new rows")
    warn(f"{cause}: push only new rows. {IF_MEANT}")
