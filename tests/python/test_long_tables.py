"""Many assets in one column, and tables that could be read as what they are not."""

import numpy as np
import oracle
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal, assert_series_equal

from max_profit import MaxProfitError, labels, positions, profit, regret, trades

DAYS = pd.date_range("2026-01-11", periods=3, name="day")
WIDE = pd.DataFrame({"A": [10, 12, 11], "B": [100, 99, 103]}, DAYS).rename_axis(columns="symbol")
BY_DAY, BY_SYMBOL = WIDE.stack(), WIDE.unstack()
PRICES, KEYS = [100, 10, 99, 12, 103, 11], list("BABABA")

DATES = {
    "timestamps": lambda days: days,
    "text": lambda days: days.strftime("%b %d, %Y"),
    "objects": lambda days: pd.Index(days.date),
    "numbers": lambda days: days.strftime("%Y%m%d").astype(int),
}
any_dates = pytest.mark.parametrize("dates", DATES.values(), ids=DATES)


def stacked(dates, order):
    return WIDE.set_axis(dates(DAYS).rename("day")).unstack().iloc[order]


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


@any_dates
def test_dates_are_checked_within_each_asset(dates):
    assert profit(stacked(dates, [0, 3, 4, 1, 5, 2]), by="symbol").tolist() == [2, 4]
    are_numbers = dates is DATES["numbers"]
    refusal, kind = (pytest.warns, UserWarning) if are_numbers else (pytest.raises, ValueError)
    with refusal(kind, match="^key 'B': .*newest first"):
        profit(stacked(dates, [0, 1, 2, 5, 4, 3]), by="symbol")
    with pytest.warns(UserWarning, match="out of order"):
        profit(stacked(dates, [0, 2, 1, 3, 4, 5]), by="symbol")


@any_dates
def test_a_long_table_without_by(dates):
    by_day, by_symbol = stacked(dates, [0, 3, 1, 4, 2, 5]).swaplevel(), stacked(dates, range(6))
    with pytest.warns(UserWarning, match="pass by='symbol'.*If that is meant") as warned:
        assert profit(by_day) == 269
    assert warned[0].filename == __file__
    for prices in (by_symbol, by_symbol.swaplevel(), by_symbol.rename({"A": 7, "B": 3})):
        for call in (profit, trades, labels):
            with pytest.raises(ValueError, match="dates restart.*by='symbol'"):
                call(prices)
    for prices, cause in [(by_day, "repeat"), (by_symbol, "restart")]:
        with pytest.warns(UserWarning, match=f"dates {cause}.*by=") as warned:
            profit(prices.droplevel("symbol"))
        assert "sort" not in str(warned[0].message)
    assert profit(by_day.reset_index(drop=True)) == 269


def test_symbols_with_no_dates():
    with pytest.warns(UserWarning, match="by='symbol'"):
        profit(BY_SYMBOL.droplevel("day"))
    assert profit(BY_SYMBOL.droplevel("day"), by="symbol").tolist() == [2, 4]
    with pytest.warns(UserWarning, match="by=1"):
        profit(BY_DAY.rename_axis([None, None]))
    assert profit(BY_DAY.rename_axis([None, None]), by=1).tolist() == [2, 4]


@pytest.mark.parametrize(
    "hours",
    [
        [9, 10],
        ["09:30", "10:30"],
        pd.to_timedelta([9, 10], "h"),
        DAYS[:2].time[:1].tolist() + [pd.Timestamp("10:00").time()],
    ],
)
def test_hours_are_one_asset(hours):
    assert profit(pd.Series(BY_DAY.to_numpy(), pd.MultiIndex.from_product([DAYS, hours]))) == 269
    assert profit(WIDE.T.set_axis(hours)).tolist() == [90, 87, 92]


@any_dates
@pytest.mark.parametrize(
    "symbols", [["A", "B"], ["MAR", "SEP"], ["7203", "6758"], ["ESZ4", "0700.HK"]]
)
def test_a_frame_of_symbols_by_dates(dates, symbols):
    with pytest.warns(UserWarning, match="transpose"):
        profit(WIDE.set_axis(dates(DAYS)).T.set_axis(symbols))


def test_falling_numbers_that_could_be_dates():
    for last in (20240101, 1_700_000_000, 1.7e12):
        with pytest.warns(UserWarning, match="newest first.*sort_index"):
            assert profit(pd.Series([14, 15, 11, 10], last + np.arange(4)[::-1])) == 1
    assert profit(pd.Series([14, 15, 11, 10], 19000100 + np.arange(4)[::-1])) == 1


@pytest.mark.parametrize(
    "form", ["%b %d, %Y", "%d %B %Y", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y%m%d", "%d-%b-%y"]
)
@pytest.mark.parametrize("bars", [5, 3000])
def test_dates_as_text(form, bars):
    prices = pd.Series(
        np.arange(bars), pd.date_range(end="2024-05-01", periods=bars).strftime(form)
    )
    assert profit(prices) == bars - 1
    with pytest.raises(ValueError, match="newest first"):
        profit(prices[::-1])


def test_iso_dates_in_two_spellings():
    with pytest.raises(ValueError, match="newest first"):
        profit(pd.Series([1, 2, 3], ["2024-01-03T09:30:00+01:00", "2024/01/02", "20240101"]))


def test_a_fee_for_each_asset():
    for fee in ([0, 1], np.array([0, 1]), pd.Series({"C": 9, "B": 1, "A": 0}), {"B": 1, "A": 0}):
        assert profit(WIDE, fee=fee).tolist() == [2, 3]
        assert profit(BY_DAY, by="symbol", fee=fee).tolist() == [2, 3]
    assert profit(WIDE.to_numpy(), fee_rate=[0.5, 0]).tolist() == [0, 4]
    for prices, terms, cause in [
        (WIDE, {"fee": [1, 2, 3]}, "fee has 3 values for 2 assets"),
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
