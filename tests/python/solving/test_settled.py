"""When each label became known."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal, assert_series_equal

from max_profit import DataWarning, MaxProfitError, labels, settled_at

PRICES = [7, 1, 5, 3, 6, 4]
HOURS = pd.date_range("2026-03-29", periods=6, freq="h", tz="Europe/Paris", name="time")


def test_row_numbers_end_in_the_number_of_rows():
    for column in (list, np.array, pl.Series):
        assert settled_at(column(PRICES), fee=2).tolist() == [1, 2, 4, 4, 6, 6]
    assert settled_at([None, 5, 6, 4, 5, 9, 6], fee=2).tolist() == [7, 3, 3, 5, 5, 6, 7]
    both = settled_at(np.transpose([PRICES, PRICES]), fee=[1, 2])
    assert both.T.tolist() == [[1, 2, 3, 4, 5, 6], [1, 2, 4, 4, 6, 6]]
    assert settled_at(PRICES, by=list("ABABAB")).tolist() == [2, 3, 4, 5, 6, 6]
    assert settled_at([]).tolist() == settled_at([], by=[]).tolist() == []
    assert settled_at([None, None]).tolist() == [2, 2]


def test_a_gap_or_a_hold():
    prices = [*PRICES, 2, 8, 9, 1, 1, 1]
    assert settled_at(prices, min_hold=2).tolist() == [2, 3, 3, 4, 6, 8, 8, 8, 10, 11, 12, 12]
    assert settled_at(prices, min_gap=2).tolist() == [1, 3, 6, 6, 6, 6, 8, 10, 10, 10, 11, 12]
    assert_array_equal(labels(PRICES, min_gap=2, settled=True), [0, 1] + [np.nan] * 4)


def test_pandas_gets_dates_with_their_time_zone():
    expected = pd.Series(HOURS[[1, 2, 4, 4]], HOURS[:4], name="close").reindex(HOURS)
    prices = pd.Series(PRICES, HOURS, name="close")
    assert_series_equal(settled_at(prices, fee=2), expected)
    assert_frame_equal(settled_at(prices.to_frame(), fee=2), expected.to_frame())
    long = pd.concat({"A": prices, "B": prices}, names=["symbol"])
    assert_series_equal(settled_at(long, by="symbol", fee=2)["B"], expected, check_freq=False)
    assert settled_at(prices.iloc[:0]).empty


@pytest.mark.parametrize("index", [HOURS, HOURS.tz_localize(None), pd.RangeIndex(6)])
def test_a_frame_is_its_columns(index):
    for last in (8, None):
        frame = pd.DataFrame({"A": PRICES, "B": [1, 2, 3, 9, 2, last], "C": 5}, index)
        found = settled_at(frame, fee=2)
        assert_frame_equal(found, pd.DataFrame({at: settled_at(frame[at], fee=2) for at in frame}))
        found.iloc[0, 0] = None
        assert found.iloc[0].isna().tolist() == [True, False, False]


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(10, 16),
        pd.Index(1_700_000_000_000_000_001 + np.arange(6)),
        pd.Index(HOURS.strftime("%Y-%m-%d %H:%M")),
        pd.CategoricalIndex(HOURS),
        pd.period_range("2026-01", periods=6, freq="M"),
    ],
)
def test_any_index_can_be_compared_with_a_cut(index):
    prices = pd.Series(PRICES, index)
    known = settled_at(prices, fee=2)
    assert known.dropna().tolist() == index[[1, 2, 4, 4]].tolist()
    assert labels(prices, fee=2)[known < index[4]].tolist() == [0, 1]


@pytest.mark.parametrize("seed", range(24))
def test_one_call_serves_every_cut_of_a_long_table(seed):
    random = np.random.default_rng(seed)
    days = pd.date_range("2026-01-05", periods=25)
    rows = pd.MultiIndex.from_product([days, list("ABCD")], names=["day", "symbol"])
    bid = pd.Series(random.integers(20, 28, 100), rows, dtype=float)
    ask = (bid + random.integers(0, 2, 100)).mask(random.random(100) < 0.2 + seed % 2 / 2)
    bid = bid.mask(random.random(100) < 0.3)
    bid.iloc[1:40:4] = ask.iloc[1:40:4] = np.nan  # B starts late, and so does C, which has no rows.
    is_kept = (random.random(100) < 0.9) & ((np.arange(100) % 4 != 2) | (np.arange(100) > 50))
    bid, ask = bid[is_kept], ask[is_kept]
    day, keys = (bid.index.get_level_values(at) for at in (0, 1))
    rules = {"fee": seed % 3, "allow_short": seed % 4 == 0}
    if seed >= 12:
        rules |= {"min_gap": seed % 5, "min_hold": seed // 4 - 2}

    terms = {"ask": ask, "by": "symbol", **rules}
    every, known = labels(bid, **terms), settled_at(bid, **terms)
    assert known.isna().equals(labels(bid, settled=True, **terms).isna())
    for cut in days:
        before = labels(bid[day < cut], settled=True, **terms | {"ask": ask[day < cut]})
        assert_series_equal(every[known < cut], before.dropna())

    bid, ask, keys = bid.to_numpy(), ask.to_numpy(), keys.tolist()
    known = settled_at(bid, ask=ask, by=keys, **rules)
    for cut in range(len(bid) + 1):
        before = labels(bid[:cut], ask=ask[:cut], by=keys[:cut], settled=True, **rules)
        assert_array_equal(np.where(known < cut, every, np.nan)[:cut], before)
        assert not (known[cut:] < cut).any()


def test_what_it_refuses():
    for rules, cause in [
        ({"max_trades": 1, "min_gap": 2}, "no trade limit: leave out max_trades\\. "),
        ({"compound": True, "allow_short": True}, "no shorts when compounding"),
    ]:
        with pytest.raises(MaxProfitError, match=cause):
            settled_at(PRICES, **rules)
    with pytest.raises(ValueError, match="only level"):
        settled_at(pd.Series(PRICES, pd.Index(list("AAABBB"), name="symbol")), by="symbol")


LEAKS = "a cut would leak: set parsed dates as the index, name the level.*reset_index"


def test_labels_that_fall_would_leak():
    saved = pd.DataFrame({"day": HOURS[3::-1], "close": [3, 5, 1, 7]})
    prices = saved.sort_values("day")["close"]
    with pytest.warns(DataWarning, match=LEAKS) as warned:
        assert_array_equal(settled_at(prices), [2, 1, 0, np.nan])
    assert warned[0].filename == __file__
    assert (settled_at(prices.reset_index(drop=True)) < 2).tolist() == [True, False, False, False]
    with pytest.warns(DataWarning, match=LEAKS):
        settled_at(pd.DataFrame({"A": PRICES, "B": PRICES}, [0, 1, 3, np.nan, 2, 4]))
    assert settled_at(pd.Series([1, 2, 1, 2], [0, np.nan, 2, 2])).iloc[1] == 2


def test_text_is_compared_as_text():
    times = ["2024-11-03 01:15-04:00", "2024-11-03 01:30-04:00", "2024-11-03 01:00-05:00"]
    with pytest.warns(DataWarning, match=LEAKS):
        assert settled_at(pd.Series([1, 2, 1], times)).tolist()[:2] == times[1:]
    parsed = pd.to_datetime(times, utc=True)
    assert (settled_at(pd.Series([1, 2, 1], parsed)) < parsed[2]).tolist() == [True, False, False]


def test_a_long_table_may_fall_between_assets_unless_it_has_row_numbers():
    keys = list("AAABBB")
    for times in (HOURS[[0, 1, 2] * 2], [0, 1, 2] * 2):
        prices = pd.Series(PRICES, pd.MultiIndex.from_arrays([times, keys], names=["at", "symbol"]))
        assert settled_at(prices, by="symbol").iloc[0] == times[1]
        with pytest.warns(DataWarning, match=LEAKS):
            assert settled_at(prices, by=keys).iloc[0] == (times[1], "A")
    assert settled_at(pd.Series(PRICES, HOURS[[0, 1, 2] * 2]), by=keys).iloc[3] == HOURS[1]
    with pytest.warns(DataWarning, match=LEAKS):
        settled_at(prices.droplevel("symbol"), by=keys)
    with pytest.warns(DataWarning, match=LEAKS):
        settled_at(prices.iloc[[0, 1, 2, 3, 5, 4]], by="symbol")


@pytest.mark.parametrize("kind", ["int64", "Int64", "category"])
def test_row_numbers_must_rise_down_the_whole_table(kind):
    table = pd.DataFrame({"symbol": list("AABB"), "day": [0, 1, 0, 1], "close": [1, 2, 1, 2]})
    table = table.set_axis(table.index.astype(kind)).sort_values("day", kind="stable")
    assert table.index.tolist() == [0, 2, 1, 3]
    with pytest.warns(DataWarning, match=LEAKS):
        settled_at(table["close"], by=table["symbol"])


@pytest.mark.parametrize("first", [1, 2**60])
def test_categories_with_a_missing_label(first):
    index = pd.CategoricalIndex(pd.Categorical.from_codes([0, -1, 1], [first, first + 2]))
    known = settled_at(pd.Series([1, 2, 1], index))
    assert known.isna().tolist() == [True, False, True]
    assert known.iloc[1] == first + 2
