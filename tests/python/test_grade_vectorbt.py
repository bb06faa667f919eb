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
    assert found["earned"] <= found["fair_ceiling"] <= found["ceiling"]


def test_rebalancing_is_no_trade():
    target = TRENDS[50].clip(0) / 2
    portfolio = Portfolio.from_orders(CLOSE, target, size_type="targetpercent")
    found = max_profit.grade(portfolio)
    assert found["trades"] == (target.fillna(0).diff() > 0).sum() < portfolio.trades.count() / 5
    assert found["earned"] == pytest.approx(np.log(CLOSE).diff()[target.shift() > 0].sum())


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
