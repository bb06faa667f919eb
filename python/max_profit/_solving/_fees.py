"""Reads a fee that is one number, or that has a value for each asset."""

import contextlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .._data._arrays import as_list
from .._data._layout import Layout
from .._data._pandas_labels import are_same_index
from .._warnings import warn

_HINT = "give one for each column or key, or fold costs that vary by bar into ask="


def number(name: str, value: Any) -> float:
    if not isinstance(value, bool | np.bool_ | str | bytes):
        with contextlib.suppress(TypeError):
            return float(value)
    raise TypeError(f"{name} must be a number, or one for each asset, not {value!r}")


def are_many(fee: Any) -> bool:
    if isinstance(fee, str | bytes):
        return False
    return hasattr(fee, "__len__") and getattr(fee, "ndim", 1) > 0


def in_order(name: str, fees: Any, assets: Layout) -> Sequence[Any]:
    """A fee for each asset."""
    rows = assets.table.bars
    if len(fees) == rows and rows != len(assets) and _are_by_row(fees, assets.table.index):
        raise ValueError(f"{name} has a value for each row: {_HINT}")
    if isinstance(fees, Mapping) or _is_series(fees):
        return _by_label(name, fees, assets)
    if len(fees) != len(assets):
        raise ValueError(f"{name} has {len(fees)} values for {len(assets)} assets: {_HINT}")
    if not assets.has_one_order():
        raise ValueError(
            f"the keys do not come in sorted order, so pass {name} as a dict or a Series by key"
        )
    return list(as_list(fees))


def _by_label(name: str, fees: Any, assets: Layout) -> list[Any]:
    by_label = dict(fees.items())
    if len(by_label) < len(fees):
        raise ValueError(f"{name} has labels that repeat: {_HINT}")
    for label in assets.labels:
        if label not in by_label:
            raise ValueError(f"{name} has no value for {label!r}: {_HINT}")
    has_spare_values = len(fees) > len(assets)
    if has_spare_values and _has_integer_labels(fees) and fees.index.name is None:
        warn(f"{name} has spare values, and labels that are read as keys and not rows: {_HINT}")
    return [by_label[label] for label in assets.labels]


def _are_by_row(fees: Any, rows: Any) -> bool:
    """Whether as many fees as there are rows have no labels, or those of rows."""
    if not _is_series(fees):
        return not isinstance(fees, Mapping)
    if rows is None:
        return _has_integer_labels(fees)
    has_row_numbers = list(fees.index) == list(range(len(rows)))
    return has_row_numbers or are_same_index(fees.index, rows)


def _is_series(fees: Any) -> bool:
    return hasattr(fees, "loc")


def _has_integer_labels(fees: Any) -> bool:
    return _is_series(fees) and fees.index.dtype.kind in "iu"
