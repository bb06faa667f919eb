"""Runs the manual's page on grading, and holds its recipes against the backtesters."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from backtesting import Backtest, Strategy
from backtesting.lib import crossover
from backtesting.test import GOOG, SMA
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


def graded(job, data, stats, warm_up=0, spread=0, **rules):
    prices, units, multiple = job["from_backtesting"](data, stats, warm_up)
    return job["grade"](prices, units, multiple, ask=prices * (1 + spread), **rules)


@pytest.mark.parametrize("sides", SIDES.values(), ids=SIDES)
def test_a_plain_run_of_backtesting_earns_its_equity(job, sides):
    costs = itertools.cycle([(0.002, 0), (0, 0), (0.002, 2e-4)])
    settings = itertools.cycle([{}, {"trade_on_close": True}, {"finalize_trades": True}, {}])
    for cut, (commission, spread), setting in zip(CUTS, costs, settings):
        data, terms = GOOG.iloc[:cut], {"commission": commission, "spread": spread, **setting}
        if "finalize_trades" in setting:
            sides = sides.copy()
            sides[cut - 1 : cut + 1] = sides[cut - 2]  # A trade of no bars is no position.
        stats = Backtest(data, holding(sides), cash=1e10, **terms).run()
        dealt = data.assign(Open=data["Close"]) if "trade_on_close" in setting else data
        found = graded(job, dealt, stats, spread=spread, fee_rate=commission)
        equity, still_open = stats["Equity Final [$]"], stats["_strategy"].trades
        to_close = commission * sum(trade.value for trade in still_open)
        assert found["run"] == pytest.approx(np.log(equity / 1e10))
        expected = found["run"] + np.log(1 - to_close / equity)
        assert found["earned"] == pytest.approx(expected, abs=3e-5), (cut, terms)
        assert found["trades"] == stats["# Trades"] + len(still_open)


class Readme(Strategy):
    """A crossover that leaves closing its trades to `exclusive_orders`."""

    order = None

    def init(self):
        self.lines = [self.I(SMA, self.data.Close, bars) for bars in (10, 20)]

    def next(self):
        for deal, lines in [(self.buy, self.lines), (self.sell, self.lines[::-1])]:
            if crossover(*(line[: len(self.data)] for line in lines)):
                deal(**self.order or {})


@pytest.mark.parametrize(
    ("order", "spread"), [(None, 0), ({"size": 0.95}, 0), ({"size": 10}, 0), (None, 0.005)]
)
def test_the_run_that_was_made_is_graded_whatever_its_sizes(job, order, spread):
    settings = {"commission": 0.002, "spread": spread, "exclusive_orders": True}
    stats = Backtest(GOOG, Readme, **settings).run(order=order)
    found = graded(job, GOOG, stats, fee_rate=0.002)
    assert (found["trades"], round(found["earned"], 2)) == (94, 1.75)
    assert found["run"] == pytest.approx(np.log(1 + stats["Return [%]"] / 100))
    assert (round(found["run"], 2) == 1.73) == (not order and not spread)


def test_an_open_trade_counts_and_shorts_are_allowed_if_one_was_held(job):
    opens = GOOG["Open"].iloc[2:].tolist() + [GOOG["Close"].iloc[-1]]
    stats = Backtest(GOOG, holding([1] * 3000), cash=1e10).run()
    found = graded(job, GOOG, stats, warm_up=2)
    assert (stats["# Trades"], found["trades"]) == (0, 1)
    assert found["run"] == pytest.approx(found["earned"]) == math.log(opens[-1] / opens[0])
    assert found["ceiling"] == pytest.approx(np.maximum(np.diff(np.log(opens)), 0).sum())
    assert graded(job, GOOG, stats, warm_up=2, allow_short=True)["ceiling"] > found["ceiling"]

    data = GOOG.loc["2008"]
    found = graded(job, data, Backtest(data, holding([-1] * 300), cash=1e10).run())
    assert 0.4 < found["run"] == pytest.approx(found["earned"])
    assert found["earned"] < found["fair_ceiling"]


def test_the_ceiling_starts_after_the_warm_up_which_hides_no_trade(job):
    stats = Backtest(GOOG, holding([0] * 201 + [1] * 2000), cash=1e10, commission=0.002).run()
    found = graded(job, GOOG, stats, 201, fee_rate=0.002, allow_short=True)
    assert round(found["ceiling"], 2) == 23.59
    assert graded(job, GOOG, stats, 999, fee_rate=0.002, allow_short=True).equals(found)


def test_the_dust_of_a_sum_is_no_position(job):
    found = job["grade"]([4, 5, 6, 1], np.cumsum([0.1, 0.2, -0.3, 0]), 1.1)
    assert found["earned"] == pytest.approx(math.log(6 / 4))


@pytest.mark.parametrize("opens", [[10, 10, 10, 12, 15, 10, 5, 5], [10, 10, 10, 12, 25, 10, 5, 5]])
@pytest.mark.parametrize("sides", [[-1] * 9, [-1] * 4 + [0] * 5, [-1] * 4 + [1] * 5])
def test_a_run_is_ruined_just_when_the_backtester_says(job, opens, sides):
    bars = {"Open": opens, "High": 30, "Low": 1, "Close": [10, 10, 10, 12, 25, 10, 5, 5]}
    data = pd.DataFrame(bars, GOOG.index[:8], dtype=float)
    stats = Backtest(data, holding(sides), cash=1e10).run()
    found = graded(job, data, stats)
    assert (found["run"] == -np.inf) == (opens[4] == 25 or sides[4] == -1)
    assert found["earned"] == pytest.approx(found["run"])


class Pyramid(Strategy):
    def init(self):
        pass

    def next(self):
        if len(self.data) % 50 == 0:
            self.buy(size=0.3)


def test_a_pyramid_is_one_position(job):
    data = GOOG.iloc[200:700]
    found = graded(job, data, Backtest(data, Pyramid, cash=1e10).run())
    assert found["trades"] == 1
    assert found["earned"] == pytest.approx(np.log(data["Close"].iloc[-1] / data["Open"].iloc[50]))


@pytest.mark.parametrize("sides", SIDES.values(), ids=SIDES)
def test_a_plain_run_of_vectorbt_earns_its_value(job, sides):
    for cut, fees in zip(CUTS, itertools.cycle([0.002, 0.0])):
        close, side = GOOG["Close"].iloc[:cut].copy(), sides[:cut]
        if cut % 3 == 0:
            close.iloc[-2:] = np.nan
        signals = side > 0, side == 0, side < 0, side == 0
        portfolio = job["vbt"].Portfolio.from_signals(close, *signals, fees=fees)
        found = job["grade"](*job["from_vectorbt"](portfolio), fee_rate=fees)
        assert found["run"] == pytest.approx(np.log(1 + portfolio.total_return()))
        to_close = fees * abs(portfolio.asset_value().iloc[-1]) / portfolio.final_value()
        assert found["earned"] == pytest.approx(found["run"] + np.log(1 - to_close), abs=1e-9)
        assert found["trades"] == portfolio.positions.count()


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
def test_other_fills_in_vectorbt_show_as_a_difference(job, terms):
    side = job["sides"][200]
    portfolio = job["vbt"].Portfolio.from_signals(job["close"], side > 0, side < 0, **terms)
    found = job["grade"](*job["from_vectorbt"](portfolio))
    is_held = portfolio.assets().round(9).shift() > 0
    assert found["earned"] == pytest.approx(np.log(job["close"]).diff()[is_held].sum())
    assert found["run"] == pytest.approx(np.log(1 + portfolio.total_return()))
    assert abs(found["run"] - found["earned"]) > 0.01


def test_rebalancing_is_no_trade(job):
    target = job["sides"][50].clip(0) / 2
    portfolio = job["vbt"].Portfolio.from_orders(job["close"], target, size_type="targetpercent")
    found = job["grade"](*job["from_vectorbt"](portfolio))
    assert found["trades"] == (target.fillna(0).diff() > 0).sum() < portfolio.trades.count() / 5


def test_a_whole_sweep_goes_straight_to_summary(job):
    sweep = job["sweep"]
    found = max_profit.summary(job["close"], np.sign(sweep.assets().round(9)), **job["rules"])
    for bars in (50, 200):
        alone = job["grade"](*job["from_vectorbt"](sweep[bars]), fee_rate=0.002)
        assert found.loc[bars].tolist() == pytest.approx(alone.iloc[:5].tolist())


@pytest.mark.parametrize("period", ["Y", "M", "W"])
def test_periods_add_up_but_for_the_fees_of_their_cuts(job, period):
    close, held, periods = job["close"], job["sides"][200], GOOG.index.to_period(period)
    goes_on = (held == held.shift()) & (periods != np.roll(periods, 1)) & (held.index < "2013-03")

    def lost(**rules):
        parts = job["by_period"](close, held, periods, allow_short=True, **rules)["earned"]
        return max_profit.summary(close, held, allow_short=True, **rules)["earned"] - parts.sum()

    assert lost(fee=1) == pytest.approx(goes_on.sum())
    cost = math.log(1.002 / 0.998) * (goes_on & (held > 0)).sum()
    assert lost(compound=True, fee_rate=0.002) == pytest.approx(cost)
    assert lost(compound=True) == pytest.approx(0, abs=1e-9)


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
