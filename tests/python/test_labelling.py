"""Runs the manual's page on labelling, and holds its table of market rules against the oracle."""

import itertools

import numpy as np
import oracle
import pandas as pd
import pytest
from pages import blocks, run

import max_profit

PAGE = "docs/labelling.md"
# Every way to be short, flat or long after each of 7 bars, and flat after the 8th.
PLANS = np.array([(*plan, 0) for plan in itertools.product((-1, 0, 1), repeat=7)])
BOUGHT = np.diff(PLANS, prepend=0)
ENTRIES = ((BOUGHT != 0) & (PLANS != 0)).sum(axis=1)
EIGHT = [
    pd.Series(np.random.default_rng(seed).integers(90, 110, 8), dtype=float) for seed in range(9)
]


@pytest.fixture(scope="module")
def job():
    return run(PAGE)


def test_the_recipes_print_what_the_page_shows(job):
    assert job["printed"].split() == "".join(blocks(PAGE, "text")).split()


def test_the_last_fold_has_the_labels_of_its_own_prices(job):
    before = job["closes"][job["day"] < job["cut"]]
    alone = max_profit.labels(before, by="symbol", settled=True, **job["rules"]).dropna()
    assert job["train"]["label"].equals(alone.iloc[15:].rename("label"))


def test_a_hold_changes_labels_well_before_a_cut(job):
    wide, rules = job["closes"].unstack().to_numpy(), job["rules"] | {"min_hold": 20}
    whole, reach = max_profit.positions(wide, **rules), 0
    for cut in range(1, len(wide)):
        changed = (max_profit.positions(wide[:cut], **rules) != whole[:cut]).any(axis=1)
        reach = max(reach, cut - changed.argmax() if changed.any() else 0)
    assert reach == 77


def test_a_joined_calendar_shortens_a_hold():
    joined = pd.Series([1, np.nan, np.nan, 2])
    assert max_profit.profit(joined, min_hold=3) == 1
    assert max_profit.profit(joined.dropna(), min_hold=3) == 0


@pytest.mark.parametrize("close", EIGHT)
def test_dividends(close):
    dividends = pd.Series([0, 0, 3, 0, 0, 0, 5, 0])  # paid to those who held into that bar
    cash = PLANS[:, :-1] @ dividends[1:] - BOUGHT @ close - ENTRIES
    assert max_profit.profit(close + dividends.cumsum(), fee=1, allow_short=True) == cash.max()


@pytest.mark.parametrize("close", EIGHT)
def test_funding(close):
    funding = pd.Series([1, 0, 2, 2, 0, 1, 3, 1])
    cash = -PLANS @ funding - BOUGHT @ close - ENTRIES
    net = close - funding.cumsum().shift(fill_value=0)
    assert max_profit.profit(net, fee=1, allow_short=True) == cash.max()

    share = funding / 100
    logs = PLANS @ np.log(1 - share) - BOUGHT @ np.log(close) - np.log(1.001 / 0.999) * ENTRIES
    net = close * (1 - share).cumprod().shift(fill_value=1)
    found = max_profit.profit(net, compound=True, fee_rate=0.001)
    assert found == pytest.approx(logs[(PLANS >= 0).all(axis=1)].max())


@pytest.mark.parametrize("close", EIGHT)
def test_days_locked_at_a_limit(close):
    limit_up, limit_down = close.diff() > 5, close.diff() < -5
    is_barred = (BOUGHT > 0) @ limit_up.to_numpy() | (BOUGHT < 0) @ limit_down.to_numpy()
    found = max_profit.profit(close.mask(limit_down), ask=close.mask(limit_up), allow_short=True)
    assert found == (-BOUGHT @ close)[~is_barred].max()


@pytest.mark.parametrize("close", EIGHT)
def test_no_overnight_positions(close):
    close = close.set_axis(pd.date_range("2026-01-05", periods=8, freq="6h"))
    found = max_profit.profit(close, by=close.index.date, fee=1, allow_short=True)
    assert found.sum() == (-BOUGHT @ close - ENTRIES)[PLANS[:, 3] == 0].max()
    assert found.iloc[0] == oracle.best(close.tolist()[:4], fee=1, allow_short=True)


@pytest.mark.parametrize("close", EIGHT)
def test_a_threshold_that_follows_volatility(close):
    volatility = close.diff().abs().fillna(0) / 4
    cash = -BOUGHT @ close - np.maximum(BOUGHT, 0) @ (2 * volatility)
    found = max_profit.profit(close, ask=close + 2 * volatility, allow_short=True)
    assert found == cash.max()


def test_a_replayed_stream_goes_on_as_one_that_never_stopped(job):
    unbroken = max_profit.Stream(**job["rules"])
    made = [trade for price in job["abc"] for trade in unbroken.push(price).tolist()]
    assert made == job["seen"].tolist() + job["new"].tolist()
    assert job["stream"].profit == pytest.approx(unbroken.profit)
