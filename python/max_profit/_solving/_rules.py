"""Reads the keywords that are rules, and refuses those that a call does not take."""

import contextlib
import ctypes
import functools
import inspect
import operator
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, ParamSpec, SupportsFloat, TypeAlias, TypedDict, TypeVar

import numpy as np

from .._data._layout import Layout
from .._native import _header as c
from . import _fees

# One number, or one for each asset: in order, or by label in a Series or a dict.
Fees: TypeAlias = SupportsFloat | Iterable[SupportsFloat] | Mapping[Any, SupportsFloat]

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


class Rules(TypedDict, total=False):
    """A type for a dict of rules, to unpack into a call that takes them all, such as `profit`.

    `help(profit)` says what each rule means.
    """

    max_trades: int | None
    min_gap: int
    min_hold: int
    fee: Fees
    fee_rate: Fees
    allow_short: bool
    compound: bool


class Terms(NamedTuple):
    """The rules that all assets share, and the fees that have a value for each."""

    shared: c.CRules
    fees: dict[str, Any]

    @property
    def has_limit(self) -> bool:
        """A limit may cut through equal trades, where ticks and doubles need not choose alike."""
        return bool(self.shared.max_trades != c.UNLIMITED)

    @property
    def is_all_in(self) -> bool:
        """Whether they compound with shorts."""
        return bool(self.shared.flags == c.ALLOW_SHORT | c.COMPOUND)

    def for_each(self, assets: Layout) -> list[c.CRules]:
        """The rules of each asset, or one set for all."""
        if not self.fees:
            return [self.shared]
        each = [c.CRules.from_buffer_copy(self.shared) for _ in range(len(assets))]
        for name, fees in self.fees.items():
            for rules, fee in zip(each, _fees.in_order(name, fees, assets), strict=True):
                setattr(rules, name, _fees.number(name, fee))
        return each


def terms(
    fee: object,
    fee_rate: object,
    allow_short: object,
    compound: object,
    min_gap: object = 0,
    min_hold: object = 0,
    max_trades: object = None,
) -> Terms:
    rules: Any = (fee, fee_rate, allow_short, compound, min_gap, min_hold, max_trades)
    try:
        return _remembered(*rules)
    except TypeError:
        pass  # Fees for each asset cannot be hashed. Any other fault is raised again.
    return _read(*rules)


def _read(
    fee: object,
    fee_rate: object,
    allow_short: object,
    compound: object,
    min_gap: object,
    min_hold: object,
    max_trades: object,
) -> Terms:
    shared = c.CRules()
    struct_size = ctypes.c_size_t(ctypes.sizeof(shared))
    if status := c.function("rules_init")(ctypes.byref(shared), struct_size):
        raise c.refusal(status)
    shared.max_trades = _limit(max_trades)
    shared.min_gap = size("min_gap", min_gap)
    shared.min_hold = size("min_hold", min_hold)
    if flag("allow_short", allow_short):
        shared.flags |= c.ALLOW_SHORT
    if flag("compound", compound):
        shared.flags |= c.COMPOUND
    for_each_asset = {}
    for name, value in [("fee", fee), ("fee_rate", fee_rate)]:
        if _fees.are_many(value):
            for_each_asset[name] = value
        else:
            setattr(shared, name, _fees.number(name, value))
    return Terms(shared, for_each_asset)


# Reading them takes longer than the library does on a short series.
_remembered = functools.lru_cache(typed=True)(_read)


def flag(name: str, value: Any) -> bool:
    with contextlib.suppress(TypeError, ValueError):
        if np.ndim(value) == 0 and value in (None, False, True):
            return bool(value)
    raise TypeError(f"{name} must be True or False, not {value!r}")


def size(name: str, value: Any) -> int:
    if isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    try:
        whole = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if whole < 0:
        raise ValueError(f"{name} must be 0 or more, not {value}")
    return min(whole, c.UNLIMITED)


def _limit(max_trades: object) -> int:
    """As in C, every limit from the largest signed size up is no limit."""
    if max_trades is None:
        return c.UNLIMITED
    limit = size("max_trades", max_trades)
    return limit if limit < sys.maxsize else c.UNLIMITED


class _Bound(NamedTuple):
    """A rule that only some calls take."""

    words: str
    calls: str
    is_on: Callable[[object], bool]


_BOUNDS = {
    "max_trades": _Bound(
        "no trade limit",
        "profit, trades, positions and labels",
        lambda value: _limit(value) != c.UNLIMITED,
    ),
    "min_gap": _Bound(
        "no gap",
        "profit, trades, positions, labels and settled_at",
        lambda value: size("min_gap", value) > 0,
    ),
    "min_hold": _Bound(
        "no minimum hold",
        "profit, trades, positions, labels and settled_at",
        lambda value: size("min_hold", value) > 1,
    ),
}


def refuse_bounds(caller: str, given: dict[str, object]) -> None:
    """Refuses the limit, gap or hold among `given`, unless its value means no rule."""
    names = [name for name, value in given.items() if _BOUNDS[name].is_on(value)]
    if not names:
        return
    words = " and ".join(_BOUNDS[name].words for name in names)
    cause = f"{caller} takes {words}: leave out {' and '.join(names)}"
    for name in names:
        cause += f". The calls that take {name} are {_BOUNDS[name].calls}"
    raise c.refusal(c.UNSUPPORTED_RULES, cause=cause)


def refuse_all_in(caller: str, rules: Terms) -> None:
    if rules.is_all_in:
        raise c.refusal(
            c.CONFLICTING_RULES,
            cause=f"{caller} takes no shorts when compounding: leave out allow_short or compound. "
            "The calls that take both are profit, trades, positions, labels, frontier, regret and "
            "summary",
        )


def refusing_other_rules(
    caller: str,
) -> Callable[[Callable[Parameters, Result]], Callable[Parameters, Result]]:
    """For a call whose signature lacks some rules. One dict of rules may serve many calls, so a
    rule that is turned off is let through. Any other gets a better message than Python's."""

    def decorate(call: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
        parameters = inspect.signature(call).parameters
        other_rules = [name for name in _BOUNDS if name not in parameters]

        @functools.wraps(call)
        def checked(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
            given = {name: keywords.pop(name) for name in other_rules if name in keywords}
            refuse_bounds(caller, given)
            return call(*arguments, **keywords)

        return checked

    return decorate
