"""Warns of a price of 0 that may stand for a missing bar."""

import numpy as np

from .._data._arrays import Array
from .._data._layout import Layout
from .._data._table import Table
from .._warnings import warn
from . import _integers


def check(layout: Layout, quoted: Table) -> None:
    """A lowest price of 0 is more often a feed's mark for a missing bar than a real one."""
    if not quoted.can_be_null:
        return
    if isinstance(quoted.columns, np.ndarray) and _lowest(quoted.columns) > 0:
        return
    for asset, prices in enumerate(layout.split(quoted.columns)):
        if _lowest(prices) == 0:
            place = layout.place(asset, int(np.argmax(prices == 0)))
            warn(
                f"{place}the lowest value of the {quoted.what} is 0, and is dealt at as a price: "
                "if it marks a bar with no price, write NaN instead"
            )
            return


def _lowest(prices: Array) -> float:
    """At most 1."""
    lowest: float = np.fmin.reduce(_integers.known(prices), axis=None, initial=1)
    return lowest
