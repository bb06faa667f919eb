"""Turns a status into an error that names the price or the rule at fault."""

from ctypes import byref, c_size_t
from itertools import pairwise

import numpy as np

from .._data._arrays import Array
from .._native import _header as c
from ._market import Market


def refusal(market: Market, status: int, case: int) -> c.MaxProfitError:
    if status in (c.INFINITE_PRICE, c.NON_POSITIVE_PRICE, c.CROSSED_QUOTE):
        faults = _first_faults(market, status)
        return c.refusal(status, market.layout.first(faults, market.table))
    if status == c.OVERFLOW:
        return c.refusal(status, market.place_of(case))
    rule, cause = of_rules(status, market.rules_of(case))
    return c.refusal(status, market.place_of_rule(case, rule), cause)


def _first_faults(market: Market, status: int) -> Array:
    """A line that is true on the first bad bar of each asset that is refused with this status."""
    faults = np.zeros(len(market.bid), bool)
    bar = c_size_t()
    for asset, (start, end) in enumerate(pairwise(market.layout.bounds.tolist())):
        bid, ask = c.pointer(market.bid[start:end]), c.pointer(market.ask[start:end])
        rules = byref(market.rules_of(asset))
        if c.function("check")(bid, ask, c_size_t(end - start), rules, None, byref(bar)) == status:
            faults[start + bar.value] = True
    return faults


def of_rules(status: int, rules: c.CRules) -> tuple[str, str]:
    """The rule at fault, and the cause where the library's message has to list several."""
    if status == c.BAD_FEE:
        return "fee", ""
    if status == c.BAD_FEE_RATE:
        return "fee_rate", ""
    if status != c.CONFLICTING_RULES:
        return "", ""
    if rules.fee and rules.flags & c.COMPOUND:
        return "fee", "compounding takes no fixed fee: use fee_rate"
    other_rule = "min_hold" if rules.min_hold > 1 else "compounding with shorts"
    return "max_trades", f"{other_rule} takes no trade limit: leave max_trades unlimited"
