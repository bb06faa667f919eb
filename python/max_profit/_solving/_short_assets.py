"""The long positions of many short assets, from one call where one for each would take longer.

Put a price far below all others after each asset, and then one far above. The best plan buys at
the first, so it ends the asset before just as it would end alone. It sells at the second, and
the next asset's first price is then a better entry, as it would be alone.
"""

from ctypes import byref, c_size_t

import numpy as np

from .._data._arrays import Array
from .._native import _header as c
from ._market import Market

# From this many assets on, with up to this many bars each, copying the prices pays.
_MANY_ASSETS = 32
_FEW_BARS = 1000
# The prices copied at a time, so that the copy stays in the cache and needs no fresh pages.
_BATCH = 2**16
_FAR = 1e150
# The labels of an asset's last bar and of the two prices after it, if the chain has worked.
_LINK = (0, 1, 0)


def positions(market: Market) -> Array | None:
    """Declines other shapes and rules, prices that are as far out, and what the library refuses."""
    if not _can_chain(market):
        return None
    assets = len(market.layout)
    bars = int(market.layout.bounds[1])
    batch = min(assets, _BATCH // bars)
    sides = [market.bid] if market.ask is market.bid else [market.bid, market.ask]

    chains = np.empty((len(sides), batch, bars + 2))
    chains[..., bars] = 1 / _FAR if market.flags & c.COMPOUND else -_FAR
    chains[..., bars + 1] = _FAR
    labels = np.empty((batch, bars + 2), np.int8)
    bid = c.pointer(chains[0])
    ask = c.pointer(chains[-1])
    rules = byref(market.rules[0])
    output = c.pointer(labels)

    held = np.empty((assets, bars), np.int8)
    for first in range(0, assets, batch):
        count = min(batch, assets - first)
        for chain, side in zip(chains, sides, strict=True):
            chain[:count, :bars] = side.reshape(assets, bars)[first : first + count]
        length = c_size_t(count * (bars + 2))
        status = c.function("labels")(bid, ask, length, rules, output)
        if status != c.OK or np.any(labels[:count, -len(_LINK) :] != _LINK):
            return None
        held[first : first + count] = labels[:count, :bars]
    return held.reshape(-1)


def _can_chain(market: Market) -> bool:
    if len(market.layout) < _MANY_ASSETS or len(market.rules) > 1:
        return False
    rules = market.rules[0]
    is_bounded = rules.max_trades != c.UNLIMITED or rules.min_gap > 0 or rules.min_hold > 1
    if is_bounded or market.flags & c.ALLOW_SHORT:
        return False
    sizes = market.layout.sizes
    return bool(0 < sizes[0] <= _FEW_BARS and np.all(sizes == sizes[0]))
