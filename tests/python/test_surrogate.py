"""What a surrogate keeps of the prices, and what it changes."""

from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from backtesting.test import GOOG

from max_profit import DataWarning, MaxProfitError, surrogate

BARS = GOOG.iloc[:200]
CLOSE = BARS["Close"].mask(np.arange(200) % 7 == 0)


def levels(prices, compound):
    return np.log(prices) if compound else prices


def signs(copy, real, compound):
    """The sign that each deviation got. All that is left over must be one shift."""
    new, old = (np.diff(levels(pd.Series(own).dropna(), compound)) for own in (copy, real))
    assert np.array_equal(new == 0, old == 0)
    new, old = new[old != 0], old[old != 0]
    deviations = old - old.mean()
    for shift in (new[0] - deviations[0], new[0] + deviations[0]):
        if np.allclose(abs(new - shift), abs(deviations), rtol=0, atol=1e-9):
            return np.sign((new - shift) * deviations)
    raise AssertionError("the deviations have changed in size")


@pytest.mark.parametrize("compound", [False, True])
def test_only_the_signs_change(compound):
    copy = surrogate(CLOSE, compound=compound, rng=1)
    assert copy.isna().equals(CLOSE.isna())
    assert copy.name == "Close"
    assert copy.dropna().iloc[[0, -1]].equals(CLOSE.dropna().iloc[[0, -1]])
    assert 0.35 < np.mean(signs(copy, CLOSE, compound) < 0) < 0.65


@pytest.mark.parametrize("compound", [False, True])
def test_a_flat_bar_stays_flat_to_the_last_bit(compound):
    prices = [100, 100, 100, 104, 104, None, 104, 101, 101, 100, 100]
    copies = [surrogate(prices, compound=compound, rng=seed) for seed in range(20)]
    for copy in copies:
        signs(copy, prices, compound)
        assert copy[:3] + copy[-2:] == [100] * 5
        assert copy[3] == copy[4] == copy[6] and copy[7] == copy[8]
    assert len({copy[3] for copy in copies}) > 3


def test_differences_may_cross_zero_and_ratios_may_not():
    prices = [10, 1, -1, 2, 12]
    for seed in range(20):
        signs(surrogate(prices, compound=False, rng=seed), prices, compound=False)
    with pytest.raises(ValueError, match=r"2004-08-23.*above 0"):
        surrogate(pd.Series(prices, GOOG.index[:5]), compound=True)
    with pytest.raises(MaxProfitError, match="bar 1: a price is infinite"):
        surrogate([1, np.inf], compound=False)
    with pytest.raises(ValueError, match="newest first"):
        surrogate(CLOSE[::-1], compound=True)


def test_all_columns_get_the_same_signs():
    frame = BARS[["Open", "Close"]].iloc[:60]
    copy = surrogate(frame, compound=True, rng=2)
    opens, closes = (signs(copy[name], frame[name], True) for name in frame)
    assert opens.tolist() == closes.tolist()


def test_a_seed_repeats_and_a_generator_moves_on():
    generator = np.random.default_rng(3)
    first, second = (surrogate(CLOSE, compound=True, rng=generator) for _ in range(2))
    assert first.equals(surrogate(CLOSE, compound=True, rng=3))
    assert not first.equals(second)


@pytest.mark.parametrize(
    "make",
    [
        list,
        tuple,
        lambda own: np.array(own, float),
        lambda own: np.ma.masked_invalid(np.array(own, float)),
        pd.Series,
        pl.Series,
        pa.array,
        lambda own: pa.chunked_array([own]),
        lambda own: pd.DataFrame({"a": own}),
        lambda own: pl.DataFrame({"a": own}),
        lambda own: pa.table({"a": own}),
    ],
)
def test_the_type_is_kept(make):
    prices = [7, 1, None, 3, 6, 4]
    copy = surrogate(make(prices), compound=False, rng=4)
    assert type(copy) is type(make(prices)) or isinstance(copy, pa.DoubleArray)
    expected = surrogate(prices, compound=False, rng=4)
    np.testing.assert_array_equal(np.asarray(copy, float).ravel(), expected)


@pytest.mark.parametrize("prices", [[], [5], [5, 6], [5, 5, 5], [np.nan, np.nan]])
def test_series_with_nothing_to_change(prices):
    np.testing.assert_array_equal(surrogate(prices, compound=True), prices)


@pytest.mark.parametrize("compound", [False, True])
def test_gaps_and_bodies_get_their_own_signs_and_wicks_go_with_the_body(compound):
    copy = surrogate(BARS, compound=compound, rng=5)
    assert copy["Volume"].equals(BARS["Volume"])
    new_path, path = (own[["Open", "Close"]].to_numpy().ravel() for own in (copy, BARS))
    assert new_path[[0, -1]].tolist() == path[[0, -1]].tolist()
    flips = np.full(len(path), np.nan)
    flips[1:][np.diff(path) != 0] = signs(new_path, path, compound)
    gaps, bodies = flips.reshape(-1, 2).T
    assert 0.35 < np.mean(gaps == bodies) < 0.65

    def wicks(bars):
        bars = levels(bars, compound)
        body = bars[["Open", "Close"]]
        return np.array([bars["High"] - body.max(axis=1), body.min(axis=1) - bars["Low"]])

    new, old = wicks(copy), wicks(BARS)
    assert new.min() >= 0
    assert np.allclose(new[:, bodies > 0], old[:, bodies > 0])
    assert np.allclose(new[:, bodies < 0], old[::-1, bodies < 0])


@pytest.mark.parametrize("compound", [False, True])
def test_a_bar_with_no_gap_or_no_range_keeps_that(compound):
    bars = BARS.assign(Open=BARS["Close"].shift().bfill())
    bars = bars.assign(High=bars.iloc[:, :4].max(axis=1), Low=bars.iloc[:, :4].min(axis=1))
    for name in ("Open", "High", "Low"):
        bars.loc[bars.index[::5], name] = bars["Close"]
    copy = surrogate(bars, compound=compound, rng=1)
    assert (copy["Open"] == copy["Close"].shift()).equals(bars["Open"] == bars["Close"].shift())
    assert (copy.iloc[::5, :4].nunique(axis=1) == 1).all()


@pytest.mark.parametrize("compound", [False, True])
def test_bars_with_holes_stay_whole_and_near_their_neighbours(compound):
    frame = BARS.mask(np.random.default_rng(8).random(BARS.shape) < 0.3).iloc[:, :4]
    frame.iloc[0] = [np.nan, 104, 96, np.nan]
    copy = surrogate(frame, compound=compound, rng=2)
    assert copy.isna().equals(frame.isna())
    assert not copy.gt(copy["High"], axis=0).any(axis=None)
    assert not copy.lt(copy["Low"], axis=0).any(axis=None)
    assert np.log(copy).mean(axis=1).diff().abs().max() < 0.25


def test_a_frame_with_the_four_columns_is_bars_unless_that_is_turned_off():
    assert surrogate(BARS, compound=True, rng=1).equals(
        surrogate(BARS, compound=True, rng=1, ohlc=True)
    )
    as_assets = surrogate(BARS, compound=True, rng=1, ohlc=False)
    assert as_assets["High"].equals(surrogate(BARS["High"], compound=True, rng=1))


@pytest.mark.parametrize("ohlc", [None, True])
@pytest.mark.parametrize("level", [0, 1])
def test_the_bars_of_several_assets_get_the_same_coins_on_a_row(level, ohlc):
    late = (BARS / 7).assign(**{"Adj Close": BARS["Close"] / 8}).iloc[60:].reindex(BARS.index)
    assets = {"GOOG": BARS.assign(vwap=BARS["Open"], note="x"), "LOW": late}
    prices = pd.concat(assets, axis=1, names=["Ticker", "Price"])
    prices = prices.swaplevel(axis=1).sort_index(axis=1) if level else prices
    copy = surrogate(prices, compound=True, ohlc=ohlc, rng=1)
    assert copy.columns.equals(prices.drop(columns="vwap", level="Price").columns)
    for name, bars in assets.items():
        own = copy.xs(name, axis=1, level="Ticker").rename_axis(columns=None)
        alone = surrogate(bars, compound=True, rng=1)
        pd.testing.assert_frame_equal(own, alone, check_like=True)
    assert np.log(copy.xs("Close", axis=1, level="Price")).diff().corr().iloc[0, 1] > 0.99
    closes = prices.xs("Close", axis=1, level="Price", drop_level=False)
    assert surrogate(closes, compound=True).columns.equals(closes.columns)


def test_bars_that_were_unstacked_or_lack_a_column():
    long = pd.concat({"A": BARS, "B": BARS[20:]}, names=["symbol", "day"])
    with pytest.raises(ValueError, match="unstack.*for bars into columns of two levels"):
        surrogate(long, compound=True)
    wide = long.unstack("symbol")
    copy = surrogate(wide, compound=True, rng=1)
    assert copy.isna().equals(wide.isna())
    dated = surrogate(wide.reset_index(), compound=True, rng=1)
    assert dated.set_index("day").equals(copy)
    with pytest.raises(ValueError, match="^asset 'B': .*one column named Low"):
        surrogate(wide.drop(columns=[("Low", "B")]), compound=True)
    with pytest.raises(ValueError, match="take two levels.*have 3"):
        surrogate(pd.concat({"x": wide}, axis=1), compound=True)


@pytest.mark.parametrize("warm_up", [0, 1, 77, 199, 200, 10**30])
@pytest.mark.parametrize("compound", [False, True])
@pytest.mark.parametrize(
    "prices",
    [CLOSE, BARS[["Open", "Close"]], BARS.assign(adj_close=BARS["Close"] * 0.93)],
    ids=["series", "assets", "bars"],
)
def test_a_warm_up_stays_real_and_the_rest_is_copied_alone(prices, compound, warm_up):
    copy, split = surrogate(prices, compound=compound, rng=1, warm_up=warm_up), min(warm_up, 200)
    assert copy.iloc[:split].equals(prices.iloc[:split])
    assert copy.iloc[split:].equals(surrogate(prices.iloc[split:], compound=compound, rng=1))


def test_a_warm_up_is_a_count_and_its_prices_are_checked():
    with pytest.raises(ValueError, match="warm_up must be 0 or more"):
        surrogate(CLOSE, compound=True, warm_up=-1)
    with pytest.raises(MaxProfitError, match="^column 1, bar 0: a price is infinite"):
        surrogate([[1, np.inf], [np.inf, 2], [3, 4]], compound=False, warm_up=2)


@pytest.mark.parametrize(
    "names",
    [
        ["<OPEN>", "<HIGH>", "<LOW>", "<CLOSE>", "<VOLUME>", "<ADJ CLOSE>"],
        [" Open", " High", " Low", "Close*", " Volume", "Adj. Close"],
        ["open_", "high_", "low_", "close_", "volume_", "adjClose"],
    ],
)
def test_names_match_whatever_their_case_spaces_and_punctuation(names):
    bars = BARS.assign(adj_close=BARS["Close"] / 2)
    copy = surrogate(bars.set_axis(names, axis=1), compound=True, rng=1)
    assert copy.equals(surrogate(bars, compound=True, rng=1).set_axis(names, axis=1))


def test_a_name_that_differs_only_in_case_wins():
    others = dict.fromkeys(["Close %", "Volume $", "Adj. Close"], 1.5)
    bars = BARS.assign(**others, adj_close=BARS["Close"])
    assert list(surrogate(bars, compound=True).columns) == [*BARS.columns, "adj_close"]


@pytest.mark.parametrize("order", [[0, 1, 2, 3, 4], [4, 2, 1, 0, 3], [3, 0, 1, 2]])
def test_bars_with_other_names_get_a_warning(order):
    bars = BARS.set_axis(list("OHLCV"), axis=1).iloc[:, order]
    for prices in (bars, bars.to_numpy(), bars.mask(bars == bars.iloc[3])):
        with pytest.warns(DataWarning, match="ordered as one asset's bars.*named Open, High"):
            surrogate(prices, compound=True)
    surrogate(bars, compound=True, ohlc=False)
    surrogate(bars[:49], compound=True)
    surrogate(bars.assign(**dict.fromkeys("abcdefghi", 1)), compound=True)


def test_assets_that_keep_their_order_or_cross_now_and_then_get_no_warning():
    random = np.random.default_rng(1)
    for levels in ([10, 20, 30, 40], [100, 100, 300, 30]):
        for _ in range(50):
            surrogate(levels * np.exp(random.normal(0, 0.01, (250, 4)).cumsum(0)), compound=True)


def test_a_long_table_is_told_to_unstack():
    wide = pd.DataFrame({"A": BARS["Close"], "B": BARS["Open"]})
    for prices in (wide.stack(), wide.unstack()):
        with pytest.raises(ValueError, match="levels 0 and 1 .*unstack") as refusal:
            surrogate(prices, compound=True)
        assert "by=" not in str(refusal.value)


LIBRARIES = [pd.DataFrame, pl.from_pandas, lambda own: pa.table(own.reset_index(drop=True))]


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("name", ["symbol", "Ticker", "<TICKER>"])
def test_bars_of_several_symbols_are_refused(name, library):
    with pytest.raises(ValueError, match=f"'{name}' has 2 values.*columns of two levels"):
        surrogate(library(BARS[:6].assign(**{name: list("ABABAB")})), compound=True)
    one = library(BARS[:3].assign(**{name: ["A", None, "A"]}))
    assert len(surrogate(one, compound=True)) == 3


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("compound", [False, True])
@pytest.mark.parametrize("name", ["Adj Close", "adj_close"])
def test_an_adjusted_close_keeps_its_ratio_to_the_close(name, compound, library):
    ratios = np.linspace(0.8, 1, len(BARS))
    ratios[5] = np.nan
    bars = BARS.assign(**{name: ratios * BARS["Close"]})
    copy = surrogate(library(bars), compound=compound, rng=1)
    assert np.array_equal(copy["Close"], surrogate(BARS, compound=compound, rng=1)["Close"])
    assert np.allclose(np.asarray(copy[name]) / np.asarray(copy["Close"]), ratios, equal_nan=True)


@pytest.mark.parametrize("library", LIBRARIES)
def test_other_columns_of_numbers_are_left_out_of_a_copy(library):
    kept = {"note": "x", "day": BARS.index, "halted": False}
    real = {
        "adj_open": BARS["Open"],
        "vwap": BARS["Close"].astype("float32"),
        "mid": Decimal("1.5"),
        "Quote asset volume": BARS["Close"] * BARS["Volume"],
        "volume_vwap": BARS["Close"],
        "cents": (100 * BARS["Close"]).astype(int),
    }
    copy = surrogate(library(BARS.assign(**real, adj_close=BARS["Close"], **kept)), compound=True)
    copy = copy if isinstance(copy, pd.DataFrame) else copy.to_pandas()
    assert list(copy.columns) == [*BARS.columns, "adj_close", *kept]
    assert copy["day"].tolist() == BARS.index.tolist()


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("dtype", ["Float64", "double[pyarrow]", object, "category"])
def test_numbers_are_left_out_however_pandas_holds_them(dtype, whole):
    vwap = CLOSE.round().astype("Int64") if whole else CLOSE
    dtype = {"Float64": "Int64", "double[pyarrow]": "int64[pyarrow]"}.get(whole and dtype, dtype)
    bars = PandasFrame(BARS.assign(vwap=vwap.astype(dtype), halted=pd.array([True] * 200)))
    copy = surrogate(bars.rename(columns={"vwap": 20}), compound=True)
    assert (type(copy), list(copy.columns)) == (PandasFrame, [*BARS.columns, "halted"])
    table = pa.table(bars.reset_index(drop=True))
    assert surrogate(table, compound=True).column_names == [*BARS.columns, "halted"]


def test_a_seed_gives_the_copy_that_it_always_has():
    assert surrogate(BARS["Close"], compound=True, rng=1).iloc[100] == pytest.approx(
        183.4977330196252, rel=1e-12
    )
    bar = surrogate(BARS, compound=True, rng=1).iloc[100, :4].tolist()
    assert bar == pytest.approx(
        [262.4597996877839, 266.9738843890859, 259.68532706956796, 266.4772914450947], rel=1e-12
    )


def test_a_copy_that_would_overflow_or_reach_0_is_refused():
    prices = pd.DataFrame({"calm": 100, "wild": [100, 101, 1e300, 102, 103, 101, 104, 100]})
    refusals = []
    for seed in range(20):
        try:
            copy = surrogate(prices, compound=True, rng=seed)
        except ValueError as refusal:
            refusals.append(str(refusal))
        else:
            assert np.isfinite(np.log(copy)).all(axis=None)
    assert len(refusals) > 3
    assert all(text.startswith("column 'wild': the copy would overflow") for text in refusals)


def test_arrow_bars_with_an_index_from_pandas_are_refused():
    for bars in (BARS[::-1], pd.concat({"A": BARS, "B": BARS})):
        with pytest.raises(TypeError, match="is an index from pandas: call to_pandas"):
            surrogate(pa.Table.from_pandas(bars), compound=True)


@pytest.mark.filterwarnings("ignore:.*order was not checked")
def test_names_that_a_library_could_take_for_something_else():
    expected = surrogate([7, None, 5, 3, 6], compound=False, rng=1)
    frame = pl.DataFrame({"^GSPC$": [7, None, 5, 3, 6], "*": 1})
    copy = surrogate(frame, compound=False, rng=1)
    assert copy.columns == frame.columns
    assert copy.to_series(0).to_list() == [expected[0], None, *expected[2:]]
    assert surrogate(frame.to_series(0), compound=False, rng=1).name == "^GSPC$"
    series = pd.Series([7, None, 5, 3, 6], ["a", "b", "columns", "to_pylist", "type"])
    assert np.array_equal(surrogate(series, compound=False, rng=1), expected, equal_nan=True)


@pytest.mark.parametrize("name", ["Open", "High", "Low", "Close"])
def test_a_price_of_0_gets_a_warning(name):
    bars = BARS.copy()
    bars.loc[bars.index[3], name] = 0
    for prices in (bars, bars[name], pl.from_pandas(bars)):
        with pytest.warns(DataWarning, match=f"column '{name}', bar 3.*lowest value .* is 0"):
            surrogate(prices, compound=False)


def test_an_arrow_table_keeps_its_metadata_and_columns_of_one_name():
    bars = (100 * BARS).round().astype("Int64").reset_index(drop=True)
    table = pa.Table.from_pandas(bars)
    table = table.replace_schema_metadata(table.schema.metadata | {b"feed": b"daily"})
    copy = surrogate(table, compound=True, rng=1)
    assert copy.schema.metadata[b"feed"] == b"daily"
    pd.testing.assert_frame_equal(copy.to_pandas(), surrogate(bars, compound=True, rng=1))

    columns = [[7, 1, 5, 3], [2, 9, 4, 6]]
    for kind in (pa.Table, pa.RecordBatch):
        twins = kind.from_arrays(list(map(pa.array, columns)), ["a", "a"])
        copy = surrogate(twins, compound=False, rng=1)
        assert (type(copy), copy.column_names) == (kind, ["a", "a"])
        expected = [surrogate(column, compound=False, rng=1) for column in columns]
        assert [column.to_pylist() for column in copy.columns] == expected


@pytest.mark.parametrize(
    "nested", [pl.Series(np.ones((3, 2))), pl.DataFrame({"a": [1, 2], "b": [3, 4]}).to_struct()]
)
def test_a_polars_column_of_several_assets_is_refused(nested):
    with pytest.raises(ValueError, match="Array or Struct: pass a frame"):
        surrogate(nested, compound=True)


def test_a_lazy_frame_of_bars_is_told_to_collect():
    with pytest.raises(ValueError, match=r"call collect\(\)"):
        surrogate(pl.from_pandas(BARS).lazy(), compound=True)


class PolarsFrame(pl.DataFrame):
    pass


class PandasFrame(pd.DataFrame):
    @property
    def _constructor(self):
        return PandasFrame


@pytest.mark.parametrize("kind", [PolarsFrame, PandasFrame])
@pytest.mark.parametrize("names", [["Close"], ["Open", "High", "Low", "Close"]])
def test_a_subclass_of_a_frame_is_kept(kind, names):
    frame = kind(BARS[names].to_dict("list"))
    copy = surrogate(frame, compound=True, rng=1)
    assert type(copy) is kind
    assert np.array_equal(copy.to_numpy(), surrogate(BARS[names], compound=True, rng=1))
    assert np.array_equal(frame.to_numpy(), BARS[names])


def test_bars_in_any_case_and_library_keep_their_gaps_and_other_columns():
    is_missing = np.random.default_rng(6).random(BARS.shape) < 0.1
    frame = BARS.mask(is_missing).rename(columns=str.lower).assign(symbol="GOOG")
    copy = surrogate(frame, compound=True, rng=7, ohlc=True)
    assert copy.isna().equals(frame.isna())
    assert not (copy["high"] < copy["low"]).any()
    for other in (pl.from_pandas(frame), pa.table(frame.reset_index(drop=True))):
        found = surrogate(other, compound=True, rng=7, ohlc=True)
        assert found.to_pandas().equals(copy.reset_index(drop=True))


@pytest.mark.parametrize("frame", [BARS.drop(columns="Low"), BARS.assign(low=1), BARS.to_numpy()])
def test_bars_need_each_column_once(frame):
    with pytest.raises(ValueError, match="one column named"):
        surrogate(frame, compound=True, ohlc=True)
