"""Many assets in one column, and tables that could be read as what they are not."""

import numpy as np
import oracle
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal, assert_series_equal

from max_profit import DataWarning, MaxProfitError, labels, positions, profit, regret, trades

DAYS = pd.date_range("2026-01-11", periods=3, name="day")
WIDE = pd.DataFrame({"A": [10, 12, 11], "B": [100, 99, 103]}, DAYS).rename_axis(columns="symbol")
BY_DAY, BY_SYMBOL = WIDE.stack(), WIDE.unstack()
PRICES, KEYS = [100, 10, 99, 12, 103, 11], list("BABABA")


@pytest.mark.parametrize("prices", [BY_DAY, BY_SYMBOL, BY_SYMBOL.iloc[[3, 4, 5, 0, 1, 2]]])
def test_by_a_level_or_by_its_values(prices):
    symbols = prices.index.get_level_values("symbol")
    for by in ("symbol", symbols, pd.Series(symbols, prices.index), symbols.astype("category")):
        assert profit(prices, by=by).to_dict() == {"A": 2, "B": 4}
        assert_series_equal(
            labels(prices, by=by), prices.groupby("symbol").transform(labels).astype(float)
        )
    assert_series_equal(profit(prices, by="symbol"), profit(WIDE))
    assert_frame_equal(
        labels(prices.to_frame(), by="symbol"), labels(prices, by="symbol").to_frame()
    )


@pytest.mark.parametrize(
    "keys",
    [
        list,
        tuple,
        np.array,
        pl.Series,
        pa.array,
        lambda keys: pa.chunked_array([keys]).dictionary_encode(),
        lambda keys: pl.Series(keys, dtype=pl.Categorical),
    ],
)
@pytest.mark.parametrize("column", [list, np.array, pl.Series, pa.array])
def test_other_columns_give_a_dict_and_arrays(column, keys):
    assert profit(column(PRICES), by=keys(KEYS)) == {"B": 4, "A": 2}
    assert positions(column(PRICES), by=keys(KEYS)).tolist() == [0, 1, 1, 0, 0, 0]
    assert profit(column([]), by=[]) == {}


@pytest.mark.parametrize("seed", range(30))
def test_each_key_is_solved_alone(seed):
    random = np.random.default_rng(seed)
    keys = random.integers(0, 6, 50)
    keys = np.sort(keys) if seed % 3 == 0 else keys
    bid = random.integers(20, 40, 50).astype(object) + (
        2**60 if seed % 5 == 0 else 0
    ) * keys.astype(object)
    ask = bid + random.integers(0, 3, 50).astype(object)
    held = random.integers(-2, 3, (50, 2)) / 2
    if seed % 2:
        missing = random.random(50) < 0.3
        bid[missing] = ask[missing] = None
        held[:] = 0
    fees = {key: key % 3 for key in range(6)}
    terms = {"ask": ask, "by": keys, "fee": fees, "allow_short": True}
    for key, found in profit(bid, **terms).items():
        rows = keys == key
        own = {"ask": ask[rows], "fee": fees[key], "allow_short": True}
        assert found == oracle.best(bid[rows], **own)
        plan = positions(bid, **terms)[rows].tolist()
        assert oracle.earned(plan, bid[rows], ask[rows], fee=fees[key]) == found
        assert_array_equal(positions(bid, **terms)[rows], positions(bid[rows], **own))
        assert_array_equal(
            labels(bid, settled=True, **terms)[rows], labels(bid[rows], settled=True, **own)
        )
        assert_array_equal(regret(bid, held, **terms)[rows], regret(bid[rows], held[rows], **own))


@pytest.mark.parametrize(
    "keys",
    [
        lambda keys: keys,
        np.array,
        pd.Series,
        pl.Series,
        pa.array,
        lambda keys: np.array(keys, float),
        lambda keys: np.ma.masked_invalid(np.array(keys, float)),
        lambda keys: pd.Series(keys, dtype="Int64"),
    ],
)
def test_a_missing_key_is_refused(keys):
    with pytest.raises(ValueError, match="^bar 2: the key is missing"):
        profit([1, 2, 3, 4], by=keys([7, 7, None, 8]))


def test_keys_that_do_not_fit_are_refused():
    for prices, by, cause in [
        (BY_DAY, "ticker", r"no level of the index, which has \['day', 'symbol'\]"),
        (PRICES, "symbol", "pass that column"),
        (PRICES, KEYS[1:], "5 keys for 6 prices"),
        (BY_DAY, pd.Series(KEYS), "indexes that differ"),
        (WIDE, list("xxy"), "one column of prices"),
        (BY_DAY.rename({"B": None}), "symbol", "the key is missing"),
    ]:
        with pytest.raises(ValueError, match=cause):
            profit(prices, by=by)
    with pytest.raises(MaxProfitError, match=r"^key 'B', bar 3 \(index .*infinite"):
        profit(BY_DAY.replace(99, np.inf), by="symbol")


@pytest.mark.parametrize("missing", [np.nan, None, pd.NaT])
def test_a_missing_key_inside_a_level_is_refused(missing):
    prices = pd.concat([WIDE["A"], WIDE["B"]], keys=[DAYS[0] if missing is pd.NaT else 1, missing])
    with pytest.raises(ValueError, match="bar 3 .*the key is missing"):
        profit(prices, by=0)


@pytest.mark.parametrize("unit", ["ns", "us", "s"])
def test_dates_as_keys_stay_dates(unit):
    days = DAYS[[0, 0, 1, 1]].to_numpy().astype(f"M8[{unit}]")
    assert profit([1, 2, 5, 9], by=days) == {DAYS[0]: 1, DAYS[1]: 4}
    assert profit(pd.Series([1, 2, 5, 9]), by=days).to_dict() == {DAYS[0]: 1, DAYS[1]: 4}
    finer = days + np.timedelta64(1, "ns")
    assert profit([1, 2, 5, 9], by=finer) == {finer[0]: 1, finer[2]: 4}
    days[2] = "NaT"
    with pytest.raises(ValueError, match="^bar 2: the key is missing"):
        profit([1, 2, 5, 9], by=days)


def test_a_categorical_as_keys_or_as_prices():
    assert profit(PRICES, by=pd.Categorical(KEYS)) == {"B": 4, "A": 2}
    assert profit(pd.Categorical([2**60, None, 2**60 + 3])) == 3
    with pytest.raises(TypeError, match="must be numbers"):
        profit(pd.Categorical(KEYS))


def test_a_whole_long_frame_and_several_keys_are_told_what_to_pass():
    frame = BY_DAY.rename("close").reset_index()
    for by in (None, frame["symbol"]):
        with pytest.raises(TypeError, match="pass one column of it and by="):
            profit(frame, by=by)
    for by in ([frame["symbol"], frame["day"]], frame[["symbol", "day"]], ["symbol", "day"]):
        with pytest.raises((TypeError, ValueError), match=r"groupby\(.*\)\.ngroup\(\)"):
            profit(frame["close"], by=by)


@pytest.mark.parametrize("name", ["fee", "fee_rate"])
@pytest.mark.parametrize("index", [range(6), range(6, 0, -1), pd.date_range("2026", periods=6)])
def test_a_fee_for_each_row_is_refused(name, index):
    frame = pd.DataFrame({"id": [1, 1, 2, 2, 3, 3], "price": [1, 5] * 3}, index)
    fee = pd.Series([0, 0, 0.1, 0.1, 0.3, 0.3], index)
    for prices, by in [
        (frame["price"], frame["id"]),
        (frame["price"].rename(None), None),
        (frame.set_axis([1, 2], axis=1), None),
    ]:
        for fees in (fee, fee.reset_index(drop=True), fee.to_numpy()):
            with pytest.raises(ValueError, match=f"{name} has a value for each row.*key.*ask="):
                profit(prices, by=by, **{name: fees})
    with pytest.raises(ValueError, match="a value for each row"):
        profit([1, 5] * 3, **{name: fee.reset_index(drop=True)})


def test_fees_by_integer_keys():
    frame = pd.DataFrame({"id": [1, 1, 2, 2, 3, 3], "price": [1, 5] * 3, "fee": [0, 0, 1, 1, 3, 3]})
    by_key, part = frame.groupby("id")["fee"].first(), frame.iloc[:4]
    assert profit(frame["price"], by=frame["id"], fee=by_key).tolist() == [4, 3, 1]
    assert profit(part["price"], by=part["id"], fee=by_key).tolist() == [4, 3]
    with pytest.warns(DataWarning, match="read as keys and not rows"):
        profit(part["price"], by=part["id"], fee=frame["fee"])


def test_a_fee_for_each_asset():
    for fee in ([0, 1], np.array([0, 1]), pd.Series({"C": 9, "B": 1, "A": 0}), {"B": 1, "A": 0}):
        assert profit(WIDE, fee=fee).tolist() == [2, 3]
        assert profit(BY_DAY, by="symbol", fee=fee).tolist() == [2, 3]
    assert profit(WIDE.to_numpy(), fee_rate=[0.5, 0]).tolist() == [0, 4]
    for prices, terms, cause in [
        (WIDE, {"fee": [1, 2, 3, 4]}, "fee has 4 values for 2 assets"),
        (WIDE, {"fee_rate": pd.Series({"A": 0})}, "fee_rate has no value for 'B'"),
        (WIDE, {"fee": [1, -1]}, "^column 'B': fee must be"),
        (WIDE["A"], {"fee": pd.Series(1, DAYS)}, "vary by bar"),
        (PRICES, {"fee": [0, 1], "by": KEYS}, "as a dict or a Series by key"),
    ]:
        with pytest.raises(ValueError, match=cause):
            profit(prices, **terms)


def test_polars_maps_the_labels_over_symbols():
    frame = pl.DataFrame({"symbol": KEYS, "close": PRICES})
    mapped = pl.col("close").map_batches(labels, return_dtype=pl.Float64).over("symbol")
    assert frame.select(mapped).to_series().to_list() == [0, 1, 1, 0, 0, 0]


@pytest.mark.parametrize("prices", [BY_DAY, BY_SYMBOL])
def test_trades_by_key_are_in_rows_of_the_whole_table(prices):
    made = trades(prices, by="symbol")
    days = prices.index.get_level_values("day")
    for key, entry, end in [("A", 0, 1), ("B", 1, 2)]:
        assert (days[made[key]["entry"]], days[made[key]["exit"]]) == (DAYS[entry], DAYS[end])
        assert key in prices.index[made[key]["entry"]][0]
    made = trades(PRICES, by=KEYS, allow_short=True, fee={"A": 5, "B": 0})
    assert {key: own.tolist() for key, own in made.items()} == {
        "B": [(0, 2, -1), (2, 4, 1)],
        "A": [],
    }
    assert trades([], by=[]) == {}
