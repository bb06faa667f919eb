"""`grade_trades` on worked runs, against a plain search, and against `grade`."""

import math

import numpy as np
import pandas as pd
import pytest
from backtesting import Backtest
from backtesting.test import GOOG
from strategies import SIDES, holding
from vectorbt import Portfolio

import max_profit
from max_profit import Run, grade, grade_trades

CLOSE = GOOG["Close"]
CLOSES = [100, 98, 101, 104, 103, 107, 102, 105]
FILLS = {"bar": [2, 4, 6, 7], "price": [101, 103, 102, 105], "size": [1, -1, 1, -1]}
EXPECTED = {
    "entry": [2, 6],
    "exit": [4, 7],
    "side": [1, 1],
    "trades": [1, 1],
    "earned": [math.log(103 / 101), math.log(106 / 103)],
    "best_entry": [1, 6],
    "best_exit": [5, 7],
    "missed_at_entry": [math.log(101 / 98), 0],
    "missed_at_exit": [math.log(107 / 103), 0],
    "stake": [1, 102 / 103],
    "entry_price": [101, 102],
    "exit_price": [103, 105],
}


def test_the_worked_run_in_each_form():
    days = pd.date_range("2026-01-05", periods=8, tz="Asia/Tokyo", name="day")
    plain = grade_trades(Run(CLOSES, FILLS, 1.05))
    dated = grade_trades(Run(pd.Series(CLOSES, days), FILLS, 1.05))
    numbered = grade_trades(Run(CLOSES, pd.DataFrame(FILLS), 1.05))
    assert type(plain) is dict
    assert dated.index.identical(days[[2, 6]])
    assert numbered.index.tolist() == [2, 6]
    for found in (plain, dated, numbered):
        assert list(found) == list(EXPECTED)
        for name, values in EXPECTED.items():
            assert found[name].tolist() == pytest.approx(values)


def test_a_miss_is_measured_from_the_mean_price():
    fills = {"bar": [0, 1, 2], "price": [100, 120, 101], "size": [10, -9, -1]}
    found = grade_trades(Run([100, 120, 101], fills, 1.181))
    assert found["exit_price"].tolist() == pytest.approx([118.1])
    assert found["missed_at_exit"].tolist() == pytest.approx([math.log(120 / 118.1)])


def test_the_warm_up_hides_a_best_entry_but_no_fill():
    for warm_up, best_entry in [(1, 1), (2, 2), (99, 2)]:
        found = grade_trades(Run(CLOSES, FILLS, 1.05), warm_up=warm_up)
        assert (found["entry"][0], found["best_entry"][0]) == (2, best_entry)


def test_the_runs_own_bar_wins_a_tie_even_if_its_fill_slipped():
    fills = {"bar": [2, 5], "price": [10.1, 12], "size": [1, -1]}
    found = grade_trades(Run([10, 10, 10, 10, 12, 12, 12], fills, 1.19))
    assert (found["best_entry"][0], found["best_exit"][0]) == (2, 5)
    assert found["missed_at_entry"][0] == pytest.approx(math.log(1.01))


def test_an_open_position_exits_at_the_last_close_that_there_is():
    found = grade_trades(Run([7, 9, 6, 8, None], {"bar": [1], "price": [9], "size": [-1]}, 10 / 9))
    assert [found[name][0] for name in ("side", "exit", "best_exit")] == [-1, 3, 2]
    assert found["missed_at_exit"][0] == pytest.approx(math.log(8 / 6))


@pytest.mark.parametrize("closes", [[], [1, 2], pd.Series([1.0, 2], GOOG.index[:2])])
def test_no_trades_give_the_same_columns(closes):
    found = grade_trades(Run(closes, [], 1))
    assert list(found) == list(EXPECTED)
    assert (len(found["entry"]), found["entry"].dtype.kind) == (0, "i")


@pytest.mark.filterwarnings("ignore::max_profit.DataWarning")  # The fills may be anything.
def test_random_runs_against_a_search_of_the_deals():
    random = np.random.default_rng(1)
    for _ in range(300):
        closes = np.where(random.random(12) < 0.15, np.nan, random.integers(95, 105, 12))
        closes[-1] = 100
        fills = {
            "bar": np.sort(random.integers(0, 12, 7)),
            "price": random.integers(95, 105, 7),
            "size": random.choice([-2, -1, 1, 2], 7),
        }
        # A deal is a bar, a price, the way that it is open, and the side that is held after it.
        deals, units, helds = [], 0, [0]
        for bar, close in enumerate(closes):
            for at in np.flatnonzero(fills["bar"] == bar):
                units += fills["size"][at]
                deals.append((bar, fills["price"][at], np.sign(fills["size"][at]), np.sign(units)))
                helds.append(units)
            if not np.isnan(close):
                deals.append((bar, close, 0, np.sign(units) if bar < 11 else 0))
                helds.append(units if bar < 11 else 0)
        sides = [0] + [deal[3] for deal in deals]
        turns = [at for at in range(len(deals)) if sides[at] != sides[at + 1]]
        entries = [at for at in turns if sides[at + 1]]
        exits = [at for at in turns if sides[at]]

        def mean(first, last, side, way, deals=deals, helds=helds):
            changes = way * side * np.diff(np.maximum(side * np.array(helds), 0))
            prices = [deal[1] for deal in deals[first : last + 1]]
            return np.average(prices, weights=np.maximum(changes[first : last + 1], 0))

        def best(first, last, own, own_price, way, deals=deals):
            choices = [deal for deal in deals[first : last + 1] if deal[2] != -way]
            bar, price, *_ = min(choices, key=lambda d: (way * d[1], abs(d[0] - deals[own][0])))
            return bar, pytest.approx(way * math.log(own_price / price))

        found = grade_trades(Run(closes, fills, 1))
        assert len(found["entry"]) == len(entries)
        for row, (entry, end) in enumerate(zip(entries, exits, strict=True)):
            side = sides[entry + 1]
            own = {name: column[row] for name, column in found.items()}
            assert (own["entry"], own["exit"], own["side"]) == (
                deals[entry][0],
                deals[end][0],
                side,
            )
            before, after = [0, *exits][row], [*entries, len(deals)][row + 1]
            prices = [mean(entry, end, side, side), mean(entry, end, side, -side)]
            assert [own["entry_price"], own["exit_price"]] == pytest.approx(prices)
            best_entry = best(before, end, entry, prices[0], side)
            best_exit = best(entry, after, end, prices[1], -side)
            assert (own["best_entry"], own["missed_at_entry"]) == best_entry
            assert (own["best_exit"], own["missed_at_exit"]) == best_exit


@pytest.mark.filterwarnings("ignore:multiple is")
@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("late", [(0, 0), (4, 0), (-4, 0), (0, -4), (0, 4)])
def test_the_medians_name_each_fault_to_the_bar(side, late):
    best = max_profit.trades(np.log(CLOSE), fee=0.1, allow_short=True)
    entries, exits = best["entry"], best["exit"]
    is_kept = best["side"] == side
    if any(late):  # Each trade needs room to be spoiled in.
        has_room = np.pad(exits - entries > 4, 1)
        is_kept &= has_room[:-2] & has_room[1:-1] & has_room[2:]
    bars = np.column_stack([entries + late[0], exits + late[1]])[is_kept].ravel()
    fills = {
        "bar": bars,
        "price": CLOSE.to_numpy()[bars],
        "size": np.resize([side, -side], len(bars)),
    }
    found = grade_trades(Run(CLOSE, fills, 1))
    assert len(found) > 20
    assert (found["entry"] - found["best_entry"]).median() == late[0]
    assert (found["exit"] - found["best_exit"]).median() == late[1]
    misses = found[["missed_at_entry", "missed_at_exit"]]
    if any(late):
        spoiled, other = misses.sum() if late[0] else misses.sum()[::-1]
        assert spoiled > 1.5 * other
    else:
        assert misses.sum().tolist() == [0, 0]


def test_the_rows_of_a_backtest_are_its_trades_and_add_up_to_its_grade():
    strategy = holding(SIDES["long holds"])
    settings = {"cash": 1e10, "commission": 0.002}
    stats = Backtest(GOOG.iloc[:400], strategy, **settings).run()
    found, trades = grade_trades(stats), stats["_trades"]
    closed = found.iloc[: len(trades)]
    assert closed.index.tolist() == trades["EntryTime"].tolist()
    assert closed["exit"].tolist() == trades["ExitBar"].tolist()
    assert closed["side"].tolist() == np.sign(trades["Size"]).tolist()
    assert closed["entry_price"].tolist() == trades["EntryPrice"].tolist()
    assert closed["exit_price"].tolist() == trades["ExitPrice"].tolist()
    for fee_rate in (None, 0, 0.01):
        sums = grade_trades(stats, fee_rate=fee_rate)[["trades", "earned"]].sum()
        assert sums.tolist() == pytest.approx(grade(stats, fee_rate=fee_rate).tolist()[:2])


@pytest.mark.parametrize(
    "labels",
    [
        pd.Index([20, 9999, 50], name="bars"),
        pd.MultiIndex.from_tuples([("a", 20), ("a", 9999), ("b", 50)], names=["kind", "bars"]),
    ],
)
def test_a_portfolio_from_a_frame_gets_its_columns_as_outer_levels(labels):
    is_up = [CLOSE > CLOSE.rolling(bars).mean() for bars in (20, 9999, 50)]
    targets = pd.concat([up.map({True: 1, False: 0.3}) for up in is_up], axis=1, keys=labels)
    targets[labels[1]] = 0
    portfolio = Portfolio.from_orders(CLOSE, targets, size_type="targetpercent", fees=0.001)
    found = grade_trades(portfolio)
    assert found.index.names == [*labels.names, None]
    sums = found.groupby(labels.names)[["trades", "earned"]].sum()
    pd.testing.assert_frame_equal(sums, grade(portfolio).iloc[[0, 2], :2], check_index_type=False)
    alone = grade_trades(portfolio[labels[2]])
    pd.testing.assert_frame_equal(found.loc[labels[2]], alone, check_freq=False)


def test_it_refuses_what_grade_does():
    for run, keywords, cause in [
        ([1, 2], {}, "a vectorbt Portfolio or max_profit.Run.*not a list"),
        (Run(CLOSES, FILLS, 1), {"warm_up": -1}, "warm_up must be 0 or more"),
        (Run(CLOSES, FILLS, 1), {"fee_rate": 1}, "fee_rate must be"),
        (Run(CLOSES, FILLS, 1), {"fee_rate": math.nan}, "fee_rate must be"),
        (Run(CLOSES, FILLS, 1), {"fee_rate": [0.1]}, "one number"),
    ]:
        with pytest.raises((ValueError, TypeError), match=cause):
            grade_trades(run, **keywords)
