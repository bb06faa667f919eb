"""The fills that are read from backtesting.py, against those that its broker made."""

import itertools
import math

import numpy as np
import pytest
from backtesting import Backtest
from backtesting.backtesting import _Broker
from backtesting.test import GOOG
from strategies import acting, bars

import max_profit
from max_profit._grading import _backtesting

pytestmark = pytest.mark.filterwarnings("ignore:.*(Broker canceled|contingent|Some prices)")

FLAT_BARS = bars([100, 100, 105, 110, 120, 115, 118])
SETTINGS = ("trade_on_close", "exclusive_orders", "hedging", "finalize_trades")


@pytest.fixture
def made(monkeypatch):
    """The bar, the price, the size and the fee of each fill, as the broker makes it."""
    fills = []
    open_trade, close_trade = _Broker._open_trade, _Broker._close_trade

    def opened(broker, price, size, sl, tp, bar, tag):
        fills.append((bar, price, size, broker._commission(size, price)))
        open_trade(broker, price, size, sl, tp, bar, tag)

    def closed(broker, trade, price, bar):
        fills.append((bar, price, -trade.size, broker._commission(trade.size, price)))
        close_trade(broker, trade, price, bar)

    monkeypatch.setattr(_Broker, "_open_trade", opened)
    monkeypatch.setattr(_Broker, "_close_trade", closed)
    return fills


def read(stats):
    return _backtesting.read(stats).fills[["bar", "price", "size", "fee"]].tolist()


def ordering(orders):
    """`orders` has a list of sizes for some bars. A size of 0 closes the position."""

    def act(own, bar):
        for size in orders.get(bar, []):
            if size == 0:
                own.position.close()
            else:
                (own.buy if size > 0 else own.sell)(size=abs(size))

    return acting(act)


def test_market_entries_and_exits_are_stamped_alike():
    strategy = ordering({1: [4], 3: [4], 4: [0]})
    found = max_profit.grade(Backtest(FLAT_BARS, strategy, cash=1000, trade_on_close=True).run())
    assert found[["trades", "capture"]].tolist() == pytest.approx([1, 0.74], abs=0.005)


def test_two_entries_that_hedge_each_other_pay_their_fees():
    terms = {"cash": 1000, "hedging": True, "commission": 0.01}
    found = max_profit.grade(Backtest(FLAT_BARS, ordering({1: [4, -4]}), **terms).run())
    assert found[["earned", "run"]].tolist() == pytest.approx([math.log(1 - 8.4 / 1000)] * 2)


def test_an_entry_that_is_cut_on_the_last_bar_pays_one_fixed_fee(made):
    terms = {"cash": 1000, "commission": (5, 0), "finalize_trades": True}
    stats = Backtest(FLAT_BARS, ordering({6: [6, -2]}), **terms).run()
    assert max_profit.grade(stats)["earned"] == pytest.approx(-0.0101, abs=5e-5)
    assert read(stats) == made


def any_run(seed, kinds, orders_a_bar):
    random = np.random.default_rng(seed)

    def act(own, bar):
        close = own.data.Close[-1]
        if random.random() < 0.15:
            own.position.close(random.choice([0.5, 1]))
        for _ in range(random.integers(orders_a_bar + 1)):
            side, price, order = random.choice([1, -1]), close, {}
            if (kind := random.choice(kinds)) != "market":
                price = order[kind] = close * (1 + 0.005 * (side if kind == "stop" else -side))
            if random.random() < 0.4:
                order["sl"] = price * (1 - side * random.uniform(0.005, 0.03))
            if random.random() < 0.4:
                order["tp"] = price * (1 + side * random.uniform(0.005, 0.03))
            (own.buy if side > 0 else own.sell)(size=int(random.integers(1, 9)), **order)

    settings = dict(zip(SETTINGS, list(itertools.product([False, True], repeat=4))[seed % 16]))
    costs = {"commission": (random.choice([0, 3]), 0.002), "spread": random.choice([0, 2e-4])}
    data = GOOG.iloc[random.integers(2000) :][:40]
    return Backtest(data, acting(act), cash=1e5, **settings, **costs).run()


def assert_earns_its_equity(stats):
    found = max_profit.grade(stats)
    assert found["earned"] == pytest.approx(found["run"], abs=1e-12)


def test_market_orders_with_brackets_come_in_the_brokers_order(made):
    for seed in range(160):
        made.clear()
        stats = any_run(seed, ["market"], orders_a_bar=1)
        # A fill at the close before counts for the bar of one that came before it.
        in_order = np.maximum.accumulate([fill[0] for fill in made])
        expected = [(bar, *fill[1:]) for bar, fill in zip(in_order, made)]
        # Nothing tells the two plays of the last bar under `finalize_trades` apart.
        known = np.sum(in_order < 38) if seed % 2 else len(made)
        assert read(stats)[:known] == expected[:known], seed
        assert_earns_its_equity(stats)


def test_any_orders_give_the_brokers_fills_and_fees(made):
    """Only the order of the fills within one bar is not recorded."""
    for seed in range(160):
        made.clear()
        stats = any_run(seed, ["market", "limit", "stop"], orders_a_bar=3)
        assert sorted(fill[1:] for fill in read(stats)) == sorted(fill[1:] for fill in made), seed
        assert_earns_its_equity(stats)
