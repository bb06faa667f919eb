"""Reads a level of a pandas index. Its type says if it holds dates, and text must be ISO 8601."""

import contextlib
import sys

import numpy as np

from ._arrays import Array
from ._layout import Layout

# A number from this up may be a date such as 20240104 or an epoch time, and is no row number.
_EARLIEST = 19000101
_NUMBERS = ("integer", "floating", "mixed-integer-float")


class Level:
    """`codes` is a line with the place of each row's label in `labels`, or -1 if it has none."""

    def __init__(self, layout: Layout, at: int) -> None:
        index = layout.table.index
        self.name = at if index.names[at] is None else index.names[at]
        if hasattr(index, "levels"):
            if index.levels[at].dtype.kind != "M":
                index = index.remove_unused_levels()  # A slice keeps the labels of the whole.
            codes, labels = index.codes[at], index.levels[at]
        elif index.dtype.kind in "Mmiuf":
            codes, labels = np.arange(len(index)), index  # Numbering them would take long.
        else:
            codes, labels = index.factorize()
        if labels.dtype.name == "category":
            labels = labels.astype(labels.categories.dtype)
        self.labels, self.codes = labels, layout.in_line(codes)
        self.is_text = labels.inferred_type in ("string", "bytes", "mixed", "mixed-integer")
        self.is_numbers = labels.dtype.kind in "fiu" or labels.inferred_type in _NUMBERS

    def times(self) -> Array | None:
        """The labels as dates, as elapsed times or as numbers that may be dates, if they are."""
        pandas, labels = sys.modules["pandas"], self.labels
        if self.is_numbers:
            is_plain = isinstance(labels.dtype, np.dtype) and labels.dtype != object
            labels = labels if is_plain else labels.astype(float)
            return np.asarray(labels) if labels.min() >= _EARLIEST else None
        if isinstance(labels, pandas.DatetimeIndex):
            return np.asarray(labels.tz_convert(None) if labels.tz else labels)
        with contextlib.suppress(TypeError, ValueError, OverflowError):
            if labels.dtype.kind == "m" or labels.inferred_type in ("timedelta", "timedelta64"):
                return np.asarray(pandas.TimedeltaIndex(labels))
            if labels.inferred_type == "period":
                return np.asarray(pandas.PeriodIndex(labels).to_timestamp())
            if self.is_text or labels.dtype.kind == "M" or labels.inferred_type.startswith("date"):
                dates = pandas.to_datetime(labels.astype(object), format="ISO8601", utc=True)
                texts = labels[dates.notna()].tolist() if self.is_text else []
                # pandas takes the "0930" of a clock for a year.
                if all(len(str(text).strip()) >= 6 for text in texts):
                    return np.asarray(dates.tz_convert(None))
        return None
