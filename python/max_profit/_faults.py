"""The library says what is wrong, and this finds the price or the rule that is."""

import numpy as np

from . import _library as c
from ._market import Market


def refusal(market: Market, status: int, case: int, function: str = "") -> c.MaxProfitError:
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
        rules = c.CRules.from_buffer_copy(market.rules_of(case))
        caller = "this call"
        if function == "settled_at":
            caller = "settled_at, or settled=True,"
            rules.min_gap = rules.min_hold = 0  # It takes those, so they are not at fault.
        rule, cause = of_rules(status, rules, caller)
        return c.refusal(status, market.place_of(case, rule), cause)
    return c.refusal(status, market.layout.first(faults, market.table))


def of_rules(status: int, rules: c.CRules, caller: str) -> tuple[str, str]:
    """The rule at fault, and the cause where the library's message has to list several."""
    has_limit = rules.max_trades != c.UNLIMITED
    if status == c.UNSUPPORTED_RULES:
        given = [
            ("max_trades", "no trade limit", has_limit),
            ("min_gap", "no gap", rules.min_gap > 0),
            ("min_hold", "no minimum hold", rules.min_hold > 1),
        ]
        names, words = (" and ".join(own[at] for own in given if own[2]) for at in (0, 1))
        return names, f"{caller} takes {words}: leave out {names}"
    if status != c.CONFLICTING_RULES:
        return {c.BAD_FEE: "fee", c.BAD_FEE_RATE: "fee_rate"}.get(status, ""), ""
    if rules.fee and rules.flags & c.COMPOUND:
        return "fee", "compounding takes no fixed fee: use fee_rate"
    if not has_limit:
        cause = "takes no shorts when compounding: leave out allow_short or compound"
        return "allow_short", f"{caller} {cause}"
    rule = "min_hold" if rules.min_hold > 1 else "compounding with shorts"
    return "max_trades", f"{rule} takes no trade limit: leave max_trades unlimited"
