"""Where a strategy stands against the best that its own number of trades could do."""

import math
from typing import NamedTuple

import numpy as np

from .._data._arrays import Array
from .._data._results import SUMMARY
from .._data._table import Table
from .._solving import _solve
from .._solving._market import Market
from .._solving._solve import Span
from . import _strategy


class Case(NamedTuple):
    """One strategy on one asset. Cases with the same market and span share a frontier."""

    market: Market
    span: Span
    trades: float


class Ceilings(NamedTuple):
    ceiling: float
    fair_ceiling: float


def of_strategies(market: Market, strategy: Table, places: Table) -> Array:
    """The five numbers of each strategy on each asset."""
    given = _strategy.lines(market, strategy)
    held = _strategy.closed(market, given, places)
    lost = _strategy.along(market, held, places)
    ends = market.layout.bounds[1:].tolist()
    # Cases that have the same bars and rules all take the span of the first.
    shared: dict[tuple[int, int, bytes], Span] = {}
    cases: list[Case] = []
    regrets = []
    for line in range(len(held)):
        starts, _ = market.layout.span(~np.isnan(given[line]))
        for start, end in zip(starts.tolist(), ends, strict=True):
            number = len(cases)
            rules = bytes(market.rules_of(number))
            span = shared.setdefault((start, end, rules), Span(number, start, end))
            # Every position ends flat, so half of all that moves is opened.
            moved = np.abs(np.diff(held[line, start:end], prepend=0)).sum()
            cases.append(Case(market, span, float(moved / 2)))
            regrets.append(float(lost[line, start:end].sum()))

    rows = []
    for case, found, regret in zip(cases, ceilings(cases), regrets, strict=True):
        # Rounding in the sum of regrets must not lift it past a bound that is certain.
        earned = min(found.ceiling - regret, found.fair_ceiling) if case.trades else 0.0
        rows.append(row(case.trades, earned, found))
    return np.array(rows).reshape(len(held), len(market.layout), len(SUMMARY))


def row(trades: float, earned: float, found: Ceilings) -> list[float]:
    """The five numbers. Rounding, or a short that is resized, can pass a ceiling, and raises it."""
    fair_ceiling = max(found.fair_ceiling, earned)
    capture = earned / fair_ceiling if fair_ceiling else math.nan
    return [trades, earned, max(found.ceiling, earned), fair_ceiling, capture]


def ceilings(cases: list[Case]) -> list[Ceilings]:
    limits: dict[tuple[Market, Span], int] = {}
    for market, span, trades in cases:
        limits[market, span] = max(limits.get((market, span), 0), math.ceil(trades))

    frontiers = {}
    unlimited = {}
    for (market, span), limit in limits.items():
        frontiers[market, span] = _solve.frontier(market, span, np.empty(limit + 1))
        unlimited[market, span] = _solve.ceiling(market, span)

    found = []
    for market, span, trades in cases:
        profits = frontiers[market, span]
        fair_ceiling = np.interp(trades, np.arange(len(profits)), profits)
        found.append(Ceilings(unlimited[market, span], float(fair_ceiling)))
    return found
