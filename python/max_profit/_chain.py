"""The long positions of many short assets, from one call where one for each would take longer.

Put a price far below all others after each asset, and then one far above. The best plan buys at
the first, so it ends the asset before just as it would end alone. It sells at the second, and
the next asset's first price is then a better entry, as it would be alone.
"""

from ctypes import byref, c_size_t

import numpy as np

from . import _library as c
from ._arrays import Array
from ._market import Market

# From this many assets on, with up to this many bars on average, copying the prices pays.
_MANY, _SHORT = 64, 400
_FAR = 1e150


def positions(market: Market) -> Array | None:
    """Declines other rules, prices that are as far out, and whatever the library refuses."""
    count, bounds = len(market.layout), market.layout.bounds
    if count < _MANY or len(market.bid) > _SHORT * count or len(market.rules) > 1:
        return None
    [rules] = market.rules
    if rules.flags & c.ALLOW_SHORT or rules.min_gap or rules.max_trades != c.UNLIMITED:
        return None
    lows = bounds[1:] + 2 * np.arange(count)
    is_own = np.ones(len(market.bid) + 2 * count, bool)
    is_own[lows] = is_own[lows + 1] = False

    def chained(line: Array) -> object:
        chain = np.empty(len(is_own))
        chain[is_own] = line
        chain[lows], chain[lows + 1] = 1 / _FAR if rules.flags & c.COMPOUND else -_FAR, _FAR
        return c.pointer(chain)

    bid, held = chained(market.bid), np.empty(len(is_own), np.int8)
    ask = bid if market.ask is market.bid else chained(market.ask)
    if c.function("labels")(bid, ask, c_size_t(len(held)), byref(rules), c.pointer(held)):
        return None
    as_planned = held[lows].all() and not (held[lows - 1].any() or held[lows + 1].any())
    return held[is_own] if as_planned else None
