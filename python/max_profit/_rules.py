"""Reads the keywords that are rules."""

import contextlib
import ctypes
import functools
import operator
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

import numpy as np

from . import _library as c
from ._arrays import as_list
from ._layout import Layout
from ._warnings import warn


class Rules(TypedDict, total=False):
    """The keyword arguments of every call. The default is no limits and no costs.

    Either fee may also have a value for each asset: in order, or by label in a Series or a dict.
    """

    max_trades: int | None  # round trips; None is any number
    min_gap: int  # bars from an exit to the next entry; 2 is a one-day cooldown
    min_hold: int  # bars from a trade's entry to its exit
    fee: float | Any  # per round trip, in price units
    fee_rate: float | Any  # per side, as a share of |price|
    allow_short: bool
    compound: bool  # reinvest everything; the profit is the log of the final multiple


class Terms(NamedTuple):
    """The rules that all assets share, and the fees that have a value for each."""

    shared: c.CRules
    fees: dict[str, Any]

    @property
    def has_limit(self) -> bool:
        """A limit may cut through equal trades, where ticks and doubles need not choose alike."""
        return bool(self.shared.max_trades != c.UNLIMITED)

    def for_each(self, assets: Layout) -> list[c.CRules]:
        """The rules of each asset, or one set for all."""
        if not self.fees:
            return [self.shared]
        each = [c.CRules.from_buffer_copy(self.shared) for _ in assets.labels]
        for name, fees in self.fees.items():
            for rules, fee in zip(each, _in_order(name, fees, assets), strict=True):
                setattr(rules, name, _fee(name, fee))
        return each


def terms(rules: dict[str, Any]) -> Terms:
    try:
        return _remembered(**rules)
    except TypeError:
        pass  # Fees for each asset cannot be hashed. Any other fault is raised again.
    return _read(**rules)


def _read(**rules: Any) -> Terms:
    for name in sorted(rules.keys() - Rules.__optional_keys__):
        # polars looks for these words, which are Python's own.
        known = ", ".join(Rules.__annotations__)
        raise TypeError(f"got an unexpected keyword argument {name!r}: the rules are {known}")
    fees = {name: rules.pop(name) for name in ("fee", "fee_rate") if _are_many(rules.get(name))}
    limit = rules.get("max_trades")
    shared = c.CRules(
        ctypes.sizeof(c.CRules),
        c.UNLIMITED if limit is None else size("max_trades", limit),
        size("min_gap", rules.get("min_gap", 0)),
        _fee("fee", rules.get("fee", 0)),
        _fee("fee_rate", rules.get("fee_rate", 0)),
        c.ALLOW_SHORT * flag("allow_short", rules.get("allow_short"))
        + c.COMPOUND * flag("compound", rules.get("compound")),
        size("min_hold", rules.get("min_hold", 0)),
        0x4D505231,
    )
    return Terms(shared, fees)


# Reading them takes longer than the library does on a short series.
_remembered = functools.lru_cache(typed=True)(_read)


def flag(name: str, value: Any) -> bool:
    with contextlib.suppress(TypeError, ValueError):
        if np.ndim(value) == 0 and value in (None, False, True):
            return bool(value)
    raise TypeError(f"{name} must be True or False, not {value!r}")


def size(name: str, value: Any) -> int:
    with contextlib.suppress(TypeError):
        if not isinstance(value, bool | np.bool_):
            if operator.index(value) < 0:
                raise ValueError(f"{name} must be 0 or more, not {value}")
            return min(operator.index(value), c.UNLIMITED)
    raise TypeError(f"{name} must be an integer, not {value!r}")


def _fee(name: str, value: Any) -> float:
    with contextlib.suppress(TypeError):
        if not isinstance(value, bool | np.bool_ | str | bytes):
            return float(value)
    raise TypeError(f"{name} must be a number, or one for each asset, not {value!r}")


def _are_many(fee: Any) -> bool:
    is_sized = hasattr(fee, "__len__") and getattr(fee, "ndim", 1) > 0
    return is_sized and not isinstance(fee, str | bytes)


def _in_order(name: str, fees: Any, assets: Layout) -> Sequence[Any]:
    hint = "give one for each column or key, or fold costs that vary by bar into ask="
    if len(fees) == assets.table.bars != len(assets) and _are_by_row(fees, assets.table.index):
        raise ValueError(f"{name} has a value for each row: {hint}")
    if isinstance(fees, Mapping) or hasattr(fees, "loc"):
        by_label = dict(fees.items())
        if len(by_label) < len(fees):
            raise ValueError(f"{name} has labels that repeat: {hint}")
        for label in assets.labels:
            if label not in by_label:
                raise ValueError(f"{name} has no value for {label!r}: {hint}")
        if len(fees) > len(assets) and _has_row_numbers(fees) and fees.index.name is None:
            warn(f"{name} has spare values, and labels that are read as keys and not rows: {hint}")
        return [by_label[label] for label in assets.labels]
    if len(fees) != len(assets.labels):
        raise ValueError(f"{name} has {len(fees)} values for {len(assets.labels)} assets: {hint}")
    if not assets.has_one_order():
        raise ValueError(
            f"the keys do not come in sorted order, so pass {name} as a dict or a Series by key"
        )
    return list(as_list(fees))


def _are_by_row(fees: Any, rows: Any) -> bool:
    """Whether as many fees as there are rows have no labels, or those of rows."""
    if not hasattr(fees, "loc"):
        return not isinstance(fees, Mapping)
    if rows is None:
        return _has_row_numbers(fees)
    return bool(fees.index.equals(rows) or list(fees.index) == list(range(len(rows))))


def _has_row_numbers(fees: Any) -> bool:
    return hasattr(fees, "loc") and fees.index.dtype.kind in "iu"
