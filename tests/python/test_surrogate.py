"""What a surrogate keeps of the prices, and what it changes."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from backtesting.test import GOOG

from max_profit import surrogate

BARS = GOOG.iloc[:200]
CLOSE = BARS["Close"].mask(np.arange(200) % 7 == 0)


def levels(prices, compound):
    return np.log(prices) if compound else prices


def signs(copy, real, compound):
    """The sign that each deviation got. All that is left over must be one shift."""
    new, old = (np.diff(levels(pd.Series(own).dropna(), compound)) for own in (copy, real))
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


def test_differences_may_cross_zero_and_ratios_may_not():
    prices = [10, 1, -1, 2, 12]
    for seed in range(20):
        signs(surrogate(prices, compound=False, rng=seed), prices, compound=False)
    with pytest.raises(ValueError, match=r"2004-08-23.*above 0"):
        surrogate(pd.Series(prices, GOOG.index[:5]), compound=True)
    with pytest.raises(ValueError, match="bar 1: a price is infinite"):
        surrogate([1, np.inf], compound=False)
    with pytest.raises(ValueError, match="newest first"):
        surrogate(CLOSE[::-1], compound=True)


def test_all_columns_get_the_same_signs():
    frame = BARS[["Open", "Close"]]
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
def test_bars_are_mirrored_around_their_closes(compound):
    copy = surrogate(BARS, compound=compound, rng=5, ohlc=True)
    assert copy["Close"].equals(surrogate(BARS["Close"], compound=compound, rng=5))
    assert copy["Volume"].equals(BARS["Volume"])
    assert copy.iloc[0].equals(BARS.iloc[0])
    body = copy[["Open", "Close"]]
    assert ((copy["Low"] <= body.min(axis=1)) & (body.max(axis=1) <= copy["High"])).all()

    flips = np.append(1, signs(copy["Close"], BARS["Close"], compound))
    new, old = (
        levels(own, compound).sub(levels(own["Close"], compound), axis=0) for own in (copy, BARS)
    )
    assert np.allclose(new["Open"], flips * old["Open"])
    assert np.allclose(new["High"], np.where(flips > 0, old["High"], -old["Low"]))
    assert np.allclose(new["Low"], np.where(flips > 0, old["Low"], -old["High"]))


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
