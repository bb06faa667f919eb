"""Shows each position of a run beside the entry and the exit that hindsight would have chosen."""

import sys
from typing import Any

import numpy as np

from ._grading import _readers, _run_calls
from ._native import _header as c
from ._solving._rules import size

_COLUMNS = [name for name in c.GRADED_TRADE.names or () if name != "asset"]


def grade_trades(run: object, *, warm_up: int = 0, fee_rate: float | None = None) -> Any:
    """Show each position of a finished backtest beside its best entry and its best exit.

    The best prices are chosen from the closes, and from the run's own fills on the side that dealt.
    A fill comes before the close of its bar. On a tie, the bar nearest the run's own wins.

    Parameters
    ----------
    run : pandas.Series, vectorbt.Portfolio or Run
        Whatever `grade` takes.
    warm_up : int, default 0
        The bars at the start on which the strategy could not trade yet. No best entry lies in them,
        unless the first fill does.
    fee_rate : float, optional
        The cost of each buy and each sale, as a share of its price. It replaces the fees that the
        run paid. For a `Run` with no column `fee`, it is what the run paid.

    Returns
    -------
    pandas.DataFrame or dict
        A row for each position, in time order. A frame is indexed by the label of each entry, under
        its asset's label if the closes were a table of assets. A `Run` without pandas gives a dict
        of arrays, in which `asset` has those labels.

        `entry` and `exit` are the row numbers of its first fill and its last, or of the latest price
        if it is still open. `side` is 1 or -1. `trades` is the units that it added, over the most
        that it held. `earned` is log(1 + its profit / the wealth at its entry), with its asset's dust
        and payments until the next entry. An asset's first row also has those before it. Both add up
        to those of `grade`, but `earned` does not if the cash is shared, or if the wealth ran out.

        `best_entry` is the row of the best price to enter at, from the exit of the position before
        until its own exit. `best_exit` is that of the best price to exit at, from its own entry until
        the next position's. `missed_at_entry` and `missed_at_exit` are the logs of the ratios by
        which those prices beat its own. The misses of neighbours overlap, so not all can be had.

        `stake` is the highest stake that its fills set. `entry_price` and `exit_price` are
        its own prices, as means weighted by size. A `FractionalBacktest` does not record its unit if
        it closed no trade, or on backtesting.py 0.6.2 and 0.6.3. Its prices are then for one
        `fractional_unit`, which is 1e-8 of the asset by default.

    Examples
    --------
    >>> import max_profit
    >>> closes = [100, 98, 101, 104, 103, 107, 102, 105]
    >>> fills = {"bar": [2, 4, 6, 7], "price": [101, 103, 102, 105], "size": [1, -1, 1, -1]}
    >>> found = max_profit.grade_trades(max_profit.Run(closes, fills, 1.05))
    >>> found["best_entry"].tolist(), found["best_exit"].tolist()
    ([1, 6], [5, 7])
    """
    warm_up = size("warm_up", warm_up)
    fee_rate = _readers.fee_rate(fee_rate)
    histories = _readers.read(run, fee_rate)
    tables = [_run_calls.graded_trades(history, warm_up, fee_rate) for history in histories]
    first_asset = 0
    for history, table in zip(histories, tables, strict=True):
        table["asset"] += first_asset
        table["entry_price"] *= history.price_scale
        table["exit_price"] *= history.price_scale
        first_asset += len(history.closes)
    columns = {name: np.concatenate([table[name] for table in tables]) for name in _COLUMNS}
    assets = np.concatenate([table["asset"] for table in tables])
    own_labels = histories[0].assets
    if not _readers.is_from_pandas(run):
        return columns if own_labels is None else {"asset": np.array(own_labels)[assets], **columns}

    pandas = sys.modules["pandas"]
    bars = histories[0].index
    index = pandas.Index(columns["entry"], copy=True) if bars is None else bars[columns["entry"]]
    labels = _readers.asset_labels(run) if own_labels is None else own_labels
    if labels is not None:
        if not isinstance(labels, pandas.Index):
            labels = pandas.Index(labels)
        parts = [labels[assets], index]
        levels = [part.get_level_values(at) for part in parts for at in range(part.nlevels)]
        index = pandas.MultiIndex.from_arrays(levels)
    return pandas.DataFrame(columns, index, copy=False)
