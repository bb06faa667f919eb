"""The library says what is wrong, and this finds the price or the rule that is."""

import numpy as np

from . import _library as c
from ._market import Market


def refusal(market: Market, status: int, asset: int, caller: str = "") -> c.MaxProfitError:
    bid, ask = market.bid, market.ask
    if status == c.INFINITE_PRICE:
        faults = np.isinf(bid) | np.isinf(ask)
    elif status == c.NON_POSITIVE_PRICE:
        faults = (bid <= 0) | (ask <= 0)
    elif status == c.CROSSED_QUOTE:
        faults = bid > ask
    else:
        is_own = status == c.OVERFLOW or len(market.rules) == len(market.layout) > 1
        cause = of_rules(status, market.rules_of(asset), caller or "this call")
        return c.refusal(status, market.layout.place(asset) if is_own else "", cause)
    return c.refusal(status, market.layout.first(faults, market.table))


def of_rules(status: int, rules: c.CRules, caller: str) -> str:
    """The one cause that applies, where the library's message has to list several."""
    if status == c.UNSUPPORTED_RULES:
        if rules.min_hold > 1:
            return f"{caller} takes no minimum hold: leave out min_hold"
        return f"{caller} takes no trade limit and no gap: leave out max_trades and min_gap"
    if status != c.CONFLICTING_RULES:
        return ""
    if rules.fee and rules.flags & c.COMPOUND:
        return "compounding takes no fixed fee: use fee_rate"
    if rules.max_trades == c.UNLIMITED:
        return f"{caller} takes no shorts when compounding: leave out allow_short or compound"
    rule = "min_hold" if rules.min_hold > 1 else "compounding with shorts"
    return f"{rule} takes no trade limit: leave max_trades unlimited"
