"""Runs the manual's page on grading, and holds its recipes against the backtesters."""

import itertools

import numpy as np
import pandas as pd
import pytest
from backtesting import Backtest, Strategy
from backtesting.test import GOOG
from pages import blocks, run

import max_profit

PAGE = "docs/grading.md"


@pytest.fixture(scope="module")
def job():
    return run(PAGE)


def test_the_recipes_print_what_the_page_shows(job):
    assert job["printed"].split() == "".join(blocks(PAGE, "text")).split()


def holding(wanted):
    """A strategy that holds `wanted[bar]` from each bar's open."""

    class Replay(Strategy):
        def init(self):
            pass

        def next(self):
            side = wanted[len(self.data)]
            if side != np.sign(self.position.size):
                self.position.close()
                if side:
                    (self.buy if side > 0 else self.sell)(size=1 - 1e-9)

    return Replay


RANDOM = np.random.default_rng(1)
SIDES = {
    "no trade": np.zeros(500),
    "always long": np.ones(500),
    "a reversal on every bar": np.tile([1, -1], 250),
    "long or flat": RANDOM.integers(0, 2, 500),
    "any side": RANDOM.integers(-1, 2, 500),
    "long holds": np.repeat(RANDOM.integers(-1, 2, 50), 10),
}
CUTS = [4, 5, *range(60, 70), 201, 359, 360, 361]


@pytest.mark.parametrize("sides", SIDES.values(), ids=SIDES)
def test_the_recipe_earns_the_backtesters_equity_on_any_run(job, sides):
    for cut, (commission, spread) in zip(
        CUTS, itertools.cycle([(0.002, 0), (0, 0), (0.002, 2e-4)])
    ):
        data, costs = GOOG.iloc[:cut], {"commission": commission, "spread": spread}
        stats = Backtest(data, holding(sides), cash=1e10, **costs).run()
        to_close = commission * abs(stats["_strategy"].position.size) * data["Close"].iloc[-1]
        found = job["grade"](data, holding(sides), **costs)
        expected = np.log((stats["Equity Final [$]"] - to_close) / 1e10)
        assert found["earned"] == pytest.approx(expected, abs=3e-5), (cut, costs)
        assert found["trades"] == stats["# Trades"] + len(stats["_strategy"].trades)


def test_the_ceiling_starts_after_the_warm_up(job):
    found = job["grade"](GOOG, job["FollowAverage"], commission=0.002)
    assert round(found["ceiling"], 2) == 23.59
    assert job["grade"](GOOG.iloc[:201], job["FollowAverage"])["trades"] == 0


@pytest.mark.parametrize("opens", [[10, 10, 10, 12, 15, 10, 5, 5], [10, 10, 10, 12, 25, 10, 5, 5]])
def test_a_ruined_run_earns_minus_infinity_though_the_price_comes_back(job, opens):
    closes = [10, 10, 10, 12, 25, 10, 5, 5]
    bars = {"Open": opens, "High": 30, "Low": 1, "Close": closes}
    found = job["grade"](pd.DataFrame(bars, GOOG.index[:8], dtype=float), holding([-1] * 9))
    assert (found["trades"], found["earned"]) == (1, -np.inf)


@pytest.mark.parametrize("sides", SIDES.values(), ids=SIDES)
def test_the_recipe_earns_vectorbts_value_on_any_run(job, sides):
    for cut, fees in zip(CUTS, itertools.cycle([0.002, 0.0])):
        close, side = GOOG["Close"].iloc[:cut].copy(), sides[:cut]
        if cut % 3 == 0:
            close.iloc[-2:] = np.nan
        signals = side > 0, side == 0, side < 0, side == 0
        portfolio = job["vbt"].Portfolio.from_signals(close, *signals, fees=fees)
        value = portfolio.final_value() - fees * abs(portfolio.asset_value().iloc[-1])
        found = job["grade_portfolio"](portfolio, fees)
        assert found["earned"] == pytest.approx(np.log(value / 100), abs=1e-9), (cut, fees)


class WithStop(Strategy):
    def init(self):
        pass

    def next(self):
        if not self.position:
            self.buy(sl=0.97 * self.data.Close[-1])


class Pyramid(WithStop):
    def next(self):
        if len(self.data) % 50 == 0:
            self.buy(size=0.3)


@pytest.mark.parametrize("strategy", [WithStop, Pyramid])
def test_stops_and_pyramiding_trip_the_check(job, strategy):
    with pytest.raises(ValueError, match=r"stop or limit orders.*pyramiding"):
        job["grade"](GOOG.iloc[200:700], strategy)


@pytest.mark.parametrize(
    "terms",
    [
        {"slippage": 0.001},
        {"price": GOOG["Open"]},
        {"sl_stop": 0.03, "low": GOOG["Low"], "high": GOOG["High"], "open": GOOG["Open"]},
        {"accumulate": True, "size": 0.01},
    ],
    ids=["slippage", "price", "stop loss", "pyramiding"],
)
def test_other_fills_in_vectorbt_trip_the_check(job, terms):
    close, side = job["close"], job["side"]
    portfolio = job["vbt"].Portfolio.from_signals(close, side > 0, side < 0, **terms)
    with pytest.raises(ValueError, match="Likely causes"):
        job["grade_portfolio"](portfolio, 0)


@pytest.mark.parametrize(
    ("commission", "spread", "allow_short"),
    [(0, 0, False), (0.002, 0, False), (0.002, 0.001, False), (0.002, 0, True)],
)
def test_a_backtester_that_replays_the_trades_reaches_the_profit(commission, spread, allow_short):
    opens = GOOG["Open"].iloc[2:]
    terms = {
        "ask": opens * (1 + spread),
        "fee_rate": commission,
        "compound": True,
        "allow_short": allow_short,
    }
    replay = holding([0, 0, *max_profit.positions(opens, **terms), 0])
    stats = Backtest(GOOG, replay, cash=1e10, commission=commission, spread=spread).run()
    assert stats["# Trades"] == len(max_profit.trades(opens, **terms))
    reached = np.log(stats["Equity Final [$]"] / 1e10)
    assert reached == pytest.approx(max_profit.profit(opens, **terms), abs=1e-4 if spread else 1e-5)


def test_the_known_ceiling_of_goog():
    found = max_profit.profit(
        GOOG["Open"].iloc[2:], fee_rate=0.002, allow_short=True, compound=True
    )
    assert found == pytest.approx(27.203255622, abs=1e-9)
