"""`grade` against the results of vectorbt itself."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from backtesting.test import GOOG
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
def test_a_plain_run_earns_its_value_less_the_fee_of_the_last_close(sides):
    for cut, fees in zip(CUTS, itertools.cycle([0.002, 0.0])):
        close, side = CLOSE.iloc[:cut].copy(), sides[:cut]
        if cut % 3 == 0:
            close.iloc[-2:] = np.nan
        signals = side > 0, side == 0, side < 0, side == 0
        portfolio = Portfolio.from_signals(close, *signals, fees=fees)
        found = max_profit.grade(portfolio)
        assert found["run"] == pytest.approx(np.log(1 + portfolio.total_return()))
        to_close = fees * abs(portfolio.asset_value().iloc[-1]) / portfolio.final_value()
        assert found["earned"] == pytest.approx(found["run"] + np.log(1 - to_close), abs=1e-9)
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
    assert found["earned"] == pytest.approx(np.log(1 + portfolio.total_return()), abs=0.02)


def test_rebalancing_counts_for_what_it_adds():
    # Half of 100 buys 0.5 at 100. At 200 it sells 0.125 for 25, and at 100 buys 0.1875 for 18.75.
    # So it never needs more than its first 50, and ends with 62.5, of which 56.25 is at stake.
    close = pd.Series([100.0, 200, 100, 100])
    found = max_profit.grade(Portfolio.from_orders(close, 0.5, size_type="targetpercent"))
    assert found["earned"] == pytest.approx(math.log(62.5 / 50))
    assert found["trades"] == pytest.approx(1 + 56.25 / 62.5 - 0.75)


def crossing(up, down, rebalances=False):
    """Holds one share of its wealth while the 10-bar mean is above the 20-bar one, or another."""
    lead = CLOSE.rolling(10).mean() - CLOSE.rolling(20).mean()
    target = pd.Series(np.where(lead > 0, up, down), CLOSE.index)
    if not rebalances:
        target = target.where(target != target.shift())
    return Portfolio.from_orders(CLOSE, target, size_type="targetpercent", fees=0.001)


@pytest.mark.parametrize(
    ("up", "down", "trades", "earned", "capture"),
    [
        (1, 0, 48, 2.30, 0.24),
        (1, 0.2, 38.6, 2.30, 0.26),
        (0.2, 1, 38.6, 0.16, 0.02),
        (1, 0.001, 48, 2.30, 0.24),
    ],
)
def test_a_run_that_resizes_earns_what_it_ran(up, down, trades, earned, capture):
    found = max_profit.grade(crossing(up, down))
    assert found["trades"] == pytest.approx(trades, abs=0.05)
    assert found["earned"] == pytest.approx(found["run"], abs=0.003)
    assert found[["earned", "capture"]].tolist() == pytest.approx([earned, capture], abs=0.006)


def test_dust_that_is_rebalanced_on_every_bar_is_no_position():
    portfolio = crossing(0.001, 1, rebalances=True)
    without = max_profit.grade(crossing(0, 1))
    assert max_profit.grade(portfolio).tolist() == pytest.approx(without.tolist(), abs=0.03)


@pytest.mark.parametrize("seed", range(10))
def test_random_resizing_that_is_all_in_at_its_peak_earns_what_it_ran(seed):
    random = np.random.default_rng(seed)
    targets = random.uniform(0.05, 0.9, (30, 8))
    targets[np.arange(30), random.integers(0, 7, 30)] = 1
    targets[:, -1] = 0
    close = CLOSE.iloc[100 * seed :][: targets.size]
    portfolio = Portfolio.from_orders(close, targets.ravel(), size_type="targetpercent", fees=0.001)
    found = max_profit.grade(portfolio)
    assert found["earned"] == pytest.approx(found["run"], abs=1e-9)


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


@pytest.mark.parametrize("cash_sharing", [False, True])
def test_only_columns_that_share_their_cash_have_no_run(cash_sharing):
    apart = max_profit.grade(following(TRENDS, size=0.01))
    grouped = following(TRENDS, size=0.01, group_by=["a", "a", "b"], cash_sharing=cash_sharing)
    if cash_sharing:
        apart.loc[[20, 50], "run"] = np.nan
    pd.testing.assert_frame_equal(max_profit.grade(grouped), apart)
