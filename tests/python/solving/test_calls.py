"""One series, on the mistakes that are easy to make at such a boundary."""

import math
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import max_profit
from max_profit import MaxProfitError, positions, profit, trades

WEEK = [7, 1, 5, 3, 6, 4]


@pytest.mark.parametrize("dtype", ["i8", "i1", "u2", "u4", "u8", ">u4", "f4", "f8", ">f8", object])
def test_arrays_give_their_values(dtype):
    assert profit(np.array(WEEK, dtype)) == 7


@pytest.mark.parametrize("dtype", [np.int64, np.uint32, np.float64])
def test_views_give_their_own_values(dtype):
    assert profit(np.arange(10, dtype=dtype)[::2]) == 8
    assert profit(np.arange(10, dtype=dtype)[::-1]) == 0
    assert profit(np.array([[1, 9], [4, 0], [6, 2]], dtype)[:, 1]) == 2
    assert profit(np.frombuffer(b"\0" + np.array(WEEK, dtype).tobytes(), dtype, offset=1)) == 7


def test_integers_are_exact_and_floats_are_kept():
    total = profit([0, 4294967295, 0, 4294967295])
    assert (total, type(total)) == (8589934590, int)
    assert profit([1.13, 8.20]) == pytest.approx(7.07)
    assert profit([-3.0, 1e20]) == pytest.approx(1e20)


@pytest.mark.parametrize(
    "prices", [["1", "2"], [1j, 2j], [True, False], [None, "2"], pd.Series(["1", "2"])]
)
def test_other_types_are_refused(prices):
    with pytest.raises(TypeError, match="integers or floats"):
        profit(prices)


@pytest.mark.parametrize("prices", [5, np.ones((2, 2, 2)), {1, 2}])
def test_other_shapes_are_refused(prices):
    with pytest.raises(ValueError, match="one dimension"):
        profit(prices)


@pytest.mark.parametrize(
    "prices",
    [
        [None, 1, None, 4, 2],
        [pd.NA, 1, math.nan, 4, 2],
        np.ma.array([-9, 1, 99, 4, 2], mask=[1, 0, 1, 0, 0]),
        *(
            pd.Series([None, 1, None, 4, 2], [9, 7, 5, 3, 1], dtype)
            for dtype in (float, "Int64", "Float64", object)
        ),
    ],
)
def test_missing_values_keep_their_bars(prices):
    assert profit(prices) == 3
    assert trades(prices).tolist() == [(1, 3, 1)]
    assert positions(prices).tolist() == [0, 1, 1, 0, 0]


@pytest.mark.parametrize("prices", [[], (), np.array([], int), pd.Series([], dtype=object)])
def test_empty(prices):
    assert (profit(prices), len(trades(prices)), len(positions(prices))) == (0, 0, 0)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({"max_trades": 0}, 0),
        ({"max_trades": np.int64(1)}, 5),
        ({"max_trades": None}, 7),
        ({"max_trades": 2**64}, 7),
        ({"min_gap": 2**64}, 5),
        ({"fee": 0.5}, 6),
        ({"fee_rate": 0.01}, 6.85),
        ({"allow_short": True, "min_gap": 1}, 10),
        ({"compound": True}, math.log(10)),
    ],
)
def test_rules(rules, expected):
    assert profit(WEEK, **rules) == pytest.approx(expected)


def test_shorts_are_signed():
    assert positions(WEEK, allow_short=True).tolist() == [-1, 1, -1, 1, -1, 0]


def test_bad_rules_are_refused():
    for name in ("max_trades", "min_gap"):
        with pytest.raises(ValueError, match=f"{name} must be 0 or more"):
            profit(WEEK, **{name: -1})
        with pytest.raises(TypeError):
            profit(WEEK, **{name: 1.5})
    with pytest.raises(TypeError, match="fees"):
        profit(WEEK, fees=1)
    with pytest.raises(MaxProfitError, match="fee must be a finite number") as refusal:
        trades(WEEK, fee=-1)
    assert refusal.value.status == 6


@pytest.mark.parametrize("dtype", [np.uint32, np.float64])
@pytest.mark.parametrize("wrap", [np.asarray, pd.Series])
def test_contiguous_arrays_are_not_copied(dtype, wrap):
    prices = wrap(np.arange(1, 1_000_001, dtype=dtype))
    tracemalloc.start()
    found = profit(prices, fee=9)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == 999_990
    assert peak < 100_000


def test_the_bid_and_ask_of_the_manual():
    bid, ask = [100, 103, 96, 106], [101, 104, 97, 107]
    assert (profit(bid, ask=ask), type(profit(bid, ask=ask))) == (11, int)
    assert trades(bid, ask=ask, allow_short=True).tolist() == [(0, 1, 1), (1, 2, -1), (2, 3, 1)]
    assert positions(bid, ask=np.array(ask, float)).tolist() == [1, 0, 1, 0]
    assert profit([1, 5, None, 4], ask=[None, 6, 2, None]) == 2
    with pytest.raises(ValueError, match="differ in their bars"):
        profit(bid, ask=ask[1:])


def test_equal_trades_are_equal_bytes():
    expected = np.zeros(2, max_profit.TRADE)
    expected["entry"], expected["exit"], expected["side"] = [1, 3], [2, 4], 1
    for _ in range(20):
        np.full(expected.nbytes, 0x5A, np.uint8)  # It leaves junk where the result may be put.
        assert bytes(trades(WEEK).view(np.uint8)) == bytes(expected.view(np.uint8))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("allow_short", "False"),
        ("allow_short", 2),
        ("allow_short", pd.NA),
        ("compound", math.nan),
        ("compound", [True]),
        ("settled", "no"),
        ("max_trades", False),
        ("max_trades", np.True_),
        ("min_gap", 1.5),
        ("min_gap", None),
        ("fee", "1"),
        ("fee", True),
        ("fee", ["1"]),
        ("fee_rate", None),
    ],
)
def test_a_rule_of_the_wrong_type_is_named(name, value):
    max_profit.labels(WEEK, max_trades=0, fee=1)
    with pytest.raises(TypeError, match=f"^{name} must be"):
        max_profit.labels(WEEK, **{name: value})


@pytest.mark.parametrize(
    ("value", "expected"), [(np.True_, 17), (np.False_, 7), (1, 17), (0, 7), (None, 7)]
)
def test_flags_of_other_types(value, expected):
    assert profit(WEEK, allow_short=value) == expected


@pytest.mark.parametrize(("prices", "fix"), [({"a": WEEK}, "DataFrame"), (iter(WEEK), "list")])
def test_what_is_no_array_is_told_what_to_pass(prices, fix):
    for call in (profit, max_profit.Stream().push):
        with pytest.raises(ValueError, match=f"pass .*{fix}"):
            call(prices)


def test_masks_and_booleans_inside_lists():
    rows = [np.ma.array([1, 1], mask=[0, 0]), np.ma.array([99, 2], mask=[1, 0]), [3, 1]]
    assert (
        profit(rows).tolist() == profit([1.0 * np.ma.array(row) for row in rows]).tolist() == [2, 1]
    )
    assert profit([1, np.ma.masked, 3]) == 2
    for prices in (
        [1, True, 3],
        (1.5, np.True_),
        [[1, 2], [3, False]],
        [np.ones(2), np.ones(2, bool)],
    ):
        with pytest.raises(TypeError, match="bar 1: prices must be numbers"):
            profit(prices)


def test_the_profits_of_a_block_of_integers_stay_exact():
    prices = np.tile([[1, 1], [2**53, 2]], (1025, 1))
    for form in (np.asarray, pd.DataFrame):
        assert profit(form(prices)).tolist() == [1025 * (2**53 - 1), 1025]
        assert profit(form(np.tile(prices, (2, 1)))).tolist() == [2050 * (2**53 - 1), 2050]


@pytest.mark.parametrize("hole", [None, 0, 2, -1])
def test_an_array_gets_the_labels_of_a_list(hole):
    prices = np.array([7.0, 1, 5, 3, 6, 4])
    if hole is not None:
        prices[hole] = np.nan
    found, expected = (max_profit.labels(own, fee=1) for own in (prices, prices.tolist()))
    assert found.dtype == expected.dtype
    np.testing.assert_array_equal(found, expected)
