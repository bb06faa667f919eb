"""`grade` on a `Run`: worked runs, dust, warnings and refusals."""

import collections
import itertools
import math
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from backtesting.test import EURUSD, GOOG

import max_profit
from max_profit import Run, grade, grade_trades

# For a test whose runs have a `multiple` that is only a placeholder.
any_multiple = pytest.mark.filterwarnings("ignore:multiple is:max_profit.DataWarning")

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


def run_of(closes, fills, multiple=1, cash=None):
    return Run(closes, pd.DataFrame(fills, columns=["bar", "price", "size"]), multiple, cash)


def at_closes(closes, sizes, multiple=1, cash=None):
    """A run with a fill on each of the first bars."""
    return run_of(closes, zip(itertools.count(), closes, sizes), multiple, cash)


@pytest.mark.parametrize(
    ("closes", "cash", "sizes", "multiple", "fair_ceiling"),
    [
        ([100, 400, 100], 1000, [1, -1], 1.3, math.log(1.3)),
        ([100, 400, 100], 1000, [1, 0, -1], 1, math.log(1.3)),
        ([100, 40, 50], 1000, [-1, 0, 1], 1.05, math.log(1.06)),
        ([100, 190, 150], 1000, [-10, -1e-9, 10], 0.5, math.log(1.9)),
        ([100, 210, 90], 1000, [-10, 1e-9], 1.1, math.log(2.1)),
        ([100, 120, 100, 110, 100], 1000, [10, -10, 6, 0, -6], 1.2, math.log(1.26)),
        ([100, 50, 100, 50, 100], 1000, [5, 5, -5, 5], 1.5, math.log(5 / 3 * 1.25)),
        ([100, 80, 60], 1000, [-2, -2], 1.12, 320 / 1040 * math.log(100 / 60)),
        ([100, 110], 1000, [30, -30], 1.3, 3 * math.log(1.1)),
        ([100, 120, 100, 90, 85], 1000, [1, -1, 1, 9, -10], 0.96, math.log(1 + 900 / 1010 * 0.2)),
        ([1, 2, 200], 1000, [1000, -991], 3.782, math.log(200)),
        ([100, 80, 95], None, [1, 1, -2], 190 / 180, math.log(95 / 80)),
        ([100, 201], 10_000, [-1, 1], 0.9899, math.log(1.0101)),
        # The short ends at three times the wealth, but only by its loss.
        ([100, 150], 100, [-1, 1], 0.5, math.log(1.5)),
        ([100, 90, 108], 1000, [20], 1.16, 2 * math.log(1.2)),
    ],
)
def test_a_run_earns_its_wealth_and_is_held_to_its_stakes(
    closes, cash, sizes, multiple, fair_ceiling
):
    found = grade(at_closes(closes, sizes, multiple, cash))
    assert found["earned"] == pytest.approx(math.log(multiple))
    assert found["fair_ceiling"] == pytest.approx(fair_ceiling)


@pytest.mark.parametrize(
    ("closes", "sizes", "trades", "multiple"),
    [
        ([100, 200, 50], [2, -1, -1], 1, 250 / 200),
        ([100, 120, 150], [1, 1, -2], 1, 300 / 220),
        ([100, 50, 150], [-2, 1, 1], 1, 1),
        # The second sale holds 240 after a loss of 20, and the position gains 20 in all.
        ([100, 120, 100], [-1, -1, 2], 1, 280 / 260),
        # It takes half off, and puts it all back.
        ([100, 100, 100, 110], [2, -1, 1, -2], 1.5, 1.1),
        ([100, 200, 50, 50], [4, -2, 1, -3], 1.25, 500 / 400),
        ([100, 110, 99], [1, -3, 2], 2, 242 / 210),
    ],
)
def test_the_default_cash_is_the_least_that_pays_for_the_fills(closes, sizes, trades, multiple):
    found = grade(at_closes(closes, sizes, multiple))
    assert found["trades"] == trades
    assert found["earned"] == pytest.approx(math.log(multiple))


def test_the_default_cash_pays_the_fee_of_each_fill():
    found = grade(at_closes([100, 80, 95], [1, 1, -2], 1.035), fee_rate=0.01)
    assert found["earned"] == pytest.approx(math.log(190 * 0.99 / 181.8))


@pytest.mark.parametrize("call", [grade, grade_trades])
def test_a_default_cash_that_is_ruined_is_refused_unless_the_run_was_too(call):
    with pytest.raises(ValueError, match="not ruined.*cash of 100.*cash=10_000"):
        call(at_closes([100, 201], [-1, 1], 0.99))
    assert np.sum(call(at_closes([100, 201], [-1, 1], 0))["earned"]) == -math.inf


def test_ruin_is_only_a_last_wealth_of_0_or_less():
    run = at_closes([100, 250, 10, 20], [-2, 1, 2, -1], 0.75, cash=200)
    assert grade(run)["earned"] == pytest.approx(math.log(0.75))
    assert grade_trades(run)["earned"].tolist() == pytest.approx(np.log([140 / 200, 150 / 140]))
    assert grade(at_closes([100, 200], [-2], 0, cash=200))["earned"] == -math.inf


def test_the_starting_cash_stands_in_where_no_wealth_is_left():
    run = at_closes([100, 250, 100, 300], [-2, 2, 1, -1], 0.5, cash=200)
    assert grade(run)["earned"] == pytest.approx(math.log(0.5))
    rows = grade_trades(run)
    assert rows["stake"].tolist() == [1, 0.5]
    assert rows["earned"].tolist() == [-math.inf, pytest.approx(math.log(2))]


def test_a_short_that_came_near_ruin_is_no_dust_once_it_has_recovered():
    run = at_closes([100, 199.9, 100, 90], [-10, -1e-9, 1, 9], 1.09, cash=1000)
    assert grade_trades(run)["exit"].tolist() == [3]


@pytest.mark.parametrize("stake", [1, 0.5, 0.1])
def test_to_buy_and_hold_captures_the_same_at_any_stake(stake):
    close = GOOG["Close"]
    multiple = 1 + stake * (close.iloc[-1] / close.iloc[0] - 1)
    found = grade(at_closes(close, [stake / close.iloc[0]], multiple, cash=1))
    assert found["capture"] == pytest.approx(0.997, abs=0.002)


def test_a_martingale_earns_no_more_than_its_account():
    for seed in range(12):
        closes = 100 * np.exp(np.random.default_rng(seed).normal(0, 0.02, 1000).cumsum())
        sizes, held, anchor = [], 0, math.inf
        for close in closes:
            size = 0
            if close < 0.96 * anchor:
                size, anchor = max(held, 1), close
            elif close > 1.08 * anchor:
                size, anchor = -held, math.inf
            sizes.append(size)
            held += size
        cash = 4 * np.max(np.cumsum(sizes) * closes)
        multiple = 1 + np.cumsum(sizes)[:-1] @ np.diff(closes) / cash
        found = grade(at_closes(closes, sizes, multiple, cash))
        assert found["earned"] == pytest.approx(found["run"], abs=1e-12)


def test_a_rebate_can_pass_the_ceilings_and_raises_them():
    fills = {"bar": [0, 1], "price": [100, 110], "size": [10, -10], "fee": [0, -20]}
    found = grade(Run([100, 110], fills, 1.12))
    assert found["earned"] == found["fair_ceiling"] == pytest.approx(math.log(1.12))


def test_what_is_still_open_pays_no_fee():
    closes = np.linspace(100, 150, 24)
    fills = {"bar": range(24), "price": closes, "size": 100 / closes, "fee": [5] * 24}
    found = grade(Run(closes, fills, np.sum(100 / closes) * 150 / 2520, cash=2520))
    assert found["earned"] == pytest.approx(found["run"]) == pytest.approx(0.1483, abs=5e-5)


@pytest.mark.parametrize(("last", "size"), [(110, 10), (90, -10)])
def test_to_end_open_on_the_best_trade_captures_everything(last, size):
    run = at_closes([100, last], [size], 1100 / 1010, cash=1010)
    found = grade(run, fee_rate=0.01)
    assert found[["earned", "ceiling"]].tolist() == pytest.approx([math.log(1100 / 1010)] * 2)


def test_a_short_that_is_kept_at_half_the_wealth_has_that_stake():
    run = at_closes([100, 80, 64, 51.2], [-5, -1.875, -2.578125], 1.331, cash=1000)
    assert grade_trades(run)["stake"].tolist() == pytest.approx([0.5])
    assert grade(run)["fair_ceiling"] == pytest.approx(0.3347, abs=5e-5)


@pytest.mark.parametrize("price", [100, 150])
def test_a_negligible_fill_opens_no_position_and_gets_no_quote(price):
    fills = [(0, 100, 10), (1, 120, -10), (2, price, -1e-12)]
    found = grade(run_of([100, 120, 100], fills, 1.2, cash=1000), allow_short=False)
    assert found[["trades", "ceiling"]].tolist() == pytest.approx([1, math.log(1.2)])


def test_single_shares_of_a_huge_cash_are_positions():
    found = grade(at_closes([100, 120, 110, 100], [1, -1, -1, 1], 1, cash=1e12))
    assert (found["trades"], found["capture"]) == (2, pytest.approx(0.8, abs=0.05))


def test_slices_that_are_each_negligible_add_up_to_a_position():
    slices = 1_200_000
    fills = {"bar": np.zeros(slices), "price": np.full(slices, 100), "size": -np.ones(slices)}
    found = grade(Run([100, 90], fills, 1.1))
    assert [found["trades"], found["capture"]] == pytest.approx([1, 1])


@pytest.mark.filterwarnings("ignore:.*far better")
def test_a_short_that_is_covered_for_next_to_nothing_keeps_its_quote():
    fills = [(0, 100, -10), (1, 1e-6, 10), (2, 50, 1)]
    found = grade(run_of([100, 50, 50, 50], fills, 2, cash=1000), warm_up=9)
    assert found["ceiling"] > 17


@any_multiple
@pytest.mark.parametrize(
    ("sizes", "trades"),
    [
        ([0.33333333, 0.33333333, -0.66666667], 1),
        ([0.1, 0.2, -0.3], 1),
        ([1000, -991], 1),
        ([1000, -1009], 1),
        ([1000, -995, -5], 1),
        ([1000, -995, 995, -1000], 2),
        ([1000, -1000, 1, -1], 2),
    ],
)
def test_dust_is_never_a_position(sizes, trades):
    assert grade(at_closes([10, 11, 12, 13, 14, 15], sizes), allow_short=False)["trades"] == trades


def test_dust_that_has_soared_hides_no_short():
    rows = grade_trades(at_closes([1, 2, 200, 190], [1000, -991, -15], 3.842))
    assert rows["side"].tolist() == [1, -1]
    assert rows["earned"].tolist() == pytest.approx(np.log([3.782, 3842 / 3782]))


def test_only_a_fill_that_reduces_closes_a_position():
    rows = grade_trades(at_closes([1000, 1, 2], [1, 1, -2], 0.5015, cash=2000))
    assert rows[["entry", "exit"]].to_numpy().tolist() == [[0, 2]]


@any_multiple
@pytest.mark.parametrize("kept", [1, 0.999], ids=["rounding", "a fee in the coin"])
def test_dust_that_piles_up_over_a_hundred_round_trips(kept):
    random = np.random.default_rng(1)
    closes = 100 * np.exp(random.normal(0, 0.01, 300).cumsum())
    halves = random.uniform(0.3, 0.6, 100)
    sizes = np.column_stack([halves, halves, -2 * kept * halves]).round(8).ravel()
    assert grade(at_closes(closes, sizes), allow_short=False)["trades"] == 100


@pytest.mark.parametrize(
    ("closes", "fills", "multiple", "cause"),
    [
        ([10, 11, 15], [(0, 10, 1), (1, 11, 1)], 1.1, "is 1.1, but .* 21 by 1.42857.*negative"),
        (
            [100, 100, 51, 52, 40, 30],
            [(0, 100, 10), (3, 52, -20)],
            1.04,
            "is 1.04, but .* a split or a dividend, and shares held",
        ),
        ([100, 90, 45], [(0, 100, -1), (1, 90, 1)], 0.55, "is 0.55, but .* by 1.1.*fees"),
        ([100, 90], [(0, 100, 1)], 0, "is 0, but .* by 0.9"),
        (
            [25, 26, 27, 26, 27.5],
            [(0, 100, 10), (2, 108, -10)],
            1.08,
            "1 of the 2 fills are far better.*108 on bar 2.*adjusted closes.*cents.*two symbols",
        ),
    ],
)
def test_fills_that_cannot_be_the_run_get_a_warning(closes, fills, multiple, cause):
    with pytest.warns(max_profit.DataWarning, match=cause) as caught:
        grade(run_of(closes, fills, multiple))
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    ("cash", "size", "cause"),
    [(10_000, 1, "by 0.992.*multiplier"), (67, 50, "by -58.7.*another currency")],
)
def test_contracts_and_other_currencies_get_a_warning(cash, size, cause):
    with pytest.warns(max_profit.DataWarning, match=f"multiple is 0.6, .*{cause}"):
        grade(at_closes([4000, 3920], [size, -size], 0.6, cash))
    assert grade(at_closes([4000, 3920], [50, -50], 0.6, 10_000))["earned"] < -0.51


@pytest.mark.parametrize(
    ("close", "log", "warns"),
    [
        (110, 0.0935, 0),
        (110, 0.0933, 1),
        (110, 0.0972, 0),
        (110, 0.0973, 1),
        (100, 9e-4, 0),
        (100, 11e-4, 1),
    ],
)
def test_the_results_may_differ_by_a_fiftieth_or_by_a_thousandth(close, log, warns, recwarn):
    grade(at_closes([100, close], [1], math.exp(log)))
    assert len(recwarn) == warns


def test_a_run_that_only_buys_and_ends_open_gets_no_warning():
    found = grade(at_closes([100, 100, 102], [1, 1], 204 / 202), fee_rate=0.01)
    assert found["earned"] == pytest.approx(math.log(204 / 202))


def test_a_loss_by_fees_gets_no_warning_once_they_are_given():
    assert grade(at_closes([100, 101], [1, -1], 0.99), fee_rate=0.01)["earned"] < 0


@pytest.mark.parametrize("table", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_each_fill_pays_its_own_fee_unless_a_rate_replaces_it(table):
    closes = [100, 102, 100, 101]
    fills = {"bar": [0, 1, 2, 3], "price": closes, "size": [1, -1, 90, -90], "fee": [5] * 4}
    run = Run(closes, table(fills), 1.0072, cash=10_000)
    assert grade_trades(run)["earned"].tolist() == pytest.approx(np.log([0.9992, 10_072 / 9992]))
    assert grade(run)["earned"] == pytest.approx(math.log(1.0072))
    free = grade_trades(run, fee_rate=0)
    assert free["earned"].tolist() == pytest.approx(np.log([9997 / 9995, 10_077 / 9987]))
    assert free["stake"].tolist() == pytest.approx([105 / 10_000, 9005 / 9992])


def test_a_defaultdict_gets_no_column_of_fees():
    fills = collections.defaultdict(list, FILLS)
    assert grade(Run([100, 97, 98], fills, 0.96))["trades"] == 1
    assert fills == FILLS


def test_without_that_column_the_rate_is_paid_and_is_part_of_the_stakes():
    run = at_closes([100, 110], [5, -5], 1.0395, cash=1000)
    assert grade_trades(run, fee_rate=0.01)["stake"].tolist() == pytest.approx([0.505])


def test_a_row_of_size_0_is_skipped_whatever_else_it_says():
    fills = {"bar": [1, None, 1], "price": [100, 0, 96], "size": [3, 0, -3], "fee": [0, None, 0]}
    assert grade(Run([100, 97, 98], fills, 0.96)) == grade(Run([100, 97, 98], FILLS, 0.96))


@any_multiple
@pytest.mark.parametrize(
    ("closes", "fills"),
    [
        ([100, 101, 100], [(0, 100, 1)] * 5 + [(1, 110, -5)]),
        ([100, 101, 100], [(0, 150, 1), (2, 60, -1)]),
        ([100, 110, 100], [(0, 80, 1), (2, 140, -1)]),
        ([100, 101, None, None], [(3, 80, 1), (3, 140, -1)]),
    ],
    ids=["only a sixth", "worse", "within three mean moves", "no close beside them"],
)
def test_fills_that_are_not_too_good_get_none(closes, fills):
    assert grade(run_of(closes, fills))["trades"] == 1


@any_multiple
def test_fills_in_another_time_zone_get_a_warning():
    closes = EURUSD["Close"].to_numpy()
    bars = np.sort(np.random.default_rng(1).integers(24, len(closes), 400))
    fills = {"bar": bars, "price": closes[bars], "size": np.tile([1, -1], 200)}
    assert grade(Run(closes, fills, 1))["trades"] == 200
    with pytest.warns(max_profit.DataWarning, match="another time zone"):
        grade(Run(closes, fills | {"bar": bars - 24}, 1))


@pytest.mark.parametrize(
    ("closes", "bar", "multiple"),
    [([100, None, None], 2, 1), ([None, None], 0, 1), ([100, 60, None], 1, 1.2)],
)
def test_an_open_position_closes_at_the_latest_price_of_a_close_or_a_fill(closes, bar, multiple):
    run = Run(closes, {"bar": [bar], "price": [50], "size": [1]}, multiple)
    assert grade(run)["earned"] == pytest.approx(math.log(multiple))
    assert grade_trades(run)["exit_price"].tolist() == [50 * multiple]


def test_fills_far_from_the_closes_are_graded_at_their_own_prices():
    fills = {"bar": [1, 1], "price": [1000, 1e-17], "size": [1, -1]}
    found = grade(Run(pd.Series([100, 101, 102]), fills, 1e-20))
    assert found["earned"] == pytest.approx(math.log(1e-20))


@any_multiple
@pytest.mark.parametrize("fills", [[], pd.DataFrame(), {"bar": [], "price": [], "size": []}])
def test_no_fills(fills):
    found = grade(Run([1, 2, 4], fills, 1), warm_up=1)
    assert (found["trades"], found["earned"], found["run"]) == (0, 0, 0)
    assert (found["ceiling"], found["fair_ceiling"]) == (0, 0)
    assert grade(Run([1, 2, 4], fills, -1), warm_up=9)["run"] == -math.inf


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"bar": [2, 1]}, "row 1 of the fills has bar 1, .* no earlier than the fill before"),
        ({"bar": [1, 3]}, "row 1 .* bar 3, .* the prices have 3 rows: .* that the closes have"),
        ({"bar": [-1, 1]}, "row 0 .* bar -1,"),
        ({"bar": [1, 1e30]}, r"row 1 .* bar 1e\+30,"),
        ({"bar": [0.5, 1]}, "row 0 .* bar 0.5,"),
        ({"bar": pd.to_datetime(["2026-01-05"] * 2)}, "bar must be numbers"),
        ({"price": [100, np.nan]}, "row 1 .* price nan, .* a finite price above 0"),
        ({"price": [0, 96]}, "row 0 .* price 0,"),
        ({"size": [np.inf, 1]}, "row 0 .* size inf,"),
        ({"size": [1]}, "differ in length"),
        ({"fee": [1]}, "size and fee of the fills differ in length"),
        ({"fee": [1, None], "size": [0, 1]}, "row 1 .* fee nan,"),
        ({"fee": ["1 USD"] * 2}, "fee must be numbers"),
    ],
)
def test_bad_fills_are_named(change, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        grade(Run([100, 97, 98], FILLS | change, 1))


@any_multiple
def test_other_faults_are_named():
    days = pd.date_range("2026-01-05", periods=3)
    short = Run([100, 97, 98], FILLS | {"size": [-3, 3]}, 1)
    for run, keywords, cause in [
        ([1, 2], {}, "a vectorbt Portfolio or max_profit.Run.*not a list"),
        (Run([1, 2], [(1, 100, 3)], 1), {}, "no column 'bar'"),
        (Run(pd.Series([1, -2, 3], days), FILLS, 1), {}, "2026-01-06.*above 0"),
        (Run(pd.Series([1, 2, 3], days[::-1]), FILLS, 1), {}, "newest first"),
        (Run(np.ones((3, 2)), FILLS, 1), {}, "need a column 'asset'"),
        (Run([1, 2], FILLS, np.nan), {}, "multiple must be a finite number"),
        (Run([1, 2], FILLS, "1"), {}, "multiple must be a finite number"),
        (Run([1, 2], FILLS, 1, cash=math.inf), {}, "cash must be a finite number"),
        (Run([1, 2], FILLS, 1, cash=0), {}, "cash must be above 0"),
        (Run([1, 2], FILLS | {"size": [1e307, 1]}, 1), {}, "too large for a float"),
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
