"""The rules for a pandas index."""

import contextlib
import copy
import datetime
import warnings

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from max_profit import DataWarning, Stream, labels, profit, trades

DAYS = pd.date_range("2026-01-11", periods=4, name="day")
FOUR = [20, 11, 12, 10]
WIDE = pd.DataFrame({"A": [10, 12, 11], "B": [100, 99, 103]}, DAYS[:3])
WIDE.columns.name = "symbol"
UNCHECKED = "order was not checked.*format=.*by= or transpose"


def sliced(labels):
    """Most labels of its level are not in use, and are no dates."""
    junk = [f"note {number}" for number in range(2000)]
    return pd.MultiIndex.from_product([["ACME"], [*junk, *labels]])[len(junk) :]


DATES = {
    "timestamps": DAYS,
    "zoned": DAYS.tz_localize("Asia/Tokyo"),
    "periods": DAYS.to_period(),
    "date objects": pd.Index(DAYS.date),
    "Arrow": DAYS.astype("date32[pyarrow]"),
    "categories": pd.CategoricalIndex(DAYS, DAYS[::-1]),
    "ISO text": pd.Index(["20260111", "2026-01-12", "2026-01-13T09:30+01:00", "2026-01-14 09:30"]),
    "symbol and day": pd.MultiIndex.from_product([["ACME"], DAYS]),
    "one level": pd.MultiIndex.from_arrays([DAYS]),
    "a slice": sliced(DAYS.strftime("%Y-%m-%d")),
}
INDEXES = DATES | {
    "elapsed": DAYS - DAYS[0],
    "a missing date": DAYS.where([True, True, False, True]),
    "a blank date": pd.Index(["2026-01-04", "2026-01-05", "", "2026-01-07"]),
    "a level of NaT": pd.MultiIndex.from_arrays([[pd.NaT] * 4, DAYS]),
}


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_dates_must_run_oldest_first(index):
    assert profit(pd.Series(FOUR, index)) == 1
    assert len(Stream().push(pd.Series(FOUR, index))) == 1
    with pytest.raises(ValueError, match=r"newest first.*sort_index\(\)"):
        profit(pd.Series(FOUR, index[::-1]))
    with pytest.warns(DataWarning, match=r"out of order.*sort_index\(\) only if") as warned:
        assert profit(pd.Series(FOUR, index[[0, 3, 2, 1]])) == 1
    assert [warning.filename for warning in warned] == [__file__]


@pytest.mark.parametrize(
    "index",
    [
        [3, 2, 1, 0],
        19000100 + np.arange(4)[::-1],
        pd.Index([3, 2, 1, 0], object),
        ["ACME"] * 4,
        DAYS[[0, 0, 0, 0]],
        DAYS[[0, 1, 1, 2]],
        pd.MultiIndex.from_arrays([[pd.NaT] * 4, range(4)]),
    ],
)
def test_other_labels_and_repeated_dates_are_taken_as_they_stand(index):
    assert profit(pd.Series(FOUR, index)) == 1


@pytest.mark.parametrize(
    "texts",
    [
        ["Dec-19", "Jan-20"],
        ["23-01-31", "23-02-01"],
        ["23:59", "00:00"],
        ["2019Q1", "2019Q2"],
        ["12/31/2025", "01/02/2026"],
        ["2024-01-02", "2024-01-02 06-PM"],
        ["2024-01-02 09:30 EST", "2024-01-03 09:30 EST"],
        [b"monday", b"tuesday"],
        [DAYS[0], "total"],
        ["MAR", "SEP"],
        ["2300", "0000"],
        ["2019", "2020"],
        ["2020-01-02", " 1000 "],
        pd.interval_range(0, 2),
        [datetime.time(9), datetime.time(10)],
    ],
)
def test_other_text_and_other_kinds_are_not_checked(texts):
    for index in (texts, texts[::-1]):
        for call in (profit, Stream().push):
            with pytest.warns(DataWarning, match=UNCHECKED) as warned:
                call(pd.Series([1, 3], index))
            assert len(warned) == 1
    with pytest.warns(DataWarning, match=UNCHECKED):
        assert profit(pd.Series([1, 3], texts)) == 2
    with pytest.warns(DataWarning, match=UNCHECKED):
        Stream().push(pd.Series([1], texts[1:]))


def test_every_label_is_read():
    texts = pd.date_range("2000", periods=5000).strftime("%Y-%m-%d").to_numpy(object, copy=True)
    texts[[7, 8]] = texts[[8, 7]]
    with pytest.warns(DataWarning, match="out of order"):
        profit(pd.Series(1, texts))


def test_names_as_rows():
    for call, prices in [(profit, WIDE.T), (Stream().push, WIDE.iloc[0])]:
        with pytest.warns(DataWarning, match=UNCHECKED):
            call(prices)
    assert profit(WIDE.unstack().droplevel("day"), by="symbol").tolist() == [2, 4]


@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        (DAYS[[0, 0, 1, 1]], list("ABAB")),
        (DAYS[[0, 0, 1, 1]], [7, 8, 7, 8]),
        (DAYS[[0, 0, 1, 1]], pd.to_timedelta([9, 10, 9, 10], "h")),
        (DAYS[[0, 0, 1, 1]], pd.to_datetime(["09:00", "10:00"] * 2, format="%H:%M")),
        (DAYS[[0, 2, 1, 3]], [1, 2, 3, 4]),
        (["2024-03", "2024-03", "2024-06", "2024-06"], DAYS),
        (["2024-03", "2024-03", "2024-06", "2024-06"], ["2024-01-02", "2024-01-03"] * 2),
        (pd.PeriodIndex(["2024-03", "2024-03", "2024-06", "2024-06"], freq="M"), DAYS[[0, 1] * 2]),
        (list("AABB"), [20240102, 20240103] * 2),
    ],
)
def test_two_levels_that_vary(outer, inner):
    prices = pd.Series(
        [1, 2, 100, 101], pd.MultiIndex.from_arrays([outer, inner], names=["x", None])
    )
    for call in (profit, Stream().push):
        with pytest.raises(ValueError, match="^levels 'x' and 1 .*by=.*one timestamp.*reset_index"):
            call(prices)
    assert profit(prices.reset_index(drop=True)) == 100


def test_many_assets_in_any_order_and_dates_that_repeat():
    by_day, by_symbol = WIDE.stack(), WIDE.unstack()
    late, numbered = by_symbol.drop(("B", DAYS[0])), by_symbol.rename({"A": 7, "B": 3})
    for prices in (by_day, by_day[::-1], by_symbol, by_symbol.swaplevel(), late, numbered):
        for call in (profit, trades, labels):
            with pytest.raises(ValueError, match="vary within one asset.*by="):
                call(prices)
    with pytest.raises(ValueError, match="levels 'venue' and 'day'"):
        profit(pd.concat({"X": by_day, "Y": by_day}, names=["venue"]), by="symbol")
    for prices, cause in [(by_day, "repeat"), (by_symbol, "are out of order")]:
        with pytest.warns(DataWarning, match=f"dates {cause}.*by="):
            profit(prices.droplevel("symbol"))
    assert profit(by_day.reset_index(drop=True)) == 269
    assert profit(by_day.rename_axis([None, None]), by=1).tolist() == [2, 4]


@pytest.mark.parametrize(
    ("days", "refusal", "kind"),
    [
        (DAYS, pytest.raises, ValueError),
        (DAYS.strftime("%Y-%m-%d"), pytest.raises, ValueError),
        (pd.Index(DAYS.date), pytest.raises, ValueError),
        (DAYS.strftime("%Y%m%d").astype(int), pytest.warns, DataWarning),
    ],
)
def test_dates_are_checked_within_each_asset(days, refusal, kind):
    prices = WIDE.set_axis(days[:3]).unstack()
    assert profit(prices.iloc[[0, 3, 4, 1, 5, 2]], by="symbol").tolist() == [2, 4]
    with refusal(kind, match="^key 'B': .*newest first"):
        profit(prices.iloc[[0, 1, 2, 5, 4, 3]], by="symbol")
    with pytest.warns(DataWarning, match="out of order"):
        profit(prices.iloc[[0, 2, 1, 3, 4, 5]], by="symbol")


@pytest.mark.parametrize("last", [20240101, 1_700_000_000, 1.7e12])
def test_falling_numbers_that_could_be_dates(last):
    with pytest.warns(DataWarning, match="newest first.*sort_index"):
        assert profit(pd.Series([14, 15, 11, 10], last + np.arange(4)[::-1])) == 1


@pytest.mark.parametrize("index", DATES.values(), ids=DATES)
def test_a_push_may_not_go_back_in_time(index):
    prices, stream = pd.Series([10, 12, 15, 16], index), Stream()
    stream.push(prices.iloc[:3])
    stream.push(prices.iloc[:0])
    for twin, rows in [(stream, [1, 2]), (copy.copy(stream), [1])]:
        with pytest.raises(ValueError, match="starts at 2026-01-1.*push only new rows"):
            twin.push(prices.iloc[rows])
    stream.push(prices.iloc[3:])
    assert (stream.bars, stream.profit) == (4, 6)


def test_a_push_is_refused_in_its_own_labels():
    stream, prices = Stream(), pd.Series(FOUR, DATES["zoned"])
    stream.push(prices)
    with pytest.raises(ValueError, match=r"2026-01-12 00:00:00\+09:00.*2026-01-14 00:00:00\+09:00"):
        stream.push(prices.iloc[1:])


TIMES = pd.to_datetime(["09:00", "10:00"], format="%H:%M")
ISO_DAYS, OTHER_DAYS = ["2021-01-04", "2021-01-05"], ["01/04/2021", "01/05/2021"]


@pytest.mark.filterwarnings("ignore:.*order was not checked")
@pytest.mark.parametrize("outer", [DAYS[:2], ISO_DAYS, OTHER_DAYS, [20210104, 20210105], [1, 2]])
@pytest.mark.parametrize("inner", [TIMES, ["0930", "1000"], ["A", "B"], [9, 10]])
def test_two_levels_may_not_vary_from_push_to_push(outer, inner):
    prices = pd.Series([7, 1, 5, 3], pd.MultiIndex.from_product([outer, inner]))
    for first, second, refused in [([0], [1], [2]), ([0], [2], [3]), ([], [0, 1], [3])]:
        stream = Stream()
        stream.push(prices.iloc[first])
        stream.push(prices.iloc[second])
        with pytest.raises(ValueError, match="^levels .* and 1 .*Stream.*one timestamp"):
            stream.push(prices.iloc[refused])
        assert stream.bars == 2


@pytest.mark.parametrize("levels", [[["2300", "0000"]], [DAYS[:1], ["2300", "0000"]]])
def test_a_push_is_not_refused_on_what_was_not_read(levels):
    prices, stream = pd.Series([1, 5], pd.MultiIndex.from_product(levels)), Stream()
    with pytest.warns(DataWarning, match=UNCHECKED):
        made = [stream.push(prices.iloc[[row]]).tolist() for row in range(2)]
    assert (made, stream.profit) == ([[], []], 4)


@pytest.mark.parametrize(
    ("index", "old"),
    [
        (pd.period_range("1500-01", periods=4, freq="M"), "2."),
        (pd.Index(pd.arrays.ArrowExtensionArray(pa.array([1, None, 3, 4], "duration[s]"))), "2.0."),
    ],
)
def test_what_an_old_pandas_cannot_convert_is_not_checked(index, old):
    is_old = pd.__version__.startswith(old)
    with pytest.warns(DataWarning, match=UNCHECKED) if is_old else contextlib.nullcontext():
        assert profit(pd.Series(FOUR, index)) == 1


@pytest.mark.parametrize(
    ("other", "difference"),
    [
        (DAYS[[0, 1, 3, 3]], r"row 2, with Timestamp\('2026-01-13.* and Timestamp\('2026-01-14"),
        (DAYS[:3], r"row 3, with Timestamp\('2026-01-14.* and no label"),
        (DATES["zoned"], r"row 0, .* of datetime64\[..\] and .* of datetime64\[.., Asia/Tokyo\]"),
        (pd.RangeIndex(4), "of datetime64.* and 0 in an index of int64"),
    ],
)
def test_indexes_that_differ_are_shown(other, difference):
    for name in ("ask", "by"):
        with pytest.raises(ValueError, match=f"and {name} have indexes that differ.*{difference}"):
            profit(pd.Series(FOUR, DAYS), **{name: pd.Series(30, other)})


def test_a_push_is_placed_by_its_day_beside_a_contract():
    prices, stream = pd.Series(FOUR, pd.MultiIndex.from_product([["2026-03"], DAYS])), Stream()
    for rows in ([0, 1], [2], [3]):
        stream.push(prices.iloc[rows])
    with pytest.raises(ValueError, match="starts at 2026-01-13"):
        stream.push(prices.iloc[[2]])


def test_pushes_on_the_last_timestamp_get_one_warning():
    prices, stream = pd.Series(FOUR, DAYS), Stream()
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("default")
        for start in range(3):
            stream.push(prices.iloc[start : start + 2])
    assert [(w.category, "counted twice" in str(w.message)) for w in warned] == [
        (DataWarning, True)
    ]
    assert stream.bars == 6
    assert issubclass(DataWarning, UserWarning)
    for index in (DATES["symbol and day"], INDEXES["a level of NaT"]):
        prices, stream = pd.Series(FOUR, index), Stream()
        stream.push(prices)
        with pytest.warns(DataWarning, match="counted twice"):
            stream.push(prices.iloc[3:])


def test_epoch_times_that_go_back_get_a_warning_and_other_labels_none():
    prices, stream = pd.Series([10, 12, 15, 16], 1_700_000_000 + np.arange(4)), Stream()
    stream.push(prices.iloc[:3])
    with pytest.warns(DataWarning, match="push only new rows"):
        stream.push(prices.iloc[1:])
    for index in ([0, 1], pd.to_timedelta([9, 16], "h")):
        stream = Stream()
        for _ in range(2):
            stream.push(pd.Series([1, 2], index))
        assert stream.profit == 2


@pytest.mark.parametrize("zone", [None, "Europe/Paris"])
def test_dates_in_seconds_match_those_in_nanoseconds(zone):
    days = pd.date_range("2026-01-05", periods=3, tz=zone)
    bid, ask = (pd.Series([1, 5, 2], days.as_unit(unit)) for unit in ("s", "ns"))
    assert profit(bid, ask=ask) == 4
    long_bid, long_ask = (pd.concat({"A": side}) for side in (bid, ask))
    assert profit(long_bid, ask=long_ask, by=0)["A"] == 4
    with pytest.raises(ValueError, match="indexes that differ, first on row 0"):
        profit(bid, ask=ask.shift(freq="1ns"))


def test_dates_in_an_arrow_dictionary_are_checked_as_dates():
    days = pd.Index(pd.arrays.ArrowExtensionArray(pa.array(DAYS.date[:2]).dictionary_encode()))
    assert profit(pd.Series([1, 3], days)) == 2
    with pytest.raises(ValueError, match="newest first"):
        profit(pd.Series([1, 3], days[::-1]))
