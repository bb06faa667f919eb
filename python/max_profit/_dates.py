"""Finds out what the labels of a pandas index are, and reads those that are dates."""

import re
import sys
from typing import Any, Literal, NamedTuple

import numpy as np

from ._arrays import Array

# A number from this up may be a date such as 20240104 or an epoch time, and is no row number.
_EARLIEST = 19000101

# Text is slow to parse, so at most this many distinct labels are. Every row that has one counts.
_SAMPLE = 256

# The parser would take many a ticker for a date, such as MAR or 7203.
_DATE_LIKE = re.compile(
    r"\b(19|20)\d\d(\d\d)*(?!\d)|\d[-/.:]\d|\d\W*[a-z]{3}|[a-z]{3}\W+\d", re.IGNORECASE
)
_DAY_AND_MONTH = re.compile(r"^\s*(\d\d?)([-/.])(\d\d?)(?=\2)")

# A time is of the day, or elapsed. A stamp is a number that may be a date.
Kind = Literal["date", "time", "stamp", "text", "other"]


class Level(NamedTuple):
    """One level of an index."""

    name: object  # its position, if it has none
    kind: Kind
    # Each way to read the labels as times, with NaT where unknown.
    # Text has two, as it may have its day or its month first.
    readings: list[Array]
    codes: Array | None  # the label of each row, or -1; None if there is a label for each row
    is_text: bool


def levels(index: Any, without: int | None = None) -> list[Level]:
    if index.nlevels > 1:
        parts = list(zip(index.levels, index.codes, strict=True))
    elif isinstance(index.dtype, np.dtype) and index.dtype != object or hasattr(index, "tz"):
        parts = [(index, None)]
    else:
        parts = [index.factorize()[::-1]]
    found = []
    for at, (name, (labels, codes)) in enumerate(zip(index.names, parts, strict=True)):
        if at == without:
            continue
        if labels.dtype.name == "category":
            labels = labels.astype(labels.categories.dtype)
        is_text = labels.inferred_type == "string"
        kind, readings = _read_text(labels) if is_text else _read(labels)
        found.append(Level(at if name is None else name, kind, readings, codes, is_text))
    return found


def _read(labels: Any) -> tuple[Kind, list[Array]]:
    pandas = sys.modules["pandas"]
    if labels.dtype.kind in "fiu":
        is_stamp = len(labels) > 0 and labels.min() >= _EARLIEST
        return ("stamp", [np.asarray(labels)]) if is_stamp else ("other", [])
    if isinstance(labels, pandas.DatetimeIndex):
        return "date", [np.asarray(labels.tz_convert(None) if labels.tz else labels)]
    if labels.inferred_type == "period":
        return "date", [pandas.PeriodIndex(labels).to_timestamp().to_numpy()]
    if labels.dtype.kind == "m" or labels.inferred_type in ("timedelta", "timedelta64"):
        return "time", [pandas.TimedeltaIndex(labels).to_numpy()]
    if labels.dtype.kind == "M" or labels.inferred_type in ("date", "datetime", "datetime64"):
        return "date", [_parsed(labels.astype(object))]
    return "other", []


def _read_text(labels: Any) -> tuple[Kind, list[Array]]:
    sample = np.linspace(0, len(labels) - 1, min(len(labels), _SAMPLE)).round().astype(int)
    sampled = labels[sample].tolist()
    texts = [text if _DATE_LIKE.search(text) else "" for text in sampled]
    if not any(texts):
        return "text", []
    parsed = _parsed(texts + [_DAY_AND_MONTH.sub(r"\3\2\1", text) for text in texts]).reshape(2, -1)
    if 2 * np.count_nonzero(~np.isnat(parsed[0])) <= sum(map(bool, sampled)):
        return "text", []
    readings = np.full((2, len(labels)), "NaT", parsed.dtype)
    readings[:, sample] = parsed
    return "time" if re.match(r"\s*\d\d?:", max(texts)) else "date", list(readings)


def _parsed(labels: Any) -> Array:
    dates = sys.modules["pandas"].to_datetime(labels, errors="coerce", format="mixed", utc=True)
    return np.asarray(dates.tz_convert(None))
