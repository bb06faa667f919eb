"""Hands some strategies' positions to the library, so that all share what frontiers they can."""

import numpy as np

from .._data._arrays import Array
from .._data._results import SUMMARY
from .._data._table import Table
from .._solving import _solve
from .._solving._market import Market
from .._solving._solve import Span
from . import _strategy


def of_strategies(market: Market, strategy: Table, places: Table) -> Array:
    """The five numbers of each strategy on each asset."""
    given = _strategy.lines(market, strategy)
    held = _strategy.checked(market, given, places)

    groups = _groups(market, given)
    spans = list(groups)
    positions = []
    for span, lines in groups.items():
        # A list of lines would copy them, even where it is all of them.
        picked = slice(None) if len(lines) == len(held) else lines
        positions.append(np.ascontiguousarray(held[picked, span.start : span.end]))
    rows = np.empty((len(held), len(market.layout), len(SUMMARY)))
    for span, own_rows in zip(spans, _solve.summaries(market, spans, positions), strict=True):
        rows[groups[span], span.case % len(market.layout)] = own_rows
    return rows


def _groups(market: Market, given: Array) -> dict[Span, list[int]]:
    """The strategies that start on the same bar of one asset and have the same rules. They all take
    the span of the first."""
    ends = market.layout.bounds[1:].tolist()
    firsts: dict[tuple[int, int, bytes], Span] = {}
    groups: dict[Span, list[int]] = {}
    for line, own in enumerate(given):
        starts = market.layout.bounds[:-1]
        if not own.size or np.isnan(own.take(starts, mode="clip")).any():
            starts, _ = market.layout.span(~np.isnan(own))
        for asset, (start, end) in enumerate(zip(starts.tolist(), ends, strict=True)):
            case = line * len(ends) + asset
            key = (asset, start, bytes(market.rules_of(case)))
            span = firsts.setdefault(key, Span(case, start, end))
            groups.setdefault(span, []).append(line)
    return groups
