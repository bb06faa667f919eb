"""The library says what is wrong, and this finds the price or the rule that is."""

import numpy as np

from .._native import _header as c
from ._market import Market


def refusal(market: Market, status: int, case: int) -> c.MaxProfitError:
    bid, ask = market.bid, market.ask
    if status == c.INFINITE_PRICE:
        faults = np.isinf(bid) | np.isinf(ask)
    elif status == c.NON_POSITIVE_PRICE:
        faults = (bid <= 0) | (ask <= 0)
    elif status == c.CROSSED_QUOTE:
        faults = bid > ask
    elif status == c.OVERFLOW:
        return c.refusal(status, market.place_of(case))
    else:
        rule, cause = of_rules(status, market.rules_of(case))
        return c.refusal(status, market.place_of_rule(case, rule), cause)
    return c.refusal(status, market.layout.first(faults, market.table))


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
