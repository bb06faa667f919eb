"""With perfect hindsight, the most that a price series could have earned, and by which trades.

    >>> profit([7, 1, 5, 3, 6, 4], fee=2)
    3
    >>> trades([7, 1, 5, 3, 6, 4], fee=2).tolist()
    [(1, 4, 1)]
    >>> positions([7, 1, 5, 3, 6, 4], fee=2).tolist()
    [0, 1, 1, 1, 0, 0]

Prices come oldest first, with one asset to a column, or in a long table whose assets `by` tells
apart. With `ask`, they are the bids. NaN, None, nulls and masked values are missing bars. The
rules are keywords, and `help()` on a call explains those that it takes.
"""

from ._calls import labels, positions, profit, settled_at, trades
from ._grade import grade
from ._grade_trades import grade_trades
from ._grading._run import Run
from ._native._header import TRADE, MaxProfitError
from ._solving._rules import Rules
from ._strategy_calls import frontier, regret, regrets, summary
from ._stream import Stream
from ._surrogate import surrogate
from ._warnings import DataWarning

__version__ = "1.9.0"

__all__ = [
    "TRADE",
    "DataWarning",
    "MaxProfitError",
    "Rules",
    "Run",
    "Stream",
    "frontier",
    "grade",
    "grade_trades",
    "labels",
    "positions",
    "profit",
    "regret",
    "regrets",
    "settled_at",
    "summary",
    "surrogate",
    "trades",
]
