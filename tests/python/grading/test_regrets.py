"""The regrets of a strategy, and of every move."""

import math
from random import Random

import numpy as np
import oracle
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

from max_profit import DataWarning, MaxProfitError, labels, profit, regret, regrets, trades

WEEK = [7, 1, 5, 3, 6, 4]
DAYS = pd.date_range("2026-01-01", periods=6)


def test_the_table_is_by_bar_and_move():
    table = regrets(WEEK, fee=1)
    assert table.shape == (6, 3, 3)
    assert table[0, 1].tolist() == [math.inf, 0, 6]
    with pytest.raises(MaxProfitError, match="no gap"):
        regrets(WEEK, min_gap=2)


def test_regret_keeps_the_index():
    expected = pd.Series([6.0, 0, 1, 0, 2, 0], DAYS, name="close")
    assert_series_equal(regret(pd.Series(WEEK, DAYS, name="close"), [1] * 6, fee=1), expected)
    assert_series_equal(regret(WEEK, pd.Series(True, DAYS), fee=1), expected.rename(None))
    with pytest.raises(ValueError, match="prices and positions have indexes that differ"):
        regret(pd.Series(WEEK, DAYS), pd.Series([1] * 6))


@pytest.mark.filterwarnings("ignore:.*sold at a bid of 0")
def test_regret_adds_up_to_what_was_not_earned():
    random = Random(2)
    for _ in range(300):
        bid = [random.randrange(-5, 20) for _ in range(random.randrange(1, 12))]
        ask = [price + random.randrange(3) for price in bid]
        rules = {"fee": random.randrange(3), "allow_short": random.random() < 0.5}
        held = [random.randrange(-rules["allow_short"], 2) for _ in bid]
        earned = oracle.earned([*held[:-1], 0], bid, ask, fee=rules["fee"])
        assert regret(bid, held, ask=ask, **rules).sum() == oracle.best(bid, ask, **rules) - earned


@pytest.mark.parametrize("end", [[1, 1], [1, 0], [0, 0], [None, None]])
def test_an_open_position_closes_on_the_last_price(end):
    assert regret([1, 5, 3, None, None], [1, 1, 1, *end]).tolist() == [0, 2, 0, 0, 0]


def test_each_side_closes_on_its_own_price():
    quotes = {"ask": [2, 6, None, 4], "allow_short": True}
    assert regret([1, 5, 3, None], [-1] * 4, **quotes).sum() == 4 - (1 - 4)
    for held, earned in [([1] * 4, 3 - 2), ([0, 0, 1, 1], 0)]:
        with pytest.warns(DataWarning, match="^bar 3: the position cannot be closed"):
            assert regret([1, 5, 3, None], held, **quotes).sum() == 4 - earned


def test_the_labels_have_no_regret():
    frame = pd.DataFrame({"late": [None, *WEEK[1:]], "gone": [7, 1, None, 3, 6, None]}, DAYS)
    rules = {"fee_rate": 0.01, "compound": True}
    assert regret(frame, labels(frame, **rules), **rules).equals(frame.notna() * 0.0)
    signal = (frame > 4).shift(1)
    assert regret(frame["late"], signal["late"]).tolist() == [0, 4, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("held", "cause"),
    [
        ([0, 200, 0, 0], "bar 1: a position must be from -1 to 1: divide sizes in shares"),
        ([1, None, 1, 0], "bar 1: the position is missing"),
        ([0, -1, -1, 0], "bar 1: the position is short, but allow_short is off"),
        ([1, 1, 0, 0], "bar 2: the position changes with no price"),
        ([1, 1, 0], "differ in their bars"),
    ],
)
def test_positions_that_cannot_be_held_are_refused(held, cause):
    with pytest.raises(ValueError, match=cause):
        regret([1, 2, None, 4], held)


@pytest.mark.parametrize("end", [[1], [0.5], [None], [1, 1], [None, None]])
def test_a_long_that_is_sold_for_the_user_at_a_bid_of_0_gets_a_warning(end):
    bars = 2 + len(end)
    bid, ask = [5, 9, 0, None][:bars], [6, 10, 1, None][:bars]
    with pytest.warns(DataWarning, match="^bar 2: .*sold at a bid of 0.*NaN"):
        assert regret(bid, [1, 1, *end], ask=ask).sum() == 9
    assert regret(bid, [1, 1, 0, 0][:bars], ask=ask).sum() == 9
    assert regret(bid, [1, 0, 1, 1][:bars], ask=ask).sum() == 0


def test_the_advice_on_positions_gives_what_was_meant():
    with pytest.raises(ValueError, match=r"np\.sign\(np\.round\(positions, 9\)\)"):
        regret([1, 2], [200, 0])
    held = np.sign(np.round(np.cumsum([0.1, 0.2, -0.3, 0]), 9))
    assert profit([4, 5, 6, 1]) - regret([4, 5, 6, 1], held).sum() == 2
    with pytest.raises(ValueError, match=r"no order.*ffill\(\).*flat.*fillna\(0\)"):
        regret([1, 2, 3], [1, None, 0])


def test_a_position_that_the_strategy_closed_at_a_price_is_never_rewritten():
    option = regret([1, 1.2, 0.1, 0], [1, 1, 1, 0], ask=[1.01, 1.21, 0.11, 0.1])
    assert option.sum() == pytest.approx(1.2)
    assert regret([0.05] * 3, [-1, 0, 0], ask=[0.1] * 3, allow_short=True).sum() == 0.05
    random = np.random.default_rng(7)
    for _ in range(300):
        bid = random.choice([0, 0, 1, 2, 30], (6, 2))
        ask, held = bid + random.choice([1, 1, 9, 90], bid.shape), random.integers(-1, 2, bid.shape)
        held[-1] = 0
        found = regret(bid, held, ask=ask, allow_short=True).sum(axis=0)
        for lost, *own, sizes in zip(found, bid.T, ask.T, held.T, strict=True):
            assert lost == oracle.best(*own, allow_short=True) - oracle.earned(sizes, *own)


def test_a_stock_locked_at_its_limit_gets_a_warning():
    bid, ask = [10, 10.5, None, None], [10, 10.5, 9.45, 8.5]
    with pytest.warns(DataWarning, match="^bar 2: the position cannot be closed") as warned:
        assert regret(bid, [1, 1, 1, 1], ask=ask).tolist() == [0, 0, 0, 0]
    assert warned[0].filename == __file__
    assert regret(bid, [1, 0, 0, 0], ask=ask).tolist() == [0, 0, 0, 0]


def test_a_real_last_quote_is_closed_at_however_bad():
    assert regret([5, 9, 0], [1, 1, 1]).tolist() == [0, 9, 0]
    assert regret([5, 9, 0.01], [1, 1, 1], ask=[6, 10, 11]).tolist() == [0, 8.99, 0]
    assert regret([9, 5, 4], [-1] * 3, ask=[10, 6, 999], allow_short=True).sum() == 3 + 990
    assert regret([9, 1], [1, 1], ask=[9, 3]).tolist() == [8, 0]
    assert regret([50, 90, 30], [1, 1, 1], ask=[51, 91, 40]).tolist() == [0, 60, 0]
    assert regret([9, 5, 40], [-1] * 3, ask=[10, 6, 41], allow_short=True).sum() == 37 + 32


def test_fractions_of_a_unit():
    assert regret([10, 12, 11, 15], [0.5, 0.5, 1, 0]).tolist() == [1, 0.5, 0, 0]
    assert regret([10, 12], [-0.25, -0.25], fee=1, allow_short=True).sum() == 1 + 0.25 * 3
    for held in ([0, 0.5, 0], [0, 30, 0]):
        with pytest.raises(ValueError, match=r"^bar 1: compounding.*choose a threshold"):
            regret([1, 2, 3], held, compound=True)


def test_all_in_long_and_short():
    prices, rules = [100, 120, 90, 99], {"allow_short": True, "compound": True}
    assert profit(prices, **rules) == pytest.approx(math.log(1.65))
    assert trades(prices, **rules).tolist() == [(0, 1, 1), (1, 2, -1), (2, 3, 1)]
    assert labels(prices, **rules).tolist() == [1, -1, 1, 0]
    assert regret(prices, [-1] * 4, **rules).sum() == pytest.approx(math.log(1.65 / 1.01))
    assert regret([100, 250], [-1, -1], **rules)[0] == math.inf
    with pytest.raises(MaxProfitError, match="leave max_trades unlimited"):
        profit(prices, max_trades=2, **rules)
    with pytest.raises(MaxProfitError, match="^settled=True takes no shorts"):
        labels(prices, settled=True, **rules)


def test_a_sweep_gets_a_column_for_each_strategy():
    prices = pd.Series([*WEEK[:5], None], DAYS, name="close")
    sweep = pd.DataFrame(
        {window: (prices > prices.rolling(window).mean()).shift() for window in (1, 2, 3)}
    )
    sweep[4] = 0.5
    expected = pd.DataFrame({name: regret(prices, sweep[name], fee=1) for name in sweep})
    assert_frame_equal(regret(prices, sweep, fee=1), expected)
    assert_frame_equal(regret(prices.to_frame(), sweep, fee=1), expected)
    assert_frame_equal(regret(prices, sweep.to_numpy(), fee=1), expected.set_axis(range(4), axis=1))
    assert regret(prices.tolist(), sweep.to_numpy(), fee=1).tolist() == expected.to_numpy().tolist()
    assert regret(WEEK, np.zeros((6, 2)), fee=[0, 2]).sum(axis=0).tolist() == [7, 3]
    sweep.iloc[1, 3] = 2
    with pytest.raises(ValueError, match=r"^column 4, bar 1 \(index 2026-01-02"):
        regret(prices, sweep)
    with pytest.raises(ValueError, match="differ in their bars and columns"):
        regret(np.ones((6, 2)), np.ones((6, 3)))


def test_the_positions_are_left_as_they_were():
    held = np.array([np.nan, 1, 1, 1, 1, 1])
    regret(WEEK, held)
    np.testing.assert_array_equal(held, [np.nan, 1, 1, 1, 1, 1])
