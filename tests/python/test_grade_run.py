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


@pytest.mark.filterwarnings("ignore::max_profit.DataWarning")  # The fills may be anything.
def test_the_ceilings_are_the_best_plans_on_the_closes_and_the_fills():
    random = np.random.default_rng(1)
    resized = 0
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

        found = grade(Run(closes, fills, 1), fee_rate=rate)
        held = np.cumsum(fills["size"])
        if np.any(held[1:] * held[:-1] > 0):
            resized += 1
        else:
            assert found["trades"] == count(sides)
            assert found["earned"] == pytest.approx(log_of(sides, deals, rate))

        allowed = (-1, 0, 1) if min(sides) < 0 else (0, 1)
        plans = [(*plan, 0) for plan in itertools.product(allowed, repeat=6)]
        logs = [(count(plan), log_of(plan, deals, rate)) for plan in plans]
        best = [max(log for trades, log in logs if trades <= limit) for limit in range(7)]
        assert found["ceiling"] == pytest.approx(best[-1])
        assert found["fair_ceiling"] == pytest.approx(np.interp(found["trades"], range(7), best))
    assert 5 < resized < 55


def run_of(closes, fills, multiple=1):
    return Run(closes, pd.DataFrame(fills, columns=["bar", "price", "size"]), multiple)


@pytest.mark.parametrize(
    ("closes", "sizes", "trades", "multiple"),
    [
        ([100, 200, 50], [2, -1, -1], 1, 250 / 200),
        ([100, 80, 95], [1, 1, -2], 1, 190 / 180),
        ([100, 120, 150], [1, 1, -2], 1, 300 / 220),
        ([100, 50, 150], [-2, 1, 1], 1, 1),
        # The second sale holds 240 after a loss of 20, and the position gains 20 in all.
        ([100, 120, 100], [-1, -1, 2], 1, 280 / 260),
        # It takes half off, and puts it all back.
        ([100, 100, 100, 110], [2, -1, 1, -2], 1.5, 1.1),
        # The later buy stakes 100 of 300, which is below the level that the sale left.
        ([100, 200, 50, 50], [4, -2, 0.01, -2.01], 1, 500 / 400),
        ([100, 110, 99], [1, -3, 2], 2, 1.1 * 1.1),
    ],
)
def test_a_position_earns_on_the_capital_that_it_needed(closes, sizes, trades, multiple):
    found = grade(run_of(closes, zip(itertools.count(), closes, sizes)))
    assert found["trades"] == trades
    assert found["earned"] == pytest.approx(math.log(multiple))


def test_the_capital_pays_the_fee_of_each_fill():
    run = run_of([100, 80, 95], [(0, 100, 1), (1, 80, 1), (2, 95, -2)])
    assert grade(run, fee_rate=0.01)["earned"] == pytest.approx(math.log(190 * 0.99 / 181.8))


def test_perfect_resizing_raises_the_ceilings():
    # The short adds at 50 with what it has gained. Only whole shorts make 1.75, or 2.25 by two.
    found = grade(run_of([100, 50, 25], [(0, 100, -1), (1, 50, -2), (2, 25, 3)]))
    assert found["trades"] == 1
    assert found["earned"] == found["fair_ceiling"] == pytest.approx(math.log(2.25))
    found = grade(run_of([100, 50, 25, 10], [(0, 100, -1), (1, 50, -2), (2, 25, -6), (3, 10, 9)]))
    assert found["earned"] == found["ceiling"] == pytest.approx(math.log(3.6))


@pytest.mark.parametrize(
    ("sizes", "trades", "multiple"),
    [
        ([0.33333333, 0.33333333, -0.66666667], 1, 12 / 10.5),
        ([0.1, 0.2, -0.3], 1, 3.6 / 3.2),
        ([1000, -991], 1, 11 / 10),
        ([1000, -1009], 1, 11 / 10),
        ([1000, -990], 1, (990 * 11 + 10 * 15) / 10_000),
        ([1000, -995, -5], 1, 11 / 10),
        ([1000, -995, 995, -1000], 2, 11 / 10 * 13 / 12),
        ([1000, -1000, 1, -1], 2, 11 / 10 * 13 / 12),
    ],
)
def test_dust_is_never_a_position(sizes, trades, multiple):
    closes = [10, 11, 12, 13, 14, 15]
    found = grade(run_of(closes, zip(itertools.count(), closes, sizes)), allow_short=False)
    assert (found["trades"], found["earned"]) == (trades, pytest.approx(math.log(multiple)))


@pytest.mark.parametrize("kept", [1, 0.999], ids=["rounding", "a fee in the coin"])
def test_dust_that_piles_up_over_a_hundred_round_trips(kept):
    random = np.random.default_rng(1)
    closes = 100 * np.exp(random.normal(0, 0.01, 300).cumsum())
    halves = random.uniform(0.3, 0.6, 100)
    sizes = np.column_stack([halves, halves, -2 * kept * halves]).round(8).ravel()
    found = grade(run_of(closes, zip(itertools.count(), closes, sizes)), allow_short=False)
    first, second, sold = closes.reshape(100, 3).T
    assert found["trades"] == 100
    assert found["earned"] == pytest.approx(np.log(2 * sold / (first + second)).sum(), abs=0.01)


@pytest.mark.parametrize(
    ("closes", "fills", "multiple", "cause"),
    [
        ([10, 11, 12], [(0, 10, 1), (1, 11, 1)], 1.1, "none of the 2 fills is a sale.*negative"),
        (
            [100, 100, 51, 52, 40, 30],
            [(0, 100, 10), (3, 52, -20)],
            1.04,
            "lose money before costs.*1.04.*split, a dividend, or shares held",
        ),
        (
            [25, 26, 27, 26, 27.5],
            [(0, 100, 10), (2, 108, -10)],
            1.08,
            "2 of the 2 fills are far.*100 on bar 0.*adjusted closes.*cents.*two symbols",
        ),
    ],
)
def test_fills_that_cannot_be_the_run_get_a_warning(closes, fills, multiple, cause):
    with pytest.warns(max_profit.DataWarning, match=cause) as caught:
        grade(run_of(closes, fills, multiple))
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    ("closes", "fills"),
    [
        ([100, 100, 100], [(0, 100, 2), (1, 110, -1), (2, 100, -1)]),
        ([100, 100, 100], [(0, 96, 1), (2, 104, -1)]),
        ([100, 110, 100], [(0, 80, 1), (2, 140, -1)]),
        ([100, 100, None, None], [(3, 80, 1), (3, 140, -1)]),
    ],
    ids=["only a third", "within 5%", "within three mean moves", "no close beside them"],
)
def test_fills_that_are_not_far_enough_get_none(closes, fills):
    assert grade(run_of(closes, fills, 1.05))["earned"] > 0


def test_an_open_position_closes_at_the_last_close_that_there_is():
    fills = {"bar": [2, 2], "price": [4, 9], "size": [1, 0]}
    assert grade(Run([7, 5, None], fills, 1.25))["earned"] == pytest.approx(math.log(5 / 4))


def test_fills_far_from_the_closes_are_graded_at_their_own_prices():
    fills = {"bar": [1, 1], "price": [1000, 1], "size": [1, -1]}
    with pytest.warns(max_profit.DataWarning, match="far from the closes"):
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
