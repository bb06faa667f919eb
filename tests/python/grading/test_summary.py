"""The frontier, and a strategy's summary."""

import math
import random
import subprocess
import sys
import threading
import tracemalloc

import numpy as np
import oracle
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

from max_profit import MaxProfitError, frontier, positions, profit, regret, summary
from max_profit._solving import _solve

NAN = math.nan
NAMES = ["trades", "earned", "ceiling", "fair_ceiling", "capture"]
PRICES = [7, 1, 5, 3, 6, 4]
DAYS = pd.date_range("2026-01-05", periods=6, name="day")
WIDE = pd.DataFrame({"B": PRICES, "A": [1, 2, 3, 4, 5, 9]}, DAYS).rename_axis(columns="symbol")
ALL_IN = {"compound": True, "allow_short": True}


@pytest.mark.parametrize(
    ("prices", "held", "rules", "expected"),
    [
        (PRICES, [0, 0, 0, 1, 0, 0], {"fee": 1}, [1, 2, 5, 4, 0.5]),
        (PRICES, [NAN, NAN, 0, 1, 0, 0], {"fee": 1}, [1, 2, 2, 2, 1]),
        ([10, 12, 11, 15], [0.5, 0, 1, 0], {}, [1.5, 5, 6, 5.5, 10 / 11]),
        (PRICES, [-1, 1, 1, 1, 1, 1], {"allow_short": True}, [2, 9, 17, 11, 9 / 11]),
        (PRICES, [0] * 6, {}, [0, 0, 7, 0, NAN]),
        (PRICES, [0, 0, 0, 0, 0, 1], {}, [0, 0, 7, 0, NAN]),
        (PRICES, [NAN] * 6, {}, [0, 0, 0, 0, NAN]),
        ([3, 2], [1, 0], {}, [1, -1, 0, 0, NAN]),
        ([10, 1e15, 10, 10.03], [0, 0, 1, 0], {}, [1, 0.03, 1e15, 1e15, 3e-17]),
        ([1, 0.9, 0.5], [1, 1, 1], {"ask": [1.05, 1, 1]}, [1, -0.55, 0, 0, NAN]),
        ([1, 0.9, 0.6], [1, 1, 1], {"ask": [1.05, 1, 1]}, [1, -0.45, 0, 0, NAN]),
        ([], [], {}, [0, 0, 0, 0, NAN]),
        ([1, 3, 3], [-1, -1, 0], ALL_IN, [1, -math.inf, math.log(3), math.log(3), -math.inf]),
    ],
)
def test_worked_summaries(prices, held, rules, expected):
    found = summary(prices, held, **rules)
    assert found == pytest.approx(dict(zip(NAMES, expected, strict=True)), nan_ok=True)


@pytest.mark.parametrize("seed", range(60))
def test_both_are_the_oracles(seed):
    draw = random.Random(seed)
    bid = [draw.randrange(1, 30) for _ in range(12)]
    ask = [price + draw.randrange(3) for price in bid]
    rules = {"fee": draw.choice([0, 1, 4]), "allow_short": seed % 2 == 1}
    best = [oracle.best(bid, ask, max_trades=k, **rules) for k in range(14)]
    assert frontier(bid, ask=ask, max_trades=13, **rules).tolist() == best
    assert frontier(bid, ask=ask, **rules).tolist() == best[: best.index(best[-1]) + 1]

    # Half a unit is the mean of two strategies that each hold a whole one.
    warm, sizes = draw.randrange(4), [-1, -0.5, 0, 0.5, 1][0 if seed % 2 else 2 :]
    held = [draw.choice(sizes) for _ in range(11 - warm)] + [0]
    layers = [[int(np.sign(size)) * (abs(size) > level) for size in held] for level in (0, 0.5)]
    bars = bid[warm:], ask[warm:]
    earned = sum(oracle.earned(layer, *bars, fee=rules["fee"]) for layer in layers) / 2
    moves = [pair for layer in layers for pair in zip([0, *layer], layer, strict=False)]
    trades = sum(after not in (0, before) for before, after in moves) / 2
    near = [oracle.best(*bars, max_trades=k(trades), **rules) for k in (math.floor, math.ceil)]
    found = summary(bid, [None] * warm + held, ask=ask, **rules)
    assert list(found.values())[:4] == [trades, earned, oracle.best(*bars, **rules), sum(near) / 2]


@pytest.mark.parametrize("compound", [False, True])
def test_what_was_earned_is_the_ceiling_less_the_regrets(compound):
    draw = np.random.default_rng(3)
    for _ in range(100):
        bid = draw.uniform(20, 30, 12) - (0 if compound else 25)
        held = draw.integers(-1, 2, 12) * (1 if compound else draw.random(12))
        rules = {"ask": bid + draw.random(12), "fee_rate": 0.01, "allow_short": True}
        rules |= {"compound": True} if compound else {"fee": 0.3}
        expected = profit(bid, **rules) - regret(bid, held, **rules).sum()
        assert summary(bid, held, **rules)["earned"] == pytest.approx(expected, abs=1e-12)


def test_the_best_plan_captures_everything_when_compounding_with_shorts():
    prices = 100 * np.exp(np.random.default_rng(1).normal(0, 0.02, 500).cumsum())
    rules = {"fee_rate": 0.001, **ALL_IN}
    found = summary(prices, positions(prices, **rules), **rules)
    assert 1 - 1e-12 < found["capture"] <= 1
    assert found["fair_ceiling"] == pytest.approx(profit(prices, **rules), rel=1e-12)
    assert profit(prices, **rules) == frontier(prices, **rules)[-1]
    assert found["trades"] == len(frontier(prices, **rules)) - 1
    assert np.exp(frontier([100, 50, 50, 25], **ALL_IN)) == pytest.approx([1, 1.75, 2.25])


def test_the_shapes_of_a_frontier():
    trades = pd.RangeIndex(3, name="trades")
    expected = pd.DataFrame({"B": [0.0, 5, 7], "A": [0.0, 8, 8]}, trades)
    expected = expected.rename_axis(columns="symbol")
    assert_frame_equal(frontier(WIDE), expected)
    assert_series_equal(frontier(WIDE["B"]), expected["B"])
    assert_frame_equal(frontier(WIDE.stack(), by="symbol"), expected[["A", "B"]])
    assert frontier(WIDE.to_numpy()).tolist() == expected.to_numpy().tolist()
    by_key = frontier(WIDE.to_numpy().ravel(), by=["B", "A"] * 6, fee={"A": 1, "B": 0})
    assert {key: own.tolist() for key, own in by_key.items()} == {"B": [0, 5, 7], "A": [0, 7, 7]}
    assert frontier(PRICES, max_trades=0).tolist() == frontier([]).tolist() == [0]
    assert frontier([], by=[]) == {}


def test_the_shapes_of_a_summary():
    held = pd.DataFrame({"B": [0, 0, 0, 1, 0, 0], "A": [NAN, 1, 1, 0, 0, 0]}, DAYS)
    rows = [[1, 3, 7, 5, 0.6], [1, 2, 7, 7, 2 / 7]]
    expected = pd.DataFrame(rows, WIDE.columns, NAMES, float)
    assert_frame_equal(summary(WIDE, held), expected)
    assert_series_equal(summary(WIDE["B"], held["B"]), expected.loc["B"])
    arrays = summary(WIDE.to_numpy(), held.to_numpy())
    assert {name: own.tolist() for name, own in arrays.items()} == expected.to_dict("list")
    long, line = WIDE.stack(), held.to_numpy().ravel()
    assert_frame_equal(summary(long, line, by="symbol"), expected.sort_index())
    assert summary(long.tolist(), line, by=["B", "A"] * 6) == expected.to_dict("index")

    sweep = pd.DataFrame({"some": line, "none": 0}, long.index)
    both = summary(long, sweep, by="symbol")
    assert both.index.tolist() == [("A", "some"), ("A", "none"), ("B", "some"), ("B", "none")]
    assert_frame_equal(both.xs("some", level=1), expected.sort_index())
    by_key = summary(long.tolist(), sweep.to_numpy(), by=["B", "A"] * 6)
    assert by_key["A"]["earned"].tolist() == [2, 0]


def test_a_sweep_is_its_columns_and_shares_their_frontiers(monkeypatch):
    sweep = pd.DataFrame(np.random.default_rng(2).integers(0, 2, (6, 9)), DAYS, dtype=float)
    sweep.iloc[:2, 6:] = NAN
    for fee in ([0, 1, 2] * 3, 1):
        fees = np.broadcast_to(fee, 9)
        alone = [summary(WIDE["B"], sweep[at], fee=fees[at]).tolist() for at in sweep]
        assert_frame_equal(summary(WIDE["B"], sweep, fee=fee), pd.DataFrame(alone, None, NAMES))
    real, starts = _solve.summaries, []
    monkeypatch.setattr(
        _solve, "summaries", lambda *a: starts.extend(s.start for s in a[1]) or real(*a)
    )
    summary(WIDE["B"], sweep)
    summary(WIDE["B"], sweep, fee=[0, 1, 0] * 3)
    assert starts == [0, 2, 0, 0, 2, 2]


def test_rounding_lifts_no_earnings_past_what_is_certain():
    for seed in range(20):
        prices = 100 * np.exp(np.random.default_rng(seed).normal(0, 0.02, 300).cumsum())
        assert summary(prices, np.zeros(300), fee_rate=0.001)["earned"] == 0
        found = summary(prices, positions(prices, fee_rate=0.001, max_trades=3), fee_rate=0.001)
        assert 1 - 1e-12 < found["capture"] <= 1


def test_regret_counts_the_warm_up_and_a_summary_does_not():
    held = [NAN, NAN, 0, 1, 0, 0]
    assert regret(PRICES, held).sum() == 4
    assert summary(PRICES, held)["ceiling"] == summary(PRICES, held)["earned"] == 3


def test_compounding_with_shorts_takes_any_number_of_trades():
    zigzag = np.tile([1.0, 1.01], 100_000)
    gains = np.repeat(np.log([1.01, 2 - 1 / 1.01]), [100_000, 99_999])
    assert np.allclose(frontier(zigzag, **ALL_IN)[1:], gains.cumsum(), rtol=1e-9, atol=0)
    found = summary(zigzag, np.tile([1, -1], 100_000), **ALL_IN)
    assert (found["trades"], found["capture"]) == (199_999, pytest.approx(1))


def test_a_frontier_that_is_nearly_all_padding_is_refused_at_once():
    keys = np.append(np.zeros(100_000, int), np.arange(1, 5_001).repeat(2))
    prices = np.tile([1.0, 2.0], len(keys) // 2)
    with pytest.raises(ValueError, match="50,000 trades.*padding: pass max_trades"):
        frontier(prices, by=keys)
    assert frontier(prices, by=keys, max_trades=2)[1].tolist() == [0, 1, 1]


def test_too_large_a_frontier_is_refused_at_once():
    for prices, limit in [(PRICES, sys.maxsize), (PRICES, 10**9), (WIDE, 5 * 10**8)]:
        with pytest.raises(ValueError, match=r"more than 10\^9: lower max_trades"):
            frontier(prices, max_trades=limit)


@pytest.mark.parametrize(
    ("prices", "by"), [(WIDE["B"], None), (WIDE, None), (WIDE.stack(), "symbol")]
)
def test_a_large_frontier_is_not_copied(prices, by):
    tracemalloc.start()
    found = frontier(prices, by=by, max_trades=10**6)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.1 * 8 * found.size


INTERRUPTED = """
import _thread, gc, threading, time
import numpy as np, max_profit

def interrupt_once_waiting():
    while threading.active_count() < 3:
        time.sleep(0.01)
    _thread.interrupt_main()

threading.Thread(target=interrupt_once_waiting, daemon=True).start()
try:
    # Swings that keep growing take a pass for each trade.
    max_profit.{}(1 + np.tile([1, -1], 45_000) * np.linspace(0, 0.01, 90_000), {} compound=True, allow_short=True)
except KeyboardInterrupt as interrupt:
    print(*interrupt.__notes__)
gc.collect()
time.sleep(0.3)  # It would crash meanwhile, had its arrays been freed.
print(sum(thread.daemon for thread in threading.enumerate()), max_profit.profit([1, 3]))
"""


@pytest.mark.parametrize("call", [("frontier", ""), ("summary", "np.tile([1, -1], 45_000),")])
def test_ctrl_c_ends_the_wait_for_a_long_call(call):
    command = [sys.executable, "-c", INTERRUPTED.format(*call)]
    note, after = subprocess.check_output(command, text=True, timeout=60).splitlines()
    assert "abandoned call runs on" in note
    assert after == "1 2"


def test_only_a_long_call_starts_a_thread(monkeypatch):
    started, start = [], threading.Thread.start
    monkeypatch.setattr(threading.Thread, "start", lambda own: started.append(own) or start(own))
    zigzag = np.tile([1.0, 1.01], 2000)
    few = frontier(zigzag, max_trades=100, **ALL_IN)
    frontier(PRICES, max_trades=10**7, **ALL_IN)
    assert not started
    every = frontier(zigzag, **ALL_IN)
    assert len(started) == 1
    assert every[:101] == pytest.approx(few, rel=1e-12)
    assert every[-1] == profit(zigzag, **ALL_IN)
    with pytest.raises(MaxProfitError, match="^bar 4000: compounding needs prices above 0"):
        frontier(np.append(zigzag, 0), max_trades=4000, **ALL_IN)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"fee": [0, 1], "compound": True}, "column 'A': compounding takes no fixed fee"),
        ({"fee": [0, -1]}, "column 'A': fee must be"),
        ({"fee_rate": [2, 0]}, "column 'B': fee_rate must be"),
        ({"fee": [0, 1], "fee_rate": 2}, "fee_rate must be"),
        ({"fee": [0, 1], "min_gap": 2}, "(summary|regret) takes no gap: leave out min_gap. The"),
        ({"max_trades": 2}, "(summary|regret) takes no trade limit: leave out max_trades. The"),
        (
            {"max_trades": 2, "min_hold": 2},
            "(summary|regret) .*: leave out max_trades and min_hold. The",
        ),
    ],
)
def test_only_the_rule_at_fault_is_named(rules, message):
    for call, prices in [(summary, PRICES), (regret, PRICES), (summary, WIDE)]:
        with pytest.raises(MaxProfitError, match=f"^{message}"):
            call(prices, WIDE * 0, **rules)


def test_faults_are_named():
    with pytest.raises(MaxProfitError, match="^frontier takes no gap: leave out min_gap. The"):
        frontier(PRICES, max_trades=3, min_gap=2)
    with pytest.raises(MaxProfitError, match="^key 'B': fee must be"):
        summary(WIDE.stack(), np.zeros((12, 3)), by="symbol", fee={"A": 0, "B": -1})
    with pytest.raises(MaxProfitError, match=r"column 'A', bar 2 .* infinite"):
        frontier(WIDE.assign(A=[1, 2, np.inf, 4, 5, 6]))
    with pytest.raises(ValueError, match="max_trades must be 0 or more"):
        frontier(PRICES, max_trades=-1)
    with pytest.raises(ValueError, match="bar 2: the position is missing"):
        summary(PRICES, [0, 1, NAN, 1, 0, 0])
    with pytest.raises(ValueError, match="bar 1: the position changes with no price"):
        summary([1, NAN, 3], [1, 0, 0])
    with pytest.raises(MaxProfitError, match="bar 0: .* infinite"):
        summary([math.inf, 1, 3], [NAN, 1, 0])
