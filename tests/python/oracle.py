"""The best profit by a plain table, in Python's own numbers, and random rules to try."""

import functools
import math


def best(bid, ask=None, *, fee=0, max_trades=None, min_gap=0, min_hold=0, allow_short=False):
    """None is a missing price. Every trade that can be made is tried."""
    ask = bid if ask is None else ask

    @functools.cache
    def onwards(entry, left):
        if entry >= len(bid) or left == 0:
            return 0
        most = onwards(entry + 1, left)
        for end in range(entry + max(min_hold, 1), len(bid)):
            for sell, buy in [(end, entry), (entry, end)][: 1 + allow_short]:
                if bid[sell] is not None and ask[buy] is not None:
                    most = max(most, bid[sell] - ask[buy] - fee + onwards(end + min_gap, left - 1))
        return most

    return onwards(0, math.inf if max_trades is None else max_trades)


def earned(held, bid, ask=None, *, fee=0):
    """What some positions earn, when they end flat."""
    ask, cash = bid if ask is None else ask, 0
    for before, after, sell, buy in zip([0, *held], held, bid, ask, strict=False):
        if after != before:
            cash += (before - after) * (sell if after < before else buy) - fee * abs(after)
    return cash


def any_rules(random):
    return {
        "fee": random.choice([0, 1, 5]),
        "max_trades": random.choice([None, 1, 3]),
        "min_gap": random.choice([0, 0, 2]),
        "allow_short": random.random() < 0.5,
    }
