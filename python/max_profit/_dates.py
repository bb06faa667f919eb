"""Checks that a pandas index of dates runs oldest first."""

import sys
import warnings
from typing import Any

_DATES = ("date", "datetime", "datetime64", "period", "timedelta", "timedelta64")


def check_order(index: Any) -> None:
    """Refuses dates that run newest first, and warns of others that are out of order."""
    for level in range(index.nlevels):
        labels = index.get_level_values(level)
        if readings := _as_dates(labels):
            break
    else:
        return
    if any(dates.is_monotonic_increasing for dates in readings):
        return
    fix = "call sort_index() first"
    if labels.inferred_type == "string":
        fix = "parse the index with pandas.to_datetime(), then call sort_index()"
    if any(dates.is_monotonic_decreasing for dates in readings):
        raise ValueError(f"the dates run newest first, but prices must come oldest first: {fix}")
    warnings.warn(f"the dates are out of order, and are read as they stand: {fix}", stacklevel=4)


def _as_dates(labels: Any) -> list[Any]:
    """Each way to read all the labels as dates. Text may have its day or its month first."""
    if labels.dtype.kind in "fiu":
        return []
    labels = labels.dropna() if labels.hasnans else labels
    if labels.dtype == "category":
        labels = labels.astype(labels.categories.dtype)
    if labels.dtype.kind in "mM" or labels.inferred_type in _DATES:
        return [labels]
    if labels.inferred_type != "string":
        return []
    iso = _parsed(labels, format="ISO8601")
    return iso or _parsed(labels, dayfirst=False) + _parsed(labels, dayfirst=True)


def _parsed(texts: Any, **options: object) -> list[Any]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return [sys.modules["pandas"].to_datetime(texts, utc=True, **options).dropna()]
    except ValueError:
        return []
