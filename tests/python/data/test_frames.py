"""Several assets at once, labels, and what an index adds: order, alignment and names in errors."""

import datetime
from decimal import Decimal

import numpy as np
import oracle
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal, assert_series_equal

from max_profit import (
    DataWarning,
    MaxProfitError,
    Stream,
    labels,
    positions,
    profit,
    regret,
    regrets,
    trades,
)
from max_profit._solving import _short_assets

NAN = np.nan
DAYS = pd.date_range("2026-01-11", periods=4, name="day")
FOUR = [20, 11, 12, 10]


def flat_regret(prices, **rest):
    return regret(prices, np.zeros(np.shape(prices)), **rest)


def push(prices, **rest):
    return Stream().push(prices, **rest)


every_call = pytest.mark.parametrize(
    "call", [profit, trades, positions, labels, regrets, flat_regret, push]
)


@pytest.mark.parametrize("dtype", [float, np.float32, int, np.uint32, object])
@pytest.mark.parametrize(
    "form", [np.ascontiguousarray, np.asfortranarray, np.ndarray.tolist, pd.DataFrame]
)
def test_each_column_is_an_asset(form, dtype):
    random = np.random.default_rng(1)
    bid = random.integers(1, 30, (40, 5))
    ask = bid + random.integers(0, 3, bid.shape)
    for asks in (None, ask):
        quotes = {"ask": None if asks is None else form(asks.astype(dtype))}
        rules = {"fee": 2, "allow_short": True}
        profits = profit(form(bid.astype(dtype)), **quotes, **rules)
        held = positions(form(bid.astype(dtype)), **quotes, **rules)
        assert (type(held), held.shape, held.dtype) == (np.ndarray, bid.shape, np.int8)
        for asset in range(5):
            own = bid[:, asset].tolist(), (bid if asks is None else ask)[:, asset].tolist()
            assert profits[asset] == oracle.best(*own, **rules)
            assert oracle.earned(held[:, asset].tolist(), *own, fee=2) == profits[asset]


CHAINED = [{}, {"fee": 2}, {"fee_rate": 0.1, "compound": True}]


@pytest.mark.parametrize("rules", [*CHAINED, {"fee": 1e200}, {"allow_short": True}, {"min_gap": 2}])
@pytest.mark.parametrize("wild", [None, 1e-200, 1e150, 1e200])
def test_many_short_columns_are_each_as_alone(rules, wild, monkeypatch):
    monkeypatch.setattr("max_profit._solving._short_assets._BATCH", 1000)
    chained, real = [], _short_assets.positions
    monkeypatch.setattr(
        _short_assets, "positions", lambda m: chained.append(real(m)) or chained[-1]
    )
    random = np.random.default_rng(6)
    bid = random.choice([1, 2, 3, 5, 9, NAN], (12, 200))
    if wild:
        bid[random.integers(0, 12, 40), random.integers(0, 200, 40)] = wild
    for ask in (bid, np.where(random.random(bid.shape) < 0.2, NAN, bid * 1.5)):
        alone = [
            positions(own, ask=other, **rules) for own, other in zip(bid.T, ask.T, strict=True)
        ]
        assert_array_equal(positions(bid, ask=None if ask is bid else ask, **rules).T, alone)
        if wild is None:
            assert (chained[-1] is not None) == (rules in CHAINED)
    bid[5, 70] = np.inf
    with pytest.raises(MaxProfitError, match="^column 70, bar 5"):
        positions(bid, **rules)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_columns_keep_their_own_types(frame):
    columns = {"a": [2**60, 2**60 + 1], "b": [0.5, 2.0], "c": [Decimal("0.25"), Decimal("1.00")]}
    assert profit(frame(columns)).tolist() == [1, 1.5, 0.75]
    with pytest.raises(TypeError, match="^column 'day', bar 0"):
        profit(frame({"b": [0.5, 2.0], "day": [datetime.date(2026, 1, d) for d in (1, 2)]}))


def test_a_downloaded_frame_of_one_column():
    names = pd.MultiIndex.from_tuples([("Close", "ACME")], names=["Price", "Ticker"])
    frame = pd.DataFrame([3, 8, 2, 9], DAYS, names)
    assert_series_equal(profit(frame), pd.Series([12], names))
    assert_frame_equal(labels(frame), pd.DataFrame([1.0, 0, 1, 0], DAYS, names))
    assert trades(frame).tolist() == [(0, 1, 1), (2, 3, 1)]
    assert regrets(frame).shape == (4, 3, 3)
    assert regret(frame, pd.Series(0, DAYS)).sum().tolist() == [12]
    assert push(frame).tolist() == [(0, 1, 1)]
    assert profit(frame, ask=pd.DataFrame({"ask": [4, 9, 3, 10]}, DAYS)).tolist() == [10]


@pytest.mark.parametrize("call", [trades, regrets, push])
def test_calls_on_one_asset_refuse_more(call):
    with pytest.raises(ValueError, match="one dimension or one column, not 2"):
        call(np.ones((3, 2)))


@pytest.mark.parametrize("shape", [(0, 2), (3, 0), (0, 0)])
@pytest.mark.parametrize("dtype", [float, int])
@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
def test_empty_frames(shape, dtype, form):
    prices = form(np.ones(shape, dtype))
    assert profit(prices).tolist() == [0] * shape[1]
    assert positions(prices).shape == labels(prices, settled=True).shape == shape
    assert flat_regret(prices).shape == shape


def test_labels_are_missing_outside_an_assets_life():
    frame = pd.DataFrame(
        {"late": [NAN, 1, 2, 1], "gone": [1, 2, NAN, NAN], "halt": [1, NAN, 2, 1], "never": NAN},
        DAYS,
    ).rename_axis(columns="asset")
    expected = frame.assign(late=[NAN, 1, 0, 0], gone=[1, 0, NAN, NAN], halt=[1.0, 1, 0, 0])
    assert_frame_equal(labels(frame), expected)
    assert_series_equal(labels(frame["late"]), expected["late"])
    assert_array_equal(labels(frame.to_numpy()), expected.to_numpy(), strict=True)
    assert_array_equal(labels([NAN, NAN, 3, NAN], ask=[NAN, 1, NAN, NAN]), [NAN, 1, 0, NAN])


@pytest.mark.parametrize("allow_short", [False, True])
def test_settled_labels_are_those_that_no_future_changes(allow_short):
    rules = {"fee": 3, "allow_short": allow_short}
    prices = np.random.default_rng(2).integers(0, 12, (15, 200))
    rise, fall = (positions(np.vstack([prices, [end] * 200]), **rules)[:-1] for end in (99, -99))
    agreed = np.logical_and.accumulate(rise == fall)
    assert_array_equal(labels(prices, settled=True, **rules), np.where(agreed, rise, NAN))
    with pytest.raises(MaxProfitError, match="^settled=True takes no trade limit"):
        labels(prices, settled=True, max_trades=2)


@every_call
def test_every_call_checks_the_index(call):
    bid = pd.Series(FOUR, DAYS)
    for prices, ask in [(bid[::-1], None), (bid[::-1].to_frame(), None), (FOUR, bid[::-1] + 20)]:
        with pytest.raises(ValueError, match="newest first"):
            call(prices, ask=ask)
    with pytest.raises(ValueError, match="indexes that differ"):
        call(bid, ask=bid.shift(1, "D"))


def test_frames_must_name_the_same_assets():
    bid = pd.DataFrame({"a": FOUR, "b": FOUR})
    with pytest.raises(ValueError, match="columns that differ"):
        profit(bid, ask=bid[["b", "a"]])


@every_call
def test_every_call_names_a_refused_bar(call):
    prices = pd.Series([1, 2, np.inf, np.inf], DAYS, name="close")
    with pytest.raises(
        MaxProfitError, match=r"^column 'close', bar 2 \(index 2026-01-13.*infinite"
    ):
        call(prices)
    with pytest.raises(MaxProfitError, match="^bar 1: a bid is above") as refusal:
        call([1, 5, 5], ask=[1, 4, 4])
    assert refusal.value.status == 17


@pytest.mark.parametrize("call", [profit, positions, labels, flat_regret])
def test_a_frames_earliest_fault_is_named(call):
    frame = pd.DataFrame({"a": FOUR, "b": [1, 1, 1, 0], "c": [1, -1, 1, 1]}, [5, 6, 7, 8])
    with pytest.raises(MaxProfitError, match=r"^column 'c', bar 1 \(index 6\): compounding"):
        call(frame, compound=True)
    with pytest.raises(MaxProfitError, match="^column 2, bar 1: compounding"):
        call(frame.to_numpy(), compound=True)
    with pytest.raises(MaxProfitError, match="^column 'b': the profit is too large"):
        call(frame.assign(b=[1, 1e308, 1, 1e308]))
    with pytest.raises(TypeError, match=r"^column 'b', bar 2 \(index 7\):.* not '1,200'"):
        call(frame.assign(b=[1, 2.5, "1,200", "n/a"]))


@pytest.mark.parametrize("zero", [0, 0.0, Decimal(0)])
def test_a_lowest_price_of_zero_in_a_column_that_could_have_a_null(zero):
    prices = [type(zero)(price) for price in (50, 51, 0, 50, 52)]
    for column in (pd.Series, pl.Series, pa.array, lambda own: pa.chunked_array([own])):
        with pytest.warns(DataWarning, match="^bar 2.*write NaN"):
            assert profit(column(prices)) == 53
    for frame in (pd.DataFrame, pl.DataFrame, pa.table):
        with pytest.warns(DataWarning, match="^column 'b', bar 2.*write NaN"):
            assert profit(frame({"a": [-1, 0, 1, 2, 3], "b": prices})).tolist() == [4, 53]
    with pytest.warns(DataWarning, match="^key 2, bar 2.*write NaN"):
        profit(pd.Series([-1, *prices[1:]]), by=[1, 1, 2, 2, 2])
    with pytest.warns(DataWarning, match="of the ask is 0"):
        profit([-1] * 5, ask=pd.Series(prices))
    assert profit(prices) == profit(np.array(prices)) == 53
    assert profit(pd.Series([0, None, -1, 2])) == profit(pd.Series([2**40, 2**40 + 3])) == 3
