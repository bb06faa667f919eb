"""Where a strategy stands against the best that its own number of trades could do."""

import math
from typing import NamedTuple

import numpy as np

from .._data._arrays import Array
from .._data._results import SUMMARY
from .._data._table import Table
from .._native import _header as c
from .._solving import _solve
from .._solving._market import Market
from .._solving._solve import Span
from . import _strategy


class _Case(NamedTuple):
    """One strategy on one asset. Cases with the same span share a frontier."""

    span: Span
    trades: float
    earned: float


class Ceilings(NamedTuple):
    ceiling: float
    fair_ceiling: float


def of_strategies(market: Market, strategy: Table, places: Table) -> Array:
    """The five numbers of each strategy on each asset."""
    given = _strategy.lines(market, strategy)
    held = _strategy.closed(market, given, places)
    _solve.profits(market)  # It refuses a bad price, even one that is left out of the ceilings.
    ends = market.layout.bounds[1:].tolist()
    # Cases that have the same bars and rules all take the span of the first.
    shared: dict[tuple[int, int, bytes], Span] = {}
    cases: list[_Case] = []
    for line in range(len(held)):
        starts, _ = market.layout.span(~np.isnan(given[line]))
        for start, end in zip(starts.tolist(), ends, strict=True):
            number = len(cases)
            rules = market.rules_of(number)
            span = shared.setdefault((start, end, bytes(rules)), Span(number, start, end))
            bars = slice(start, end)
            trades, earned = _result(held[line, bars], market.bid[bars], market.ask[bars], rules)
            cases.append(_Case(span, trades, earned))

    found = zip(cases, _ceilings(market, cases), strict=True)
    rows = [row(case.trades, case.earned, ceilings) for case, ceilings in found]
    return np.array(rows).reshape(len(held), len(market.layout), len(SUMMARY))


# A ruinous short has the log of 0. Rules that make no sense are refused with the ceilings.
@np.errstate(all="ignore")
def _result(held: Array, bid: Array, ask: Array, rules: c.CRules) -> tuple[float, float]:
    """The trades of some positions that end flat, and what they earned."""
    bought = np.diff(held, prepend=0)
    deals = np.flatnonzero(bought)
    sizes = np.abs(bought[deals])
    prices = np.where(bought[deals] > 0, ask[deals], bid[deals])
    trades = float(sizes.sum() / 2)  # Half of all that moves is opened.

    # What is held after a deal stays as it is until the next.
    holds = np.flatnonzero(held[deals])
    units, firsts, lasts = held[deals[holds]], prices[holds], prices[holds + 1]
    rate = np.float64(rules.fee_rate)
    if rules.flags & c.COMPOUND:
        longs = np.log(lasts) - np.log(firsts) + np.log((1 - rate) / (1 + rate))
        shorts = np.log(np.maximum(2 / (1 + rate) - lasts / firsts, 0))
        return trades, float(np.where(units > 0, longs, shorts).sum())
    costs = trades * rules.fee + (rate * sizes * np.abs(prices)).sum()
    return trades, float((units * (lasts - firsts)).sum() - costs)


def row(trades: float, earned: float, found: Ceilings) -> list[float]:
    """The five numbers. Rounding, or a short that is resized, can pass a ceiling, and raises it."""
    fair_ceiling = max(found.fair_ceiling, earned)
    capture = earned / fair_ceiling if fair_ceiling else math.nan
    return [trades, earned, max(found.ceiling, earned), fair_ceiling, capture]


def _ceilings(market: Market, cases: list[_Case]) -> list[Ceilings]:
    limits: dict[Span, int] = {}
    for case in cases:
        limits[case.span] = max(limits.get(case.span, 0), math.ceil(case.trades))

    frontiers = {}
    unlimited = {}
    for span, limit in limits.items():
        frontiers[span] = _solve.frontier(market, span, np.empty(limit + 1))
        unlimited[span] = _solve.ceiling(market, span)

    found = []
    for case in cases:
        profits = frontiers[case.span]
        fair_ceiling = np.interp(case.trades, np.arange(len(profits)), profits)
        found.append(Ceilings(unlimited[case.span], float(fair_ceiling)))
    return found
