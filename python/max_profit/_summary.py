"""Where a strategy stands against the best that its own number of trades could do."""

import math
from typing import NamedTuple

import numpy as np

from . import _regret, _solve
from ._arrays import Array
from ._frontier import Job, check_work
from ._market import Market
from ._results import SUMMARY
from ._solve import Span
from ._table import Table


class Case(NamedTuple):
    """One strategy on one asset. Cases with the same market and span share a frontier."""

    market: Market
    span: Span
    trades: float
    given_up: float  # the sum of its regrets


def case(market: Market, span: Span, held: Array, lost: Array) -> Case:
    """`held` and `lost` are the positions and the regrets on the span's bars."""
    # Every position ends flat, so half of all that moves is opened.
    moved = np.abs(np.diff(held, prepend=0)).sum()
    return Case(market, span, float(moved / 2), float(lost.sum()))


def of_strategies(market: Market, strategy: Table, places: Table) -> Array:
    """The five numbers of each strategy on each asset."""
    given = _regret.lines(market, strategy)
    held = _regret.closed(market, given, places)
    lost = _regret.along(market, held, places)
    ends = market.layout.bounds[1:].tolist()
    # Cases that have the same bars and rules all take the span of the first.
    shared: dict[tuple[int, int, bytes], Span] = {}
    cases: list[Case] = []
    for line in range(len(held)):
        starts, _ = market.layout.span(~np.isnan(given[line]))
        for start, end in zip(starts.tolist(), ends, strict=True):
            number = len(cases)
            rules = bytes(market.rules_of(number))
            span = shared.setdefault((start, end, rules), Span(number, start, end))
            cases.append(case(market, span, held[line, start:end], lost[line, start:end]))
    return of_cases(cases).reshape(len(held), len(market.layout), len(SUMMARY))


def of_cases(cases: list[Case]) -> Array:
    """A row of five numbers for each."""
    limits: dict[tuple[Market, Span], int] = {}
    for market, span, trades, _ in cases:
        limits[market, span] = max(limits.get((market, span), 0), math.ceil(trades))
    jobs = [Job(market, span, limit) for (market, span), limit in limits.items()]
    check_work(jobs)

    frontiers = {}
    ceilings = {}
    for market, span, limit in jobs:
        frontiers[market, span] = _solve.frontier(market, span, np.empty(limit + 1))
        ceilings[market, span] = _solve.ceiling(market, span)

    rows = np.empty((len(cases), len(SUMMARY)))
    for row, (market, span, trades, given_up) in zip(rows, cases, strict=True):
        profits = frontiers[market, span]
        ceiling = ceilings[market, span]
        fair_ceiling = np.interp(trades, np.arange(len(profits)), profits)
        # Rounding in the sum of regrets must not lift it past a bound that is certain.
        earned = min(ceiling - given_up, fair_ceiling) if trades else 0.0
        capture = earned / fair_ceiling if fair_ceiling else np.nan
        row[:] = trades, earned, ceiling, fair_ceiling, capture
    return rows
