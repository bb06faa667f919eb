"""`grade` against the results of backtesting.py itself."""

import itertools
import math
import pickle

import backtesting
import numpy as np
import pandas as pd
import pytest
from backtesting import Backtest, Strategy, lib
from backtesting.test import GOOG, SMA
from strategies import CUTS, SIDES, acting, bars, holding

import max_profit

# Its warnings on orders name the line that runs the backtest.
pytestmark = pytest.mark.filterwarnings("ignore:.*(Broker canceled|contingent|Some prices)")


def count(stats):
    return stats["# Trades"] + len(stats["_strategy"].trades)


def assert_is_all_in(stats):
    found = max_profit.grade(stats)
    assert found["trades"] == count(stats)
    assert found["run"] == pytest.approx(np.log(1 + stats["Return [%]"] / 100))
    assert found["earned"] == pytest.approx(found["run"], abs=1e-9)
    return found


class InParts(Strategy):
    def init(self):
        pass

    def next(self):
        if len(self.data) == 2:
            self.buy(size=8, limit=96)
        self.position.close(0.5)


class AboveAverage(Strategy):
    def init(self):
        self.average = self.I(SMA, self.data.Close, 20)

    def next(self):
        if self.data.Close[-1] > self.average[-1]:
            self.buy()


@pytest.mark.parametrize("finalize_trades", [False, True])
@pytest.mark.parametrize("trade_on_close", [False, True])
def test_a_position_that_is_opened_anew_on_every_bar(trade_on_close, finalize_trades):
    settings = {"trade_on_close": trade_on_close, "finalize_trades": finalize_trades}
    stats = Backtest(
        GOOG, AboveAverage, cash=1e10, commission=0.002, exclusive_orders=True, **settings
    ).run()
    assert assert_is_all_in(stats)["trades"] > 1200


def test_the_same_in_whole_shares():
    stats = Backtest(GOOG, AboveAverage, cash=1e5, commission=0.002, exclusive_orders=True).run()
    found = assert_is_all_in(stats)
    assert (stats["# Trades"], found["trades"]) == (1240, 1241)  # The last is still open.
    assert found["earned"] < -2.9


def test_a_limit_order_earns_from_its_own_price():
    data = bars([100, 100, 100, 97, 97], Low=[100, 100, 95, 97, 97])
    stats = Backtest(data, acting(lambda own, bar: bar == 1 and own.buy(limit=95)), cash=1e10).run()
    assert assert_is_all_in(stats)["earned"] == pytest.approx(math.log(97 / 95))


def test_a_trade_within_one_bar_counts():
    data = bars([100, 100, 100, 97, 97], Low=[100, 100, 95, 97, 97])
    stats = Backtest(data, acting(lambda own, bar: bar == 1 and own.buy(sl=96)), cash=1e10).run()
    found = assert_is_all_in(stats)
    assert (found["trades"], found["earned"]) == (1, pytest.approx(math.log(0.96)))


@pytest.mark.parametrize("sides", SIDES.values(), ids=SIDES)
def test_market_orders_earn_the_equity(sides):
    costs = itertools.cycle([(0.002, 0), (0, 0), (0.002, 2e-4)])
    settings = itertools.cycle([{}, {"trade_on_close": True}, {"finalize_trades": True}, {}])
    for cut, (commission, spread), setting in zip(CUTS, costs, settings):
        terms = {"commission": commission, "spread": spread, **setting}
        stats = Backtest(GOOG.iloc[:cut], holding(sides), cash=1e10, **terms).run()
        assert_is_all_in(stats)


def any_orders(seed, sides=(1, -1), size=1 - 1e-9):
    """Market, limit and stop orders of either side, with and without brackets."""
    random = np.random.default_rng(seed)

    def act(own, bar):
        if random.random() < 0.6:
            return
        side = random.choice(sides)
        price = own.data.Close[-1]
        order = {}
        if (kind := random.choice(["market", "limit", "stop"])) != "market":
            price = order[kind] = price * (1 + 0.005 * (side if kind == "stop" else -side))
        if random.random() < 0.7:
            order["sl"] = price * (1 - side * random.uniform(0.005, 0.03))
        if random.random() < 0.7:
            order["tp"] = price * (1 + side * random.uniform(0.005, 0.03))
        (own.buy if side > 0 else own.sell)(size=size, **order)

    return acting(act)


@pytest.mark.parametrize("trade_on_close", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_every_kind_of_order_earns_its_trades(seed, trade_on_close):
    settings = {"trade_on_close": trade_on_close, "finalize_trades": seed % 2 == 1}
    stats = Backtest(
        GOOG.iloc[:700], any_orders(seed), cash=1e10, spread=1e-4, exclusive_orders=True, **settings
    ).run()
    strategy = stats["_strategy"]
    found = max_profit.grade(stats)
    returns = [trade.pl_pct for trade in strategy.closed_trades + strategy.trades]
    assert found["trades"] == count(stats) > 100
    assert found["earned"] == pytest.approx(np.log1p(returns).sum(), abs=0.02)
    assert found["earned"] == pytest.approx(found["run"], abs=1e-9)


def test_two_targets_on_one_entry_are_one_position():
    def act(own, bar):
        if bar == 1:
            own.buy(size=5, tp=102)
            own.buy(size=5, tp=108)

    data = bars([100, 100, 100, 104, 105], High=[100, 100, 103, 110, 105])
    found = max_profit.grade(Backtest(data, acting(act)).run())
    assert (found["trades"], found["earned"]) == (1, pytest.approx(math.log(1.005)))


def test_a_ladder_of_limits_is_one_position():
    def act(own, bar):
        if bar == 1:
            own.buy(size=5, limit=96, tp=101)
            own.buy(size=5, limit=98, tp=104)

    data = bars([100, 100, 100, 101, 104], Low=[100, 100, 95, 101, 104])
    found = max_profit.grade(Backtest(data, acting(act)).run())
    assert (found["trades"], found["earned"]) == (1, pytest.approx(math.log(1.0055)))


@pytest.mark.parametrize(
    "commission", [0.002, (500, 0.001), lambda size, price: max(abs(size) * price * 0.001, 1500)]
)
def test_the_fee_is_the_one_that_was_paid(commission):
    def act(own, bar):
        # For a size that is a share of the equity, the broker would count a fixed fee for each unit.
        if bar % 20 == 0:
            own.buy(size=int(0.997 * own.equity / own.data.Close[-1]))
        elif bar % 20 == 15:
            own.position.close()

    stats = Backtest(GOOG, acting(act), cash=1e6, commission=commission, trade_on_close=True).run()
    assert assert_is_all_in(stats)["trades"] > 100


@pytest.mark.parametrize("later_rate", [0, 0.005])
@pytest.mark.parametrize("sides", [SIDES["long holds"], SIDES["always long"]], ids=["many", "open"])
def test_a_commission_that_has_changed_since_the_run_is_the_one_that_was_paid(sides, later_rate):
    rate = 0.002
    changing, fixed = (
        Backtest(GOOG.iloc[:400], holding(sides), cash=1e8, commission=commission).run()
        for commission in (lambda size, price: rate * abs(size) * price, rate)
    )
    rate = later_rate
    pd.testing.assert_series_equal(max_profit.grade(changing), max_profit.grade(fixed))
    pd.testing.assert_frame_equal(max_profit.grade_trades(changing), max_profit.grade_trades(fixed))


def test_a_commission_with_tiers_adds_up_to_what_the_equity_shows():
    dealt = []

    def tiers(size, price):
        dealt.append(abs(size) * price)
        return dealt[-1] * (0.01 if sum(dealt) < 5e7 else 0.001)

    strategy = holding(np.repeat(np.tile([1, 0], 20), 10))
    stats = Backtest(GOOG.iloc[:399], strategy, cash=1e6, commission=tiers).run()
    assert_is_all_in(stats)
    rows, logs = max_profit.grade_trades(stats), np.log(stats["_equity_curve"]["Equity"].to_numpy())
    expected = logs[rows["exit"]] - logs[rows["entry"] - 1]
    assert rows["earned"].tolist() == pytest.approx(expected, abs=0.001)


@pytest.mark.filterwarnings("ignore:The inplace keyword")
def test_the_order_of_the_table_of_trades_does_not_matter():
    stats = Backtest(GOOG.iloc[:400], holding(SIDES["long holds"]), cash=1e8).run()
    expected = max_profit.grade_trades(stats)
    stats["_trades"].sort_values("PnL", inplace=True, ignore_index=True)
    pd.testing.assert_frame_equal(max_profit.grade_trades(stats), expected)


def test_a_run_that_fixed_fees_eat_up_is_graded():
    stats = Backtest(GOOG, holding(np.tile([1, 0], 1100)), commission=(300, 0)).run()
    found = max_profit.grade(stats)
    assert found["trades"] == count(stats)
    assert max(found["earned"], found["run"]) < -1


def test_stored_stats_earn_what_they_ran_though_a_limit_order_was_closed_in_parts():
    stats = Backtest(bars([100, 100, 101, 99, 99], Low=95), InParts, commission=(5, 0)).run()
    assert len(stats["_trades"]) == 2
    found = max_profit.grade(pickle.loads(pickle.dumps(stats)))
    assert found["earned"] == pytest.approx(found["run"], abs=1e-12)


def test_a_fee_that_is_given_or_a_rebate():
    strategy = holding([1] * 99)
    free, paid, rebated = (
        Backtest(GOOG.iloc[:50], strategy, cash=1e10, commission=rate).run()
        for rate in (0, 0.01, -0.01)
    )
    expected = pytest.approx(max_profit.grade(free).tolist()[:5])
    assert max_profit.grade(paid, fee_rate=0).tolist()[:5] == expected
    assert max_profit.grade(rebated, fee_rate=0).tolist()[:5] == expected
    assert max_profit.grade(rebated)["earned"] == pytest.approx(max_profit.grade(rebated)["run"])
    assert max_profit.grade(rebated)["ceiling"] == pytest.approx(max_profit.grade(free)["ceiling"])
    assert max_profit.grade(paid)["earned"] < max_profit.grade(free)["earned"] - 0.009


@pytest.mark.parametrize("stop", [0.002, 0.01, 0.03])
@pytest.mark.parametrize("trade_on_close", [False, True])
def test_a_sweep_over_stops_earns_what_it_ran(stop, trade_on_close):
    def act(own, bar):
        if bar % 5 == 0:
            own.buy(sl=own.data.Close[-1] * (1 - stop))

    settings = {"commission": 0.002, "exclusive_orders": True, "trade_on_close": trade_on_close}
    stats = Backtest(GOOG, acting(act), cash=1e10, **settings).run()
    if trade_on_close and backtesting.__version__ == "0.5.0":  # CI runs this test on it too.
        with pytest.raises(ValueError, match="0.5.0 records some exits a bar early.*0.6.2"):
            max_profit.grade(stats)
    else:
        assert_is_all_in(stats)


def test_an_exit_at_the_close_adds_no_swing_to_the_ceiling():
    def act(own, bar):
        if bar == 1:
            own.buy(size=1 - 1e-9)
        elif bar == 2:
            own.position.close()

    data = bars([100, 100, 100, 110, 110, 110])
    stats = Backtest(data, acting(act), cash=1e10, trade_on_close=True).run()
    assert max_profit.grade(stats)["ceiling"] == pytest.approx(math.log(1.1))


@pytest.mark.parametrize("trade_on_close", [False, True])
@pytest.mark.parametrize(("size", "close", "multiple"), [(90, 120, 1.179), (-90, 250, 0)])
def test_an_order_in_init_earns_from_the_cash(size, close, multiple, trade_on_close):
    class Early(acting(lambda own, bar: bar == 1 and own.position.close())):
        def init(self):
            (self.buy if size > 0 else self.sell)(size=abs(size))

    data = bars([100, 100, close, close], Close=[100, close, close, close])
    stats = Backtest(data, Early, commission=(5, 0), trade_on_close=trade_on_close).run()
    found = max_profit.grade(stats)
    assert np.exp(found[["earned", "run"]]).tolist() == pytest.approx([multiple] * 2)
    assert np.isinf(found["earned"]) == (multiple == 0)


@pytest.mark.parametrize("seed", range(60))
def test_any_sizes_and_leverage_earn_what_they_ran(seed):
    random = np.random.default_rng(seed)
    is_long_only = seed % 2 == 0
    settings = {
        name: random.random() < 0.5
        for name in ("trade_on_close", "exclusive_orders", "hedging", "finalize_trades")
    }
    strategy = any_orders(seed, (1,) if is_long_only else (1, -1), size=random.uniform(0.05, 1))
    data = GOOG.iloc[30 * seed :][:80].round()
    margin = 1 if is_long_only else 0.25
    stats = Backtest(data, strategy, cash=1e7, commission=0.002, margin=margin, **settings).run()
    expected = math.log(stats["Equity Final [$]"] / 1e7)
    assert max_profit.grade(stats)["earned"] == pytest.approx(expected, abs=1e-9)
    if is_long_only:
        assert max_profit.grade_trades(stats)["stake"].max() < 1 + 1e-9


def test_a_limit_at_the_close_whose_stop_pays_for_an_entry_at_that_close():
    def act(own, bar):
        if bar in (1, 2):
            own.buy(limit=100 if bar == 1 else None, sl=99)

    data = bars(
        [102, 102, 101, 100, 100], Close=[102, 102, 100, 100, 100], Low=[102, 102, 100, 98, 100]
    )
    stats = Backtest(data, acting(act), cash=1e8, trade_on_close=True).run()
    assert max_profit.grade_trades(stats)["stake"].tolist() == pytest.approx([1, 1], abs=1e-4)


def test_fractional_units_and_their_ruin():
    from backtesting.test import BTCUSD  # CI also runs this file on a version that lacks it.

    long = lib.FractionalBacktest(BTCUSD, holding([1] * 999), commission=0.001).run()
    assert assert_is_all_in(long)["earned"] > 5
    sold = lib.FractionalBacktest(BTCUSD, holding([1] * 9 + [0] * 999)).run()
    exit_prices = max_profit.grade_trades(sold)["exit_price"]
    assert exit_prices.tolist() == pytest.approx([BTCUSD["Open"].iloc[9]])
    ruined = max_profit.grade(lib.FractionalBacktest(BTCUSD, holding([-1] * 999)).run())
    assert ruined["earned"] == ruined["run"] == -math.inf


@pytest.mark.parametrize("opens", [[10, 10, 10, 12, 15, 10, 5, 5], [10, 10, 10, 12, 25, 10, 5, 5]])
@pytest.mark.parametrize("sides", [[-1] * 9, [-1] * 4 + [0] * 5, [-1] * 4 + [1] * 5])
def test_a_run_is_ruined_just_when_the_backtester_says(opens, sides):
    data = bars(opens, High=30, Low=1, Close=[10, 10, 10, 12, 25, 10, 5, 5])
    found = max_profit.grade(Backtest(data, holding(sides), cash=1e10).run())
    assert (found["run"] == -np.inf) == (opens[4] == 25 or sides[4] == -1)
    assert found["earned"] == pytest.approx(found["run"])


def test_a_pyramid_is_one_position():
    data = GOOG.iloc[200:700]
    strategy = acting(lambda own, bar: bar % 50 == 49 and own.buy(size=10))
    rows = max_profit.grade_trades(Backtest(data, strategy, cash=1e10).run())
    assert rows["trades"].tolist() == [1]
    assert rows["entry_price"].tolist() == pytest.approx([data["Open"].iloc[50::50].mean()])


@pytest.mark.parametrize("finalize_trades", [False, True])
@pytest.mark.parametrize("trade_on_close", [False, True])
@pytest.mark.parametrize("on_a_grid", [False, True])
def test_random_all_in_runs_earn_what_they_ran(on_a_grid, trade_on_close, finalize_trades):
    settings = {"trade_on_close": trade_on_close, "finalize_trades": finalize_trades}
    for seed in range(25):
        data = GOOG.iloc[70 * seed :][:60].round(0 if on_a_grid else 2)
        terms = {"cash": 1e10, "spread": 1e-4 * (seed % 2), "exclusive_orders": True}
        assert_is_all_in(Backtest(data, any_orders(seed), **terms, **settings).run())


def test_an_entry_at_the_close_that_the_next_bars_stop_paid_for():
    def act(own, bar):
        own.buy(size=1 - 1e-9, sl=own.data.Close[-1] * 0.99)

    stats = Backtest(GOOG.iloc[:500], acting(act), cash=1e10, trade_on_close=True).run()
    found = max_profit.grade(stats)
    assert found["trades"] > 5
    assert found["earned"] == pytest.approx(found["run"], abs=1e-9)


def test_limits_that_fill_at_their_bars_close_stay_apart():
    def act(own, bar):
        if own.position:
            own.position.close()
        if bar % 3:
            own.buy(size=1 - 1e-9, limit=own.data.Close[-1] - 1 if bar % 3 == 1 else None)

    closes = 100 + np.random.default_rng(1).integers(-1, 2, 900).cumsum()
    data = bars(np.append(100, closes[:-1]), Close=closes)
    data = data.assign(High=data.max(axis=1), Low=data.min(axis=1))
    settings = {"cash": 1e10, "trade_on_close": True, "exclusive_orders": True}
    assert assert_is_all_in(Backtest(data, acting(act), **settings).run())["trades"] > 350


def test_a_core_holding_with_small_brackets_is_one_position_on_any_last_bar():
    def act(own, bar):
        close = own.data.Close[-1]
        if bar == 1:
            own.buy(size=100)
        elif len(own.trades) == 1:
            own.buy(size=1, sl=close * 0.99, tp=close * 1.01)

    for end in range(150, 190):
        stats = Backtest(GOOG.iloc[:end], acting(act), cash=1e6).run()
        found = max_profit.grade(stats)
        assert 1 <= found["trades"] < 1 + 0.011 * count(stats)
        assert len(max_profit.grade_trades(stats)) == 1


def test_the_bar_that_finalize_trades_plays_twice_keeps_its_trades_apart():
    def act(own, bar):
        close = own.data.Close[-1]
        if not own.position:
            own.buy(size=1 - 1e-9, sl=close * 0.99, tp=close * 1.01)

    for end in range(30, 70):
        stats = Backtest(GOOG.iloc[:end], acting(act), cash=1e10, finalize_trades=True).run()
        assert_is_all_in(stats)


@pytest.mark.parametrize(("orders", "fees"), [([900], 100), ([100] * 9, 180)])
def test_a_fixed_fee_is_paid_once_for_each_order(orders, fees):
    def act(own, bar):
        if bar == 1:
            for size in orders:
                own.buy(size=size)
        elif own.trades:
            own.trades[0].close(100 / own.trades[0].size)

    stats = Backtest(bars([100] * 14), acting(act), cash=90_100, commission=(10, 0)).run()
    assert stats["Equity Final [$]"] == 90_100 - fees
    assert max_profit.grade(stats)["earned"] == pytest.approx(math.log(1 - fees / 90_100))


def test_whole_sizes_past_2_to_the_53_leave_no_position():
    def act(own, bar):
        if bar % 4 == 3:
            own.position.close()
        else:
            own.buy(size=0.4)

    data = GOOG.iloc[:400] * 1e-7
    stats = lib.FractionalBacktest(data, acting(act), cash=1e6).run()
    assert max(trade.size for trade in stats["_strategy"].closed_trades) > 2**53
    assert max_profit.grade(stats, allow_short=False)["trades"] == 100


def test_the_ceiling_starts_after_the_warm_up_which_hides_no_trade():
    stats = Backtest(GOOG, holding([0] * 201 + [1] * 2000), cash=1e10).run()
    found = max_profit.grade(stats, warm_up=201)
    dealt = np.log([GOOG["Open"].iloc[201], *GOOG["Close"].iloc[201:]])
    assert found["ceiling"] == pytest.approx(np.maximum(np.diff(dealt), 0).sum())
    assert max_profit.grade(stats, warm_up=999).equals(found)
    assert max_profit.grade(stats)["ceiling"] > found["ceiling"]
    assert max_profit.grade(stats, warm_up=201, allow_short=True)["ceiling"] > found["ceiling"]


def test_stats_that_were_stored_or_cut_down():
    stats = Backtest(GOOG.iloc[:300], AboveAverage, exclusive_orders=True).run()
    assert max_profit.grade(pickle.loads(pickle.dumps(stats))).equals(max_profit.grade(stats))
    part = lib.compute_stats(stats=stats, data=GOOG.iloc[:300], trades=stats["_trades"][:3])
    with pytest.raises(ValueError, match="only some of a run's trades"):
        max_profit.grade(part)
    # These are what `optimize` passes to `maximize`, and what `MultiBacktest` returns.
    public = stats.filter(regex="^[^_]")
    for cut_down in (public, pd.DataFrame([public, public]).T):
        with pytest.raises(TypeError, match="lost their _strategy.*optimize.*MultiBacktest"):
            max_profit.grade(cut_down)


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
