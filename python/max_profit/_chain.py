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

# From this many assets on, with up to this many bars each, copying the prices pays.
_MANY_ASSETS, _FEW_BARS = 32, 1000
# The prices copied at a time, so that the copy stays in the cache and needs no fresh pages.
_BATCH = 2**16
_FAR = 1e150


def positions(market: Market) -> Array | None:
    """Declines other shapes and rules, prices that are as far out, and what the library refuses."""
    count, bounds, rules = len(market.layout), market.layout.bounds, market.rules
    if count < _MANY_ASSETS or not 0 < (bars := int(bounds[1])) <= _FEW_BARS or len(rules) > 1:
        return None
    is_long_only = not market.flags & c.ALLOW_SHORT
    is_spaced = rules[0].min_gap > 0 or rules[0].min_hold > 1
    is_unbounded = rules[0].max_trades == c.UNLIMITED and not is_spaced
    if not (is_long_only and is_unbounded and np.all(np.diff(bounds) == bars)):
        return None

    sides = [market.bid] if market.ask is market.bid else [market.bid, market.ask]
    held, batch = np.empty((count, bars), np.int8), min(count, _BATCH // bars)
    chains, labels = np.empty((len(sides), batch, bars + 2)), np.empty((batch, bars + 2), np.int8)
    chains[..., bars:] = 1 / _FAR if market.flags & c.COMPOUND else -_FAR, _FAR
    bid, ask, output = c.pointer(chains[0]), c.pointer(chains[-1]), c.pointer(labels)
    for first in range(0, count, batch):
        own = labels[: count - first]
        for chain, side in zip(chains, sides, strict=True):
            chain[: len(own), :bars] = side.reshape(count, bars)[first : first + batch]
        status = c.function("labels")(bid, ask, c_size_t(own.size), byref(rules[0]), output)
        if status or np.any(own[:, -3:] != (0, 1, 0)):
            return None
        held[first : first + batch] = own[:, :bars]
    return held.reshape(-1)
