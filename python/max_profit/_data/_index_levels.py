"""Reads a level of a pandas index. Its type says if it holds dates, and text must be ISO 8601."""

import sys
from typing import Any

import numpy as np

from .._warnings import warn
from ._arrays import Array
from ._layout import Layout
from ._pandas_labels import factorized

IF_MEANT = "If the rows are right as they are, drop the index with reset_index(drop=True)"

# A number from this up may be a date such as 20240104 or an epoch time, and is no row number.
_EARLIEST = 19000101
# pandas would take shorter text, such as the "0930" of a clock, for a year.
_SHORTEST_DATE = 6
# What pandas infers for an index of each kind.
_NUMBERS = ("integer", "floating", "mixed-integer-float")
_TEXT = ("string", "bytes", "mixed", "mixed-integer")


class Level:
    """`codes` is a line with the place of each row's label in `labels`, or -1 if it has none."""

    def __init__(self, layout: Layout, at: int) -> None:
        index = layout.table.index
        self.at = at
        self.name = at if index.names[at] is None else index.names[at]
        codes, labels = _codes_and_labels(index, at)
        if labels.dtype.name == "category":
            labels = labels.astype(labels.categories.dtype)
        self.labels = labels
        self.codes = layout.in_line(codes)
        self.is_text = labels.inferred_type in _TEXT
        self.is_numbers = labels.dtype.kind in "fiu" or labels.inferred_type in _NUMBERS

    def times(self) -> Array | None:
        """The labels as dates, as elapsed times or as numbers that may be dates, if they are."""
        if self.is_numbers:
            return _numbers_that_may_be_dates(self.labels)
        try:
            return self._converted()
        except (TypeError, ValueError, OverflowError):
            return None

    def _converted(self) -> Array | None:
        pandas = sys.modules["pandas"]
        labels = self.labels
        inferred = labels.inferred_type
        if isinstance(labels, pandas.DatetimeIndex):
            return np.asarray(labels.tz_convert(None) if labels.tz else labels)
        if labels.dtype.kind == "m" or inferred in ("timedelta", "timedelta64"):
            return np.asarray(pandas.TimedeltaIndex(labels))
        if inferred == "period":
            return np.asarray(pandas.PeriodIndex(labels).to_timestamp())
        if not (self.is_text or labels.dtype.kind == "M" or inferred.startswith("date")):
            return None
        dates = pandas.to_datetime(labels.astype(object), format="ISO8601", utc=True)
        if self.is_text:
            texts = labels[dates.notna()].tolist()
            if any(len(str(text).strip()) < _SHORTEST_DATE for text in texts):
                return None
        return np.asarray(dates.tz_convert(None))


def two_levels_vary(names: list[object], advice_on_assets: str = "pass by=") -> ValueError:
    return ValueError(
        f"levels {' and '.join(map(repr, names))} of the index vary within one asset. If one of "
        f"them names assets, {advice_on_assets}, or select one asset, as a Stream needs. If "
        "together they are the time, as in (day, hour), make one timestamp of them, or call "
        "reset_index(drop=True)"
    )


def warn_unchecked(advice_on_assets: str = "pass by=") -> None:
    warn(
        "the index has labels that are not read as dates, so its order was not checked. Text must "
        "be ISO 8601: parse dates with pandas.to_datetime() and their own format=. For names of "
        f"assets, {advice_on_assets} or transpose the frame. A Stream takes only one asset. "
        + IF_MEANT
    )


def dated_rows(codes: Array, times: Array) -> tuple[Array, Array | slice]:
    """Values that are ordered as the rows' times, and the rows that have one."""
    all_have_times = codes.min() >= 0 and not np.isnan(times[0])
    if all_have_times and np.all(times[1:] > times[:-1]):
        return codes, slice(None)
    # The code -1 picks the item that is added here.
    has_time = np.append(~np.isnan(times), False)
    rows = np.flatnonzero(has_time[codes])
    return times[codes[rows]], rows


def _codes_and_labels(index: Any, at: int) -> tuple[Array, Any]:
    if hasattr(index, "levels"):
        if index.levels[at].dtype.kind != "M":
            index = index.remove_unused_levels()  # A slice keeps the labels of the whole.
        return index.codes[at], index.levels[at]
    if index.dtype.kind in "Mmiuf":
        return np.arange(len(index)), index  # Numbering them would take long.
    codes, labels = factorized(index)
    return codes, labels


def _numbers_that_may_be_dates(labels: Any) -> Array | None:
    is_plain = isinstance(labels.dtype, np.dtype) and labels.dtype != object
    if not is_plain:
        labels = labels.astype(float)
    return np.asarray(labels) if labels.min() >= _EARLIEST else None
