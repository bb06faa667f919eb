"""A `Run` of several assets, payments, and the names of the fills' columns."""

import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
from vectorbt import Portfolio

from max_profit import DataWarning, MaxProfitError, Run, grade, grade_trades

CLOSES = {"A": [100, 50, 60], "B": [100, 100, 110]}
FILLS = {"bar": [1, 1], "asset": ["A", "B"], "price": [100, 100], "size": [5, 5]}


@pytest.mark.parametrize(
    ("closes", "assets"),
    [
        (pd.DataFrame(CLOSES), ["A", "B"]),
        (pd.DataFrame(CLOSES).set_axis([1, 0], axis=1), [1, 0]),
        (pl.DataFrame(CLOSES), ["A", "B"]),
        (pd.DataFrame(CLOSES).to_numpy(), [0, 1]),
    ],
)
@pytest.mark.parametrize("table", [dict, pd.DataFrame, pl.DataFrame])
def test_a_close_does_not_leak_into_another_assets_fill_at_the_open(closes, assets, table):
    run = Run(closes, table(FILLS | {"asset": assets}), 0.85, cash=1000)
    assert grade(run)["earned"] == pytest.approx(math.log(0.85))
    rows = grade_trades(run)
    assert list(rows["stake"]) == [0.5, 0.5]
    named = rows["asset"] if isinstance(rows, dict) else rows.index.get_level_values(0)
    assert list(named) == assets


@pytest.mark.parametrize("seed", range(10))
def test_a_run_of_a_portfolios_fills_gets_the_portfolios_grade(seed):
    random = np.random.default_rng(seed)
    closes = pd.DataFrame(100 * np.exp(random.normal(0, 0.02, (60, 3)).cumsum(0)), columns=[*"xyz"])
    closes.iloc[50:, 0] = closes.iloc[:7, 1] = np.nan
    sizes = random.choice([np.nan, np.nan, -2, 1, 2], closes.shape)
    terms = {"group_by": True, "cash_sharing": True, "init_cash": 9000.0, "fees": 0.001}
    portfolio = Portfolio.from_orders(closes, sizes, **terms)
    orders = portfolio.orders.records_readable.sort_values("Order Id")
    fills = orders.rename(columns={"Timestamp": "bar", "Column": "Asset", "Fees": "Fee"})
    fills["Size"] *= np.where(orders["Side"] == "Buy", 1, -1)
    run = Run(closes, fills, 1 + portfolio.total_return(), cash=9000)
    assert grade(run).tolist() == pytest.approx(grade(portfolio).iloc[0].tolist())
    pd.testing.assert_frame_equal(grade_trades(run), grade_trades(portfolio))
    with pytest.warns(DataWarning, match=f"by {run.multiple:.6g}"):
        grade(Run(closes, fills, 3, cash=9000))


def test_a_perfect_rotation_captures_a_half():
    closes = pd.DataFrame({"A": [100, 110, 121], "B": [100, 110, 121]})
    fills = {"bar": [0, 1, 1, 2], "asset": [*"AABB"], "price": [100, 110, 110, 121]}
    run = Run(closes, fills | {"size": [10, -10, 10, -10]}, 1.21)
    assert grade(run)["capture"] == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("closes", "fills", "cause"),
    [
        (CLOSES, FILLS | {"asset": ["A", "C"]}, "row 1 .* asset 'C', .* 2 columns, from 'A' on"),
        (CLOSES, FILLS | {"asset": [0, 1]}, "row 0 .* asset 0"),
        (CLOSES, FILLS | {"asset": ["A"]}, "differ in length"),
        (CLOSES, {"bar": [1], "price": [1], "size": [1]}, "need a column 'asset'"),
        ({"A": [1, 2, 3]}, FILLS, "'asset' has 2 values, but the prices have one column"),
        (pd.DataFrame(CLOSES)[["A", "A"]], FILLS, "same label"),
        (CLOSES, FILLS | {"Fee": [1, 1], "FEE": [2, 2]}, "keep only one"),
    ],
)
def test_assets_that_cannot_be_told_are_refused(closes, fills, cause):
    with pytest.raises(ValueError, match=cause):
        grade(Run(pd.DataFrame(closes), fills, 1))


def test_one_series_of_closes_needs_no_name():
    fills = FILLS | {"asset": ["BTC", "BTC"]}
    assert grade(Run(pd.Series([100, 100, 110], name="Close"), fills, 1.1))["trades"] == 1


def test_names_match_in_any_case_and_other_names_for_a_fee_get_a_warning():
    fills = {"Bar": [0], "PRICE": [100], "Size": [5]}
    for fees in ({"Fee": [10]}, {"fee": [10], "Fee": [99], "fee_currency": ["USD"]}):
        found = grade(Run([100, 110], fills | fees, 1.04, cash=1000))
        assert found["earned"] == pytest.approx(math.log(1.04))
    for name in ("Fees", "broker_commission"):
        with pytest.warns(DataWarning, match=f"column '{name}' is not read"):
            grade(Run([100, 110], fills | {name: [0]}, 1.05, cash=1000))


def paying(rows, multiple):
    fills = pd.DataFrame(rows, columns=["bar", "price", "size", "fee"])
    return Run([100, 106, 98, 110], fills, multiple, cash=1000)


def test_a_payment_changes_the_wealth_and_its_row_but_not_the_ceilings():
    plain = [(0, 100, 10, 0), (3, 110, -10, 0)]
    run = paying([plain[0], (1, np.nan, 0, 15), plain[1]], 1.085)
    for fee_rate in (None, 0):
        found = grade(run, fee_rate=fee_rate)
        assert found["earned"] == pytest.approx(0.0816, abs=5e-5)
        assert found["ceiling"] == grade(paying(plain, 1.1))["ceiling"]
        assert grade_trades(run, fee_rate=fee_rate)["earned"].tolist() == [found["earned"]]


def test_payments_outside_a_position_are_still_counted():
    rows = [(0, 0, 0, 10), (1, 106, 1, 0), (2, 98, -1, 0), (3, 0, 0, -3)]
    assert grade_trades(paying(rows, 0.985))["earned"].tolist() == pytest.approx([math.log(0.985)])
    assert grade(paying(rows[:1], 0.99))["earned"] == pytest.approx(math.log(0.99))


@pytest.mark.parametrize("bar", [0, 4, np.nan])
def test_the_bar_of_a_payment_is_checked(bar):
    with pytest.raises(MaxProfitError, match="^row 1 of the fills"):
        grade(paying([(1, 106, 1, 0), (bar, 0, 0, 5)], 1))


@pytest.mark.parametrize(
    "change",
    [{"cash": 1160}, {"cash": 1000 / 1.16}, {"fee": -4}],
    ids=["idle cash", "another currency", "negative fees"],
)
def test_results_that_differ_by_a_sixth_get_a_warning(change):
    fills = {"bar": [0, 1], "price": [100, 111], "size": [9, -9], "fee": [change.get("fee", 4)] * 2}
    with pytest.warns(DataWarning, match="left idle.*written negative.*missing or cumulative"):
        grade(Run([100, 111], fills, 1.091, change.get("cash", 1000)))
