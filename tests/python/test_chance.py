"""The manual's yardstick of surrogate prices, and what it says that chance scores."""

import numpy as np
import pandas as pd
import pytest
from backtesting.test import GOOG
from pages import run

import max_profit

RULES = {"compound": True, "allow_short": True, "fee_rate": 0.002}


@pytest.fixture(scope="module")
def job():
    return run("docs/grading.md") | run("docs/labelling.md")


def walk(random, bars, drift=0, step=0.01):
    return pd.Series(100 * np.exp(random.normal(drift, step, bars).cumsum()))


def trending(random, bars):
    """It has no drift in all, which a surrogate would keep."""
    return walk(random, bars, np.where(np.arange(bars) // 100 % 2, 0.006, -0.006))


def share_of(job, close, random):
    copies = [max_profit.surrogate(close.to_numpy(), compound=True, rng=random) for _ in range(40)]
    worlds = pd.DataFrame(np.column_stack([close, *copies]))
    return job["share"](max_profit.summary(worlds, job["follow"](worlds, 20), **RULES)["earned"])


def test_one_walk_in_twenty_passes_and_nearly_all_trends_do(job):
    random = np.random.default_rng(3)
    noise = np.array([share_of(job, walk(random, 200), random) for _ in range(300)])
    assert 0.025 < np.mean(noise < 0.05) < 0.075
    assert noise.min() == 1 / 41
    assert np.mean([share_of(job, trending(random, 600), random) < 0.05 for _ in range(40)]) > 0.9


@pytest.mark.parametrize("scores", [[np.nan, 1, 2], [2, np.nan, 1]])
def test_a_score_that_is_missing_is_no_skill(job, scores):
    with pytest.raises(ValueError, match="NaN"):
        job["share"](pd.Series(scores))
    assert np.isnan(job["chance"](lambda _: np.nan, GOOG["Close"], 1, count=3))


def test_a_feature_that_knows_only_the_volatility_is_seldom_a_finding():
    """With a drift, calm spells have more labels of 1. So they do in the copies."""
    random, findings = np.random.default_rng(6), []
    is_wild = np.arange(600) // 50 % 2 == 1
    for _ in range(200):
        close = walk(random, 600, 0.001, np.where(is_wild, 0.03, 0.003)).to_numpy()
        copies = [max_profit.surrogate(close, compound=True, rng=random) for _ in range(39)]
        worlds = np.column_stack([close, *copies])
        held = max_profit.positions(worlds, compound=True, fee_rate=0.005)
        scores = held[~is_wild].mean(axis=0) - held[is_wild].mean(axis=0)
        findings.append(np.mean(scores >= scores[0]) <= 0.05)
    assert 0.01 < np.mean(findings) < 0.1


def test_capture_does_not_rank_strategies():
    close, random = GOOG["Close"], np.random.default_rng(0)
    rules = {"compound": True, "fee_rate": 0.002}
    for trades, lucky in [(1, 0.5), (100, 0.1)]:
        orders = np.zeros((400, len(close)))
        for own in orders:
            own[np.sort(random.choice(len(close), 2 * trades, replace=False))] = [1, -1] * trades
        captures = max_profit.summary(close, orders.cumsum(axis=1).T, **rules)["capture"]
        assert round(captures.quantile(0.95), 1) == lucky
    assert round(max_profit.summary(close, close > 0, **rules)["capture"], 3) == 0.998


def test_the_score_is_the_share_of_pairs_in_order(job):
    close = walk(np.random.default_rng(4), 300)
    label, change = max_profit.labels(close, settled=True, **job["rules"]), close.pct_change(5)
    pairs = np.greater.outer(*(change[label == held].dropna().to_numpy() for held in (1, 0)))
    assert job["score"](close) == pytest.approx(pairs.mean())


def test_noise_scores_more_under_a_higher_fee(job):
    close = walk(np.random.default_rng(0), 200_000)
    labels = [max_profit.labels(close, compound=True, fee_rate=rate) for rate in (0, 0.005, 0.02)]
    found = [job["auc"](close.pct_change(5), label) for label in labels]
    assert np.round(found, 2).tolist() == [0.50, 0.60, 0.75]


def test_a_trend_is_a_finding_and_prices_that_turn_back_are_none(job):
    random = np.random.default_rng(5)
    close = trending(random, 800)
    assert job["score"](close) > job["chance"](job["score"], close, random)
    turning = pd.Series(100 * np.exp(random.normal(0, 0.02, 800)))
    assert job["score"](turning) < job["chance"](job["score"], turning, random) - 0.2
