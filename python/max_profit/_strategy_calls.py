"""The calls that hold a strategy, or its number of trades, against the best plan."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._data import _results
from ._data._table import Table
from ._docs import documented
from ._grading import _strategy, _summary
from ._solving import _frontier, _solve
from ._solving._market import Market
from ._solving._rules import Fees, Terms, refuse_all_in, refusing_other_rules, size, terms


@refusing_other_rules("regrets")
@documented
def regrets(
    prices: object,
    *,
    ask: object = None,
    fee: Fees = 0,
    fee_rate: Fees = 0,
    allow_short: bool = False,
    compound: bool = False,
) -> NDArray[np.float64]:
    """Find what each possible move on one asset gives up, with perfect play afterwards.

    It takes no shorts when compounding.

    Parameters
    ----------
    {shared parameters}

    Returns
    -------
    numpy.ndarray
        ``table[bar, before + 1, after + 1]`` is the regret of a move between two positions. It is 0
        for the best move, and infinite for one that cannot be made.

    Examples
    --------
    >>> import max_profit
    >>> table = max_profit.regrets([7, 1, 5, 3, 6, 4], fee=1)
    >>> table[0, 1].tolist()  # from flat on bar 0: to short, to flat and to long
    [inf, 0.0, 6.0]
    """
    rules = terms(fee, fee_rate, allow_short, compound)
    refuse_all_in("regrets", rules)
    market = Market(Table(prices, "prices"), ask, None, rules)
    market.need_one_asset("regrets")
    return _solve.regrets(market)


@refusing_other_rules("regret")
@documented
def regret(
    prices: object,
    positions: object,
    *,
    ask: object = None,
    by: object = None,
    fee: Fees = 0,
    fee_rate: Fees = 0,
    allow_short: bool = False,
    compound: bool = False,
) -> Any:
    """Find what a strategy gave up on each bar, against the best move from where it stood.

    Positions that are missing before the first one count as flat.

    Parameters
    ----------
    {shared parameters}

    Returns
    -------
    numpy.ndarray, pandas.Series or pandas.DataFrame
        The regrets, in the shape of the positions, and as pandas for pandas. They add up to the
        profit less what the strategy earned.

    Examples
    --------
    >>> import max_profit
    >>> max_profit.regret([7, 1, 5, 3, 6, 4], [1, 1, 1, 1, 1, 1], fee=1).tolist()
    [6.0, 0.0, 1.0, 0.0, 2.0, 0.0]
    """
    rules = terms(fee, fee_rate, allow_short, compound)
    market, strategy, places = _read(prices, positions, ask, by, rules)
    given = _strategy.lines(market, strategy)
    held = _strategy.closed(market, _strategy.checked(market, given, places))
    lost = _solve.grades(market, held)
    return _results.by_bar(places, market.layout.in_rows(lost))


@refusing_other_rules("frontier")
@documented
def frontier(
    prices: object,
    *,
    ask: object = None,
    by: object = None,
    max_trades: int | None = None,
    fee: Fees = 0,
    fee_rate: Fees = 0,
    allow_short: bool = False,
    compound: bool = False,
) -> Any:
    """Find the best profit for each number of trades, from 0 up.

    Parameters
    ----------
    {shared parameters}
    max_trades : int, optional
        The last number of trades to give. By default, it ends where more trades add nothing.

    Returns
    -------
    numpy.ndarray, pandas.Series, pandas.DataFrame or dict
        An array, or for pandas a Series indexed by the number of trades. Many assets get a column
        each. With `by` and no pandas, they get an entry of a dict each.

    Examples
    --------
    >>> import max_profit
    >>> max_profit.frontier([7, 1, 5, 3, 6, 4]).tolist()
    [0.0, 5.0, 7.0]
    """
    rules = terms(fee, fee_rate, allow_short, compound)
    limit = None if max_trades is None else size("max_trades", max_trades)
    market = Market(Table(prices, "prices"), ask, by, rules)
    return _results.frontiers(market.layout, _frontier.of_assets(market, limit))


@refusing_other_rules("summary")
@documented
def summary(
    prices: object,
    positions: object,
    *,
    ask: object = None,
    by: object = None,
    fee: Fees = 0,
    fee_rate: Fees = 0,
    allow_short: bool = False,
    compound: bool = False,
) -> Any:
    """Find what a strategy captured of the best that its own number of trades could do.

    The bars before the first position that is not missing are left out of both ceilings.

    Parameters
    ----------
    {shared parameters}

    Returns
    -------
    dict, pandas.Series or pandas.DataFrame
        Five numbers. `trades` is the size that the strategy opened, and `earned` is its profit.
        `ceiling` is the best profit with any number of trades, and `fair_ceiling` the best with the
        strategy's own number. `capture` is ``earned / fair_ceiling``. It says how much room is left,
        and does not rank strategies, since few trades score well by luck. Many strategies or assets
        give a DataFrame or a dict of arrays. With `by` and no pandas, they give a dict of dicts.

    Examples
    --------
    >>> import max_profit
    >>> max_profit.summary([7, 1, 5, 3, 6, 4], [0, 0, 0, 1, 0, 0], fee=1)
    {'trades': 1.0, 'earned': 2.0, 'ceiling': 5.0, 'fair_ceiling': 4.0, 'capture': 0.5}
    """
    rules = terms(fee, fee_rate, allow_short, compound)
    market, strategy, places = _read(prices, positions, ask, by, rules)
    rows = _summary.of_strategies(market, strategy, places)
    return _results.summaries(market.layout, rows, places)


class _Inputs(NamedTuple):
    market: Market
    strategy: Table
    places: Table  # has the labels of a result, and a column for each strategy or asset


def _read(prices: object, positions: object, ask: object, by: object, rules: Terms) -> _Inputs:
    table = Table(prices, "prices")
    strategy = Table(positions, "positions", booleans=True)
    # A sweep is many strategies on one series of prices.
    is_sweep = len(table.columns) == 1 and len(strategy.columns) != 1
    table.check_match(strategy, any_columns=is_sweep)
    table = table.with_labels_of(strategy)
    if is_sweep:
        market = Market(table, ask, by, rules, strategies=strategy)
        return _Inputs(market, strategy, strategy.with_labels_of(market.table))
    market = Market(table, ask, by, rules)
    return _Inputs(market, strategy, market.table)
