"""`grade` on a `Run`, against every plan that its closes and fills allow."""

import itertools
import math
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import max_profit
from max_profit import Run, grade

FILLS = {"bar": [1, 1], "price": [100, 96], "size": [3, -3]}


@pytest.mark.parametrize(
    "table",
    [dict, pd.DataFrame, pl.DataFrame, pa.table, lambda own: pd.DataFrame(own).to_records()],
)
def test_a_trade_within_one_bar(table):
    found = grade(Run([100, 97, 98], table(FILLS), 0.96))
    assert list(found.keys()) == ["trades", "earned", "ceiling", "fair_ceiling", "capture", "run"]
    assert found["trades"] == 1
    assert found["earned"] == pytest.approx(found["run"]) == math.log(0.96)
    assert found["ceiling"] == pytest.approx(math.log(98 / 97))
    assert isinstance(found, pd.Series if table is pd.DataFrame else dict)


def log_of(sides, deals, rate):
    """What holding `sides` after each deal earns. A deal is a price, and the way that it is open."""
    total, entry = 0, None
    for before, after, (price, way) in zip([0, *sides], sides, deals, strict=False):
        if before == after:
            continue
        if way * (after - before) < 0:
            return -math.inf
        if before > 0:
            total += math.log(price * (1 - rate) / (entry * (1 + rate)))
        elif before < 0:
            total += math.log(2 / (1 + rate) - price / entry)
        entry = price
    return total


def test_the_ceilings_are_the_best_plans_on_the_closes_and_the_fills():
    random = np.random.default_rng(1)
    for _ in range(60):
        closes, rate = random.integers(80, 120, 3), random.choice([0, 0.01])
        fills = {
            "bar": np.sort(random.integers(0, 3, 4)),
            "price": random.integers(80, 120, 4),
            "size": random.choice([-2, -1, 1, 2], 4),
        }
        deals, sides, units = [], [], 0
        for bar, close in enumerate(closes):
            for at in np.flatnonzero(fills["bar"] == bar):
                units += fills["size"][at]
                deals.append((fills["price"][at], np.sign(fills["size"][at])))
                sides.append(np.sign(units))
            deals.append((close, 0))
            sides.append(np.sign(units) if bar < 2 else 0)

        def count(plan):
            return sum(now not in (0, then) for then, now in itertools.pairwise([0, *plan]))

        allowed = (-1, 0, 1) if min(sides) < 0 else (0, 1)
        plans = [(*plan, 0) for plan in itertools.product(allowed, repeat=6)]
        logs = [(count(plan), log_of(plan, deals, rate)) for plan in plans]
        fair = max(log for trades, log in logs if trades <= count(sides))
        expected = [count(sides), log_of(sides, deals, rate), max(log for _, log in logs), fair]
        found = grade(Run(closes, fills, 1), fee_rate=rate)
        assert list(found.values())[:4] == pytest.approx(expected)


def test_the_dust_of_a_sum_is_no_position_but_one_whole_unit_is():
    fills = {"bar": [0, 1, 2], "price": [4, 5, 6], "size": [0.1, 0.2, -0.3]}
    assert grade(Run([4, 5, 6, 1], fills, 1.1))["earned"] == pytest.approx(math.log(6 / 4))
    fills["size"] = [10**10, 1, -(10**10)]
    assert grade(Run([4, 5, 6, 1], fills, 1.1))["earned"] == pytest.approx(math.log(1 / 4))


def test_an_open_position_closes_at_the_last_close_that_there_is():
    fills = {"bar": [2, 2], "price": [4, 9], "size": [1, 0]}
    assert grade(Run([7, 5, None], fills, 1.25))["earned"] == pytest.approx(math.log(5 / 4))


def test_fills_far_from_the_closes_are_no_marks_and_get_no_warning():
    fills = {"bar": [1, 1], "price": [1000, 1], "size": [1, -1]}
    found = grade(Run(pd.Series([100, 101, 102]), fills, 0.001))
    assert found["earned"] == pytest.approx(math.log(0.001))


@pytest.mark.parametrize("fills", [[], pd.DataFrame(), {"bar": [], "price": [], "size": []}])
def test_no_fills(fills):
    found = grade(Run([1, 2, 4], fills, 1), warm_up=1)
    assert (found["trades"], found["earned"], found["run"]) == (0, 0, 0)
    assert found["ceiling"] == pytest.approx(math.log(2))
    assert grade(Run([1, 2, 4], fills, -1), warm_up=9)["run"] == -math.inf


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"bar": [2, 1]}, "row 1 of the fills has 1: the fills are out of order"),
        ({"bar": [1, 3]}, "row 1 .* out of range, as the prices have 3 rows"),
        ({"bar": [-1, 1]}, "row 0 .* out of range"),
        ({"bar": [0.5, 1]}, "whole row number"),
        ({"bar": pd.to_datetime(["2026-01-05"] * 2)}, "bar must be numbers"),
        ({"price": [100, np.nan]}, "price must be finite"),
        ({"price": [0, 96]}, "price must be above 0"),
        ({"size": [np.inf, 1]}, "size must be finite"),
        ({"size": [1]}, "differ in length"),
    ],
)
def test_bad_fills_are_named(change, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        grade(Run([100, 97, 98], FILLS | change, 1))


def test_other_faults_are_named():
    days = pd.date_range("2026-01-05", periods=3)
    short = Run([100, 97, 98], FILLS | {"size": [-3, 3]}, 1)
    for run, keywords, cause in [
        ([1, 2], {}, "a vectorbt Portfolio or max_profit.Run.*not a list"),
        (Run([1, 2], [(1, 100, 3)], 1), {}, "no column 'bar'"),
        (Run(pd.Series([1, -2, 3], days), FILLS, 1), {}, "2026-01-06.*above 0"),
        (Run(pd.Series([1, 2, 3], days[::-1]), FILLS, 1), {}, "newest first"),
        (Run(np.ones((3, 2)), FILLS, 1), {}, "one column of closes"),
        (Run([1, 2], FILLS, np.nan), {}, "multiple must be a finite number"),
        (Run([1, 2], FILLS, "1"), {}, "multiple must be a finite number"),
        (short, {"allow_short": False}, "held a short"),
        (short, {"warm_up": -1}, "warm_up must be 0 or more"),
        (short, {"fee_rate": 1}, "fee_rate must be"),
    ]:
        with pytest.raises((ValueError, TypeError), match=cause):
            max_profit.grade(run, **keywords)


def test_no_backtester_is_imported():
    code = (
        "import sys, max_profit; max_profit.grade(max_profit.Run([1, 2], [], 1));"
        "assert not {'backtesting', 'vectorbt', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
