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

from max_profit import MaxProfitError, Stream, labels, positions, profit, regret, regrets, trades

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


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"fee": 2},
        {"fee": 1e200},
        {"fee_rate": 0.1, "compound": True},
        {"allow_short": True},
        {"min_gap": 2},
    ],
)
@pytest.mark.parametrize("wild", [None, 1e-200, 1e150, 1e200])
def test_many_short_columns_are_each_as_alone(rules, wild, monkeypatch):
    monkeypatch.setattr("max_profit._chain._BATCH", 1000)
    random = np.random.default_rng(6)
    bid = random.choice([1, 2, 3, 5, 9, NAN], (12, 200))
    if wild:
        bid[random.integers(0, 12, 40), random.integers(0, 200, 40)] = wild
    for ask in (bid, np.where(random.random(bid.shape) < 0.2, NAN, bid * 1.5)):
        alone = [
            positions(own, ask=other, **rules) for own, other in zip(bid.T, ask.T, strict=True)
        ]
        assert_array_equal(positions(bid, ask=None if ask is bid else ask, **rules).T, alone)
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


INDEXES = {
    "timestamps": DAYS,
    "zoned": DAYS.tz_localize("UTC"),
    "periods": DAYS.to_period(),
    "elapsed": DAYS - DAYS[0],
    "date objects": pd.Index(DAYS.date),
    "Arrow": DAYS.astype("date32[pyarrow]"),
    "categories": pd.CategoricalIndex(DAYS, DAYS[::-1]),
    "ISO text": pd.Index(["2026-01-04", "2026-02-03", "2026-03-02", "2026-04-01 09:30"]),
    "month first": pd.Index(["12/30/2025", "12/31/2025", "01/02/2026", "01/05/2026"]),
    "day first": pd.Index(["30/12/2025", "31/12/2025", "02/01/2026", "05/01/2026"]),
    "symbol and day": pd.MultiIndex.from_product([["ACME"], DAYS]),
    "a missing date": DAYS.where([True, True, False, True]),
    "a blank date": pd.Index(["2026-01-04", "2026-01-05", "", "2026-01-07"]),
}


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_dates_must_run_oldest_first(index):
    assert profit(pd.Series(FOUR, index)) == 1
    with pytest.raises(ValueError, match=r"newest first.*sort_index\(\)"):
        profit(pd.Series(FOUR, index[::-1]))
    with pytest.warns(UserWarning, match=r"out of order.*sort_index\(\)") as warned:
        assert profit(pd.Series(FOUR, index[[0, 3, 2, 1]])) == 1
    assert warned[0].filename == __file__


@pytest.mark.parametrize(
    "index", [[3, 2, 1, 0], list("dcba"), DAYS[[0, 0, 0, 0]], DAYS[[0, 1, 1, 2]]]
)
def test_other_labels_and_repeated_dates_are_taken_as_they_stand(index):
    assert profit(pd.Series(FOUR, index)) == 1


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
    frame = pd.DataFrame({"a": FOUR, "b": [1, 1, 1, 0], "c": [1, -1, 1, 1]}, list("wxyz"))
    with pytest.raises(MaxProfitError, match=r"^column 'c', bar 1 \(index x\): compounding"):
        call(frame, compound=True)
    with pytest.raises(MaxProfitError, match="^column 2, bar 1: compounding"):
        call(frame.to_numpy(), compound=True)
    with pytest.raises(MaxProfitError, match="^column 'b': the profit is too large"):
        call(frame.assign(b=[0, 1e308, 0, 1e308]))
    with pytest.raises(TypeError, match=r"^column 'b', bar 2 \(index y\):.* not '1,200'"):
        call(frame.assign(b=[1, 2.5, "1,200", "n/a"]))
