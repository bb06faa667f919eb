"""The text of the parameters that many calls share, and how it gets into their docstrings."""

import inspect
import textwrap
from collections.abc import Callable
from typing import TypeVar

Call = TypeVar("Call", bound=Callable[..., object])

_PLACE = "{shared parameters}"

_PARAMETERS = {
    "prices": """
        prices : array-like
            The prices, oldest first. A frame or a 2-D array has one asset to a column. NaN, None,
            nulls and masked values are missing bars. With `ask`, these are the bids.""",
    "positions": """
        positions : array-like
            What the strategy held from each bar to the next, from -1 to 1 or as booleans. They must
            be whole when compounding, and may be missing before the first one. A position that is
            open at the end is closed on the last bar that allows it. One series of prices may have
            many columns of positions.""",
    "ask": """
        ask : array-like, optional
            The prices to buy at, in the shape of `prices`.""",
    "by": """
        by : label or array-like, optional
            What tells the assets of a long table apart: the name of an index level, or a key for
            each row.""",
    "max_trades": """
        max_trades : int, optional
            The most round trips that a plan may make. By default there is no limit.""",
    "min_gap": """
        min_gap : int, default 0
            The fewest bars from an exit to the next entry. 2 is a one-day cooldown.""",
    "min_hold": """
        min_hold : int, default 0
            The fewest bars from a trade's entry to its exit. It does not combine with a limit on
            the trades.""",
    "fee": """
        fee : float, default 0
            The cost of a round trip, in price units. Compounding takes none. Many assets may have
            a value each, in a list, a dict or a Series.""",
    "fee_rate": """
        fee_rate : float, default 0
            The cost of each buy and each sale, as a share of the price, so 0.001 is 0.1%. Many
            assets may have a value each, as for `fee`.""",
    "allow_short": """
        allow_short : bool, default False
            Whether a trade may sell first and buy back later.""",
    "compound": """
        compound : bool, default False
            Whether each trade reinvests everything. A profit is then the natural log of the final
            multiple of wealth.""",
}


def documented(call: Call) -> Call:
    """Replaces the docstring's line `{shared parameters}`, with the text of those that the call
    takes and does not describe itself."""
    if call.__doc__ is None:  # python -OO
        return call
    own_text = inspect.cleandoc(call.__doc__)
    texts = []
    for name in inspect.signature(call).parameters:
        if name in _PARAMETERS and f"\n{name} : " not in own_text:
            texts.append(textwrap.dedent(_PARAMETERS[name]).strip())
    call.__doc__ = own_text.replace(_PLACE, "\n".join(texts))
    return call
