"""Every kind of number, from every kind of column."""

import math
from decimal import Decimal
from fractions import Fraction
from random import Random

import numpy as np
import oracle
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from max_profit import Stream, labels, positions, profit, regrets, trades


def chunked(values):
    kind = pa.array(values).type
    return pa.chunked_array([values[:1], [], values[1:]], kind)


COLUMNS = {
    "list": list,
    "objects": lambda values: np.array(values, object),
    "pandas objects": lambda values: pd.Series(values, dtype=object),
    "pandas nullable": lambda values: pd.Series(pd.array(values)),
    "pandas on Arrow": lambda values: pd.Series(pd.arrays.ArrowExtensionArray(chunked(values))),
    "pandas on an Arrow dictionary": lambda values: pd.Series(
        pd.arrays.ArrowExtensionArray(chunked(values).dictionary_encode())
    ),
    "pandas categories": lambda values: pd.Series(pd.array(values), dtype="category"),
    "polars": pl.Series,
    "polars chunks": lambda values: pl.from_arrow(chunked(values), rechunk=False),
    "Arrow": pa.array,
    "Arrow slice": lambda values: pa.array(values[-1:] + values)[1:],
    "Arrow chunks": chunked,
    "Arrow dictionary": lambda values: chunked(values).dictionary_encode(),
}
every_column = pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)


@pytest.mark.parametrize("column", [list, COLUMNS["objects"], pd.Series])
def test_fractions(column):
    assert profit(column([Fraction(1, 2), Fraction(9, 10)])) == pytest.approx(0.4)
    assert profit(column([1, Fraction(3, 2), 1.25, Decimal(2)])) == 1.25


@every_column
def test_decimals(column):
    prices = [Decimal(text) for text in ("10.10", "10.35", "10.20", "10.50")]
    assert profit(column(prices)) == pytest.approx(0.55)
    assert trades(column([*prices, None]), fee=Decimal("0.15")).tolist() == [(0, 3, 1)]


@every_column
@pytest.mark.parametrize("base", [0, 0.5, -3, 6_500_000_000_000, 2**60, -(2**62)])
def test_nulls_are_missing_bars(column, base):
    prices = column([None if step is None else base + step for step in (None, 1, None, 4, 2)])
    assert profit(prices) == 3
    assert trades(prices).tolist() == [(1, 3, 1)]
    assert positions(prices).tolist() == [0, 1, 1, 0, 0]
    np.testing.assert_array_equal(labels(prices), [np.nan, 1, 1, 0, 0])
    assert regrets(prices)[:, 1, 1].tolist() == [0, 3, 0, 0, 0]


@every_column
@pytest.mark.parametrize(
    ("prices", "rules", "expected"),
    [
        ([20, -15, 60, 35, 90, -5, 40], {"max_trades": 2, "fee": 5}, 140),
        ([6_500_000_000_000, 6_500_000_000_100], {}, 100),
        ([2**63 - 2, 2**63 - 1], {}, 1),
        ([1, 2**32 + 1], {}, 2**32),
        ([1, 2**53] * 3, {"fee": 2}, 3 * (2**53 - 3)),
    ],
)
def test_integers_give_an_exact_int(column, prices, rules, expected):
    found = profit(column(prices), **rules)
    assert (found, type(found)) == (expected, int)


@pytest.mark.parametrize(
    ("prices", "expected"),
    [
        (np.array([-128, 127], np.int8), 255),
        (np.array([2**64 - 9, 2**64 - 1], np.uint64), 8),
        (np.array([-(2**63), 1 - 2**63], np.int64), 1),
        (np.ma.array([2**60, 0, 2**60 + 1], mask=[0, 1, 0]), 1),
        ([2**60, math.nan, 2**60 + 1], 1),
        ([2**63 - 1, 2**63 + 1], 2),
        ([10**400, 10**400 + 7], 7),
    ],
)
def test_integers_at_the_ends_of_their_types(prices, expected):
    assert profit(prices) == expected


def test_integers_of_any_size_match_the_oracle():
    random = Random(1)
    for _ in range(1500):
        base = random.choice([0, -20, 2**32 - 20, 2**53 - 20, -(2**63), 2**70])
        span = random.choice([40, 2**32, 2**53 - 4])
        ends = [0, 1, span - 1, random.randrange(span)]
        bid = [base + random.choice(ends) for _ in range(random.randrange(14))]
        ask = random.choice([None, [price + random.randrange(3) for price in bid]])
        rules = oracle.any_rules(random)
        expected = oracle.best(bid, ask, **rules)
        assert profit(bid, ask=ask, **rules) == expected, (bid, ask, rules)
        held = positions(bid, ask=ask, **rules).tolist()
        assert oracle.earned(held, bid, ask, fee=rules["fee"]) == expected


def test_integers_stay_where_they_are_when_the_rules_need_their_level():
    assert profit([-100, 100], fee_rate=0.1) == pytest.approx(180)
    assert profit([2**40, 2**41], compound=True) == pytest.approx(math.log(2))
    assert profit([-10, 2**40], ask=[-9.5, 2.0**41]) == 2**40 + 9.5
    stream = Stream()
    for price in (-5, 2**40):
        stream.push([price])
    assert stream.profit == 2**40 + 5


@pytest.mark.parametrize(
    ("prices", "rules"),
    [
        ([0, 2**53 + 1], {}),
        ([-1, 2**63 + 1], {}),
        ([0, 2**70], {}),
        (np.array([-(2**63), 2**63 - 1]), {}),
        ([0.5, 2**60 + 1], {}),
        (pa.array([0, 2**60 + 1, None]), {}),
        ([5, 2**53 + 1], {"fee_rate": 0.1}),
    ],
)
def test_integers_that_cannot_be_exact_are_refused(prices, rules):
    with pytest.raises(
        ValueError, match="^bar 1: this integer cannot be handled exactly.*NaN.*scale"
    ):
        profit(prices, **rules)


@every_column
@pytest.mark.parametrize("values", [["1", "2"], [True, None], [pd.Timestamp(0), pd.Timestamp(1)]])
def test_columns_of_other_things_are_refused(column, values):
    with pytest.raises(TypeError, match="bar 0.*integers or floats"):
        profit(column(values))


def test_polars_wide_integers_and_lazy_frames():
    prices = pl.Series([2**100, None, 2**100 + 5], dtype=pl.Int128)
    assert profit(prices) == 5
    assert profit(prices.to_frame()).tolist() == [5]
    for call in (profit, Stream().push):
        with pytest.raises(ValueError, match=r"call collect\(\)"):
            call(prices.to_frame().lazy())


def test_positions_are_those_of_the_trades_where_a_limit_cuts_through_ties():
    prices = np.random.default_rng(5).integers(0, 4, 5000)
    rules = {"max_trades": 40, "allow_short": True, "fee": 1}
    expected = np.zeros(len(prices))
    for entry, end, side in trades(prices, **rules).tolist():
        expected[entry:end] = side
    assert positions(prices, **rules).tolist() == labels(prices, **rules).tolist() == list(expected)
