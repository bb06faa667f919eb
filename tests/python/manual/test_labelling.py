"""Runs the manual's page on labelling, and holds its table of market rules against the oracle."""

import itertools
import re

import numpy as np
import oracle
import pandas as pd
import pytest
from pages import TOP, blocks, run

import max_profit

PAGE = "docs/labelling.md"
# Every way to be short, flat or long after each of 7 bars, and flat after the 8th.
PLANS = np.array([(*plan, 0) for plan in itertools.product((-1, 0, 1), repeat=7)])
BOUGHT = np.diff(PLANS, prepend=0)
ENTRIES = ((BOUGHT != 0) & (PLANS != 0)).sum(axis=1)
DAYS = pd.bdate_range("2026-01-05", periods=8)
EIGHT = [
    pd.Series(np.random.default_rng(seed).integers(90, 110, 8), DAYS, float) for seed in range(9)
]
SHORTS = {"fee": 1, "allow_short": True}


@pytest.fixture(scope="module")
def job():
    return run(PAGE)


def test_the_recipes_print_what_the_page_shows(job):
    assert job["printed"].split() == "".join(blocks(PAGE, "text")).split()


def test_the_last_fold_has_the_labels_of_its_own_prices(job):
    before = job["closes"][job["day"] < job["cut"]]
    alone = max_profit.labels(before, by="symbol", settled=True, **job["rules"]).dropna()
    assert job["train"]["label"].equals(alone.iloc[15:].rename("label"))


def test_a_joined_calendar_shortens_a_hold():
    joined = pd.Series([1, np.nan, np.nan, 2])
    assert max_profit.profit(joined, min_hold=3) == 1
    assert max_profit.profit(joined.dropna(), min_hold=3) == 0


def as_the_table_says(job, rule, call, rules, **data):
    """Makes a call with the arguments that the page gives for a market's rule."""
    arguments = re.search(rf"^\| {rule}.* \| `(.*)` \|$", (TOP / PAGE).read_text(), re.MULTILINE)[1]
    return eval(f"call({arguments}, **rules)", job | data | {"call": call, "rules": rules})


@pytest.mark.parametrize("close", EIGHT)
def test_dividends_and_funding_on_their_own_dates(job, close):
    # The days run from Monday the 5th. One payment is before them, two on a weekend, one after.
    dates = pd.to_datetime([f"2026-01-{day:02}" for day in (2, 7, 10, 11, 13, 20)])
    payments = pd.Series([9, 3, 1, 4, 2, 9], dates)
    held_into_a_bar = PLANS[:, :-1] @ [0, 3, 0, 0, 5, 2, 0]
    data = {"close": close, "dividends": payments, "funding": payments}
    for rule, sign in [("Dividends", 1), ("Funding", -1)]:
        cash = sign * held_into_a_bar - BOUGHT @ close - ENTRIES
        assert as_the_table_says(job, rule, max_profit.profit, SHORTS, **data) == cash.max()


@pytest.mark.parametrize("close", EIGHT)
def test_a_cost_that_is_a_share_of_the_price(job, close):
    shares = pd.Series([0.02, 0.03], close.index[[2, 5]])
    kept = np.log([1, 0.98, 1, 1, 0.97, 1, 1])
    logs = PLANS[:, :-1] @ kept - BOUGHT @ np.log(close) - np.log(1.001 / 0.999) * ENTRIES
    rules = {"compound": True, "fee_rate": 0.001}
    found = as_the_table_says(job, "A cost", max_profit.profit, rules, close=close, shares=shares)
    assert found == pytest.approx(logs[(PLANS >= 0).all(axis=1)].max())


@pytest.mark.parametrize("close", EIGHT)
def test_days_locked_at_a_limit(job, close):
    limit_up, limit_down = close.diff() > 5, close.diff() < -5
    is_barred = (BOUGHT > 0) @ limit_up.to_numpy() | (BOUGHT < 0) @ limit_down.to_numpy()
    data = {"close": close, "limit_up": limit_up, "limit_down": limit_down}
    found = as_the_table_says(job, "A day locked", max_profit.profit, SHORTS, **data)
    assert found == (-BOUGHT @ close - ENTRIES)[~is_barred].max()


@pytest.mark.parametrize("close", EIGHT)
def test_no_overnight_positions_in_sessions_that_cross_midnight_in_utc(job, close):
    times = [f"2026-01-0{day} {hour}:30" for day in (5, 6) for hour in (10, 13, 16, 19)]
    close = close.set_axis(pd.DatetimeIndex(times, tz="America/New_York").tz_convert("UTC"))
    found = as_the_table_says(job, "No overnight", max_profit.profit, SHORTS, close=close)
    assert found.sum() == (-BOUGHT @ close - ENTRIES)[PLANS[:, 3] == 0].max()
    assert found.iloc[0] == oracle.best(close.tolist()[:4], **SHORTS)


@pytest.mark.parametrize("close", EIGHT)
def test_a_threshold_that_follows_volatility(job, close):
    volatility = close.diff().abs().rolling(2).mean() / 4
    cash = -BOUGHT @ close - np.maximum(BOUGHT, 0) @ (2 * volatility.fillna(0)) - ENTRIES
    data = {"close": close, "volatility": volatility}
    found = as_the_table_says(job, "A threshold", max_profit.profit, SHORTS, **data)
    assert found == cash[(PLANS[:, :2] == 0).all(axis=1)].max()
    labels = as_the_table_says(job, "A threshold", max_profit.labels, {}, **data)
    assert labels.isna().equals(volatility.isna())


def test_the_log_of_the_prices_has_settled_labels_with_shorts(job):
    logs = max_profit.labels(np.log(job["abc"]), fee=0.02, allow_short=True, settled=True).dropna()
    longs = max_profit.labels(job["abc"], compound=True, fee_rate=0.01)[logs.index]
    assert (logs == -1).any()
    assert (logs == 1).equals(longs == 1)


def test_a_replayed_stream_goes_on_as_one_that_never_stopped(job):
    unbroken = max_profit.Stream(**job["rules"])
    made = [trade for price in job["abc"] for trade in unbroken.push(price).tolist()]
    replayed = max_profit.Stream(**job["rules"])
    seen, new = (replayed.push(part).tolist() for part in (job["abc"][:500], job["abc"][500:]))
    assert seen and new and made == seen + new
    assert replayed.profit == pytest.approx(unbroken.profit)
