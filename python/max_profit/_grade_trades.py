"""Shows each position of a run beside the entry and the exit that hindsight would have chosen."""

import math
import sys
from typing import Any, NamedTuple

import numpy as np

from ._data._arrays import Array
from ._grading import _readers, _run_positions, _run_quotes
from ._grading._run import Record
from ._solving._rules import size

_COLUMNS = np.dtype(
    [
        ("entry", np.intp),
        ("exit", np.intp),
        ("side", np.intp),
        ("trades", np.float64),
        ("earned", np.float64),
        ("best_entry", np.intp),
        ("best_exit", np.intp),
        ("missed_at_entry", np.float64),
        ("missed_at_exit", np.float64),
    ]
)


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
        The cost of each buy and each sale, as a share of its price. The default is the average
        rate that the run paid, or 0 for a `Run`.

    Returns
    -------
    pandas.DataFrame or dict
        A row for each position, in time order. A frame is indexed by the label of each entry, under
        the column's label for a portfolio that was made from a frame. A `Run` without pandas gives
        a dict of arrays.

        `entry` and `exit` are the row numbers of its first fill and its last, or of the last close
        if it is still open. `side` is 1 or -1. `trades` and `earned` add up to those of `grade`.

        `best_entry` is the row of the best price to enter at, from the exit of the position before
        until its own exit. `best_exit` is that of the best price to exit at, from its own entry until
        the next position's. `missed_at_entry` and `missed_at_exit` are the logs of the ratios by
        which those prices beat its own. The misses of neighbours overlap, so not all can be had.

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
    records = _readers.records(run)
    tables = [_table(record, warm_up, _readers.fee_rate(record, fee_rate)) for record in records]
    rows = np.concatenate([np.empty(0, _COLUMNS), *tables])
    columns = {name: rows[name].copy() for name in _COLUMNS.names or ()}
    if not _readers.is_from_pandas(run):
        return columns

    pandas = sys.modules["pandas"]
    bars = records[0].index
    index = pandas.Index(rows["entry"]) if bars is None else bars[rows["entry"]]
    labels = _readers.columns(run)
    if labels is not None:
        parts = [labels.repeat([len(table) for table in tables]), index]
        levels = [part.get_level_values(at) for part in parts for at in range(part.nlevels)]
        index = pandas.MultiIndex.from_arrays(levels)
    return pandas.DataFrame(columns, index)


def _table(record: Record, warm_up: int, fee_rate: float) -> Array:
    positions = _run_positions.find(record, fee_rate)
    quotes = _run_quotes.of_run(record, positions, warm_up)
    bars = _run_quotes.bars(record, quotes)
    # These are places among the quotes.
    entries = quotes.places[[position.first for position in positions]].tolist()
    exits = quotes.places[[position.last for position in positions]].tolist()
    exits_before = [0, *exits]
    entries_after = [*entries[1:], len(bars) - 1]

    rows = []
    for at, position in enumerate(positions):
        is_long = position.side > 0
        to_enter = slice(exits_before[at], exits[at] + 1)
        to_exit = slice(entries[at], entries_after[at] + 1)
        entry = _best(quotes, bars, to_enter, entries[at], buys=is_long)
        end = _best(quotes, bars, to_exit, exits[at], buys=not is_long)
        own = (bars[entries[at]], bars[exits[at]], position.side, position.trades, position.earned)
        rows.append((*own, entry.bar, end.bar, entry.missed, end.missed))
    return np.array(rows, _COLUMNS)


class _Best(NamedTuple):
    bar: int
    missed: float


def _best(quotes: _run_quotes.Quotes, bars: Array, window: slice, own: int, buys: bool) -> _Best:
    """The best quote in a window, which holds the run's `own` place."""
    prices = quotes.ask if buys else quotes.bid
    choices = prices[window]
    best = np.fmin.reduce(choices) if buys else np.fmax.reduce(choices)
    best_bars = bars[window][choices == best]
    nearest = best_bars[np.abs(best_bars - bars[own]).argmin()]
    return _Best(nearest, abs(math.log(best) - math.log(prices[own])))
