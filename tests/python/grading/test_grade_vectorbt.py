"""`grade` against the results of vectorbt itself."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from backtesting.test import BTCUSD, GOOG
from strategies import CUTS, SIDES
from vectorbt import Portfolio

import max_profit

CLOSE = GOOG["Close"]
TRENDS = pd.DataFrame({bars: np.sign(CLOSE - CLOSE.rolling(bars).mean()) for bars in (20, 50, 200)})


def following(sides, **terms):
    return Portfolio.from_signals(CLOSE, sides > 0, sides < 0, **terms)


def test_a_fill_at_the_open_earns_from_the_open():
    close, opens = pd.Series([100.0, 120, 120, 110, 110]), pd.Series([100.0, 100, 120, 125, 110])
    portfolio = Portfolio.from_signals(close, close.index == 1, close.index == 3, price=opens)
    found = max_profit.grade(portfolio)
    assert found["earned"] == pytest.approx(found["run"]) == math.log(1.25)


@pytest.mark.parametrize("sides", SIDES.values(), ids=SIDES)
def test_a_plain_run_earns_its_value(sides):
    for cut, fees in zip(CUTS, itertools.cycle([0.002, 0.0])):
        close, side = CLOSE.iloc[:cut].copy(), sides[:cut]
        if cut % 3 == 0:
            close.iloc[-2:] = np.nan
        signals = side > 0, side == 0, side < 0, side == 0
        portfolio = Portfolio.from_signals(close, *signals, fees=fees)
        found = max_profit.grade(portfolio)
        assert found["run"] == pytest.approx(np.log(1 + portfolio.total_return()))
        assert found["earned"] == pytest.approx(found["run"], abs=1e-9)
        assert found["trades"] == portfolio.positions.count()


@pytest.mark.parametrize(
    "terms",
    [
        {"slippage": 0.001},
        {"price": GOOG["Open"], "fees": 0.001},
        {"sl_stop": 0.03, "low": GOOG["Low"], "high": GOOG["High"], "open": GOOG["Open"]},
        {"fixed_fees": 0.3, "fees": 0.001},
    ],
    ids=["slippage", "price", "stop loss", "fixed fees"],
)
@pytest.mark.parametrize("direction", ["longonly", "both"])
def test_other_fills_and_costs_earn_what_they_ran(terms, direction):
    portfolio = following(TRENDS[50], direction=direction, **terms)
    found = max_profit.grade(portfolio)
    assert found["trades"] == portfolio.positions.count()
    assert found["earned"] == pytest.approx(np.log(1 + portfolio.total_return()), abs=1e-9)


def test_rebalancing_counts_for_what_it_adds():
    # Half of 100 buys 0.5 at 100. At 200 it sells 0.125 for 25, and at 100 buys 0.1875 for 18.75.
    close = pd.Series([100.0, 200, 100, 100])
    found = max_profit.grade(Portfolio.from_orders(close, 0.5, size_type="targetpercent"))
    assert found["earned"] == pytest.approx(math.log(1.125))
    assert found["trades"] == pytest.approx((0.5 + 0.1875) / 0.5625)


def test_a_tenth_in_a_coin_that_soars_is_one_position():
    portfolio = Portfolio.from_orders(BTCUSD["Close"], 0.1, size_type="targetpercent")
    found = max_profit.grade(portfolio)
    assert found["earned"] == pytest.approx(found["run"])
    assert found[["earned", "capture"]].tolist() == pytest.approx([1.57, 0.18], abs=0.005)
    rows = max_profit.grade_trades(portfolio)
    assert rows["exit"].tolist() == [len(BTCUSD) - 1]
    assert rows.notna().all(axis=None)


def crossing(up, down, rebalances=False):
    """Holds one share of its wealth while the 10-bar mean is above the 20-bar one, or another."""
    lead = CLOSE.rolling(10).mean() - CLOSE.rolling(20).mean()
    target = pd.Series(np.where(lead > 0, up, down), CLOSE.index)
    if not rebalances:
        target = target.where(target != target.shift())
    return Portfolio.from_orders(CLOSE, target, size_type="targetpercent", fees=0.001)


@pytest.mark.parametrize("down", [0, 0.001])
def test_dust_between_positions_is_none(down):
    found = max_profit.grade(crossing(1, down))
    assert found["trades"] == 48
    assert found[["earned", "capture"]].tolist() == pytest.approx([2.30, 0.24], abs=0.006)


def test_dust_that_is_rebalanced_on_every_bar_is_no_position():
    portfolio = crossing(0.001, 1, rebalances=True)
    without = max_profit.grade(crossing(0, 1))
    assert max_profit.grade(portfolio).tolist() == pytest.approx(without.tolist(), abs=0.03)


@pytest.mark.parametrize("seed", range(12))
def test_any_sizes_and_fees_earn_what_they_ran(seed):
    random = np.random.default_rng(seed)
    is_long_only = seed % 2 == 0
    targets = random.uniform(0 if is_long_only else -3, 1.5, 200)
    targets[random.random(200) < 0.5] = np.nan
    targets[-1] = 0
    terms = {"fees": 0.001, "fixed_fees": 0.01 * (seed % 3), "slippage": 0.0005}
    close = CLOSE.iloc[100 * seed :][:200]
    portfolio = Portfolio.from_orders(close, targets, size_type="targetpercent", **terms)
    found = max_profit.grade(portfolio)
    assert found["earned"] == pytest.approx(math.log1p(portfolio.total_return()), abs=1e-9)
    assert (max_profit.grade_trades(portfolio)["stake"].max() < 1 + 1e-9) == is_long_only


def test_a_fee_rate_replaces_the_fees_but_not_the_stakes():
    close = pd.Series([100.0, 110, 99])
    portfolio = Portfolio.from_orders(close, [5, -10, 5], fixed_fees=20, init_cash=1000.0)
    # The wealth before each fill is 1000, 1030 and 1065. The reversal pays half of its fee to exit.
    moves = np.log([1030 / 980, 1065 / 1010])
    assert max_profit.grade_trades(portfolio, fee_rate=0)["earned"].tolist() == pytest.approx(moves)
    fees = np.log([1 - 5 / 1000, 1 - 11 / 1030, 1 - 4.95 / 1065])
    found = max_profit.grade(portfolio, fee_rate=0.01)
    assert found["earned"] == pytest.approx(moves.sum() + fees.sum())
    stakes = max_profit.grade_trades(portfolio, fee_rate=0.01)["stake"]
    assert stakes.tolist() == pytest.approx([520 / 1000, 560 / 1020])


@pytest.mark.parametrize(
    ("cash", "multiples"), [("auto", [1.1, 0.9]), (np.inf, [1.1, 0.9]), ("autoalign", [1.05, 0.9])]
)
def test_cash_that_was_not_given_is_the_least_that_pays(cash, multiples):
    close = pd.DataFrame({"short": [100.0, 90], "long": [100.0, 90]})
    found = max_profit.grade(Portfolio.from_orders(close, [[-1, 2], [1, -2]], init_cash=cash))
    assert found["run"].tolist() == pytest.approx(np.log(multiples))
    assert found["earned"].tolist() == pytest.approx(np.log(multiples))


def test_cash_that_was_not_given_pays_for_all_that_a_group_holds():
    close = pd.DataFrame({"short": [100.0, 120, 90], "long": [50.0, 50, 60]})
    sizes = [[-1, 0], [0, 2], [0, 0]]
    terms = {"init_cash": "auto", "group_by": True, "cash_sharing": True}
    found = max_profit.grade(Portfolio.from_orders(close, sizes, **terms))
    # On bar 1 it holds 120 and 100, after a loss of 20.
    assert found.loc["group", ["earned", "run"]].tolist() == pytest.approx(
        [math.log(270 / 240)] * 2
    )


def test_there_is_no_margin_call():
    portfolio = Portfolio.from_orders(pd.Series([100.0, 250, 10]), [-2, 1, 1], init_cash=np.inf)
    found = max_profit.grade(portfolio)
    assert found[["earned", "run"]].tolist() == pytest.approx([math.log(140 / 200)] * 2)


def test_a_hedged_pair_is_not_ruined_by_one_leg_at_its_fill_and_the_other_at_its_close():
    close = pd.DataFrame({"short": [100.0, 300, 300], "long": [100.0, 300, 300]})
    terms = {"init_cash": 1000.0, "group_by": True, "cash_sharing": True}
    prices = [[100, 100], [300, 100], [300, 300]]
    portfolio = Portfolio.from_orders(close, [[-9, 9], [0, -1], [0, 0]], price=prices, **terms)
    found = max_profit.grade(portfolio).loc["group"]
    assert found[["earned", "run"]].tolist() == pytest.approx([math.log(0.8)] * 2)


@pytest.mark.parametrize("fixed_fee", [0.0, 1.0])
def test_a_fill_of_size_0_pays_its_fixed_fee(fixed_fee):
    close = pd.Series([300.0, 100, 120, 110])
    terms = {"size_granularity": 1, "min_size": 0, "fixed_fees": fixed_fee, "init_cash": 250.0}
    portfolio = Portfolio.from_orders(close, [9, 9, 9, -2], **terms)
    assert portfolio.order_records["size"].tolist() == [0, 2, 0, 2]
    found = max_profit.grade(portfolio)
    earned = math.log((270 - 4 * fixed_fee) / 250)
    assert found[["trades", "earned", "run"]].tolist() == pytest.approx([1, earned, earned])
    assert max_profit.grade_trades(portfolio)["entry"].tolist() == [1]


@pytest.mark.parametrize("call", [max_profit.grade, max_profit.grade_trades])
def test_a_column_with_no_cash_is_named(call):
    portfolio = following(TRENDS, init_cash=[100.0, 0, 100])
    with pytest.raises(ValueError, match="^column 50: init_cash is 0"):
        call(portfolio)


def test_ruin():
    close = pd.Series([10.0, 12, 25])
    found = max_profit.grade(Portfolio.from_holding(close, direction="shortonly"))
    assert found["earned"] == found["run"] == -math.inf


@pytest.mark.parametrize("columns", [[50], [20, 50, 200]])
def test_a_frame_gives_a_row_for_each_column_as_it_is_alone(columns):
    terms = {"fees": [0.001, 0.002, 0.0], "direction": ["both", "longonly", "both"]}
    terms = {name: [values[: len(columns)]] for name, values in terms.items()}
    found = max_profit.grade(following(TRENDS[columns], **terms), warm_up=19)
    assert found.index.tolist() == columns
    for at, bars in enumerate(columns):
        alone = following(TRENDS[bars], **{name: own[0][at] for name, own in terms.items()})
        assert found.loc[bars].equals(max_profit.grade(alone, warm_up=19))


def test_groups_that_do_not_share_their_cash_stay_apart():
    apart = max_profit.grade(following(TRENDS, size=0.01))
    grouped = following(TRENDS, size=0.01, group_by=["a", "a", "b"])
    pd.testing.assert_frame_equal(max_profit.grade(grouped), apart)


def test_groups_that_share_their_cash_get_a_row_each():
    terms = {"size": 0.1, "fees": 0.001, "direction": "both"}
    groups = pd.Index(["pair", "pair", "alone"], name="book")
    portfolio = following(TRENDS, group_by=groups, cash_sharing=True, **terms)
    found = max_profit.grade(portfolio)
    pd.testing.assert_series_equal(found["run"], np.log1p(portfolio.total_return()).rename("run"))
    assert found["earned"].tolist() == pytest.approx(found["run"].tolist(), abs=1e-9)
    alone = max_profit.grade(following(TRENDS[200], **terms))
    assert found.loc["alone"].tolist() == pytest.approx(alone.tolist())
    rows = max_profit.grade_trades(portfolio)
    assert found.loc["pair", "trades"] == rows.loc[[20, 50], "trades"].sum()


def test_a_row_under_shared_cash_earns_its_own_profit_on_the_wealth_of_all():
    close = pd.DataFrame({"a": [100, 120, np.nan, 150], "b": [np.nan, np.nan, 50, 40], "c": np.nan})
    sizes = [[5, 0, 0], [0, 0, 0], [0, 4, 0], [0, 0, 0]]
    terms = {"init_cash": 1000.0, "group_by": True, "cash_sharing": True}
    portfolio = Portfolio.from_orders(close, sizes, **terms)
    rows = max_profit.grade_trades(portfolio)
    assert rows["earned"].tolist() == pytest.approx(np.log([1.25, 1060 / 1100]))
    assert rows["stake"].tolist() == pytest.approx([500 / 1000, 200 / 1100])
    assert max_profit.grade(portfolio).loc["group", "earned"] == pytest.approx(math.log(1.21))


def test_a_close_that_a_short_was_not_held_to_is_no_ruin():
    close = pd.DataFrame({"a": [10.0, 10], "b": [100.0, 300]})
    terms = {"init_cash": 1000.0, "group_by": True, "cash_sharing": True}
    portfolio = Portfolio.from_orders(
        close, [[1, -9], [-1, 9]], price=[[10, 100], [10, 110]], **terms
    )
    assert max_profit.grade(portfolio).loc["group", "earned"] == pytest.approx(math.log(0.91))
