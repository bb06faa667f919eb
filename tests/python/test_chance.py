"""The manual's yardstick of shuffled prices, and what it says that chance scores."""

import re

import numpy as np
import pandas as pd
import pytest
from backtesting.test import GOOG
from pages import blocks, run

import max_profit

RULES = {"compound": True, "allow_short": True, "fee_rate": 0.002}


@pytest.fixture(scope="module")
def job():
    return run("docs/grading.md") | run("docs/labelling.md")


def walk(random, bars, drift=0):
    return pd.Series(100 * np.exp(random.normal(drift, 0.01, bars).cumsum()))


def trending(random, bars):
    """It has no drift in all, which shuffling would keep."""
    return walk(random, bars, np.where(np.arange(bars) // 100 % 2, 0.006, -0.006))


def test_both_pages_have_the_same_shuffles():
    one, other = (
        re.search(r"def shuffles.*?\n\n", "".join(blocks(page, "python")), re.DOTALL)[0]
        for page in ("docs/grading.md", "docs/labelling.md")
    )
    assert one == other


def test_a_shuffle_keeps_the_ends_the_returns_and_the_missing_bars(job):
    close = GOOG["Close"].iloc[:50].mask(np.arange(50) % 7 == 0)
    found = job["shuffles"](close, 20, np.random.default_rng(1))
    assert found.shape == (50, 20)
    assert found.iloc[25].nunique() == 20
    for column in map(found.get, found):
        assert column.isna().equals(close.isna())
        ours, real = column.dropna().to_numpy(), close.dropna().to_numpy()
        assert ours[[0, -1]] == pytest.approx(real[[0, -1]])
        assert sorted(ours[1:] / ours[:-1]) == pytest.approx(sorted(real[1:] / real[:-1]))


def share_of(job, close, random):
    worlds = pd.concat([close, job["shuffles"](close, 40, random)], axis=1, ignore_index=True)
    return job["share"](max_profit.summary(worlds, job["follow"](worlds, 20), **RULES)["earned"])


def test_one_walk_in_twenty_passes_and_nearly_all_trends_do(job):
    random = np.random.default_rng(3)
    noise = np.array([share_of(job, walk(random, 200), random) for _ in range(300)])
    assert 0.025 < np.mean(noise < 0.05) < 0.075
    assert noise.min() == 1 / 41
    assert np.mean([share_of(job, trending(random, 600), random) < 0.05 for _ in range(40)]) > 0.9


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
    close, rules = walk(np.random.default_rng(4), 300), {"compound": True, "fee_rate": 0.01}
    label, change = max_profit.labels(close, settled=True, **rules), close.pct_change(5)
    pairs = np.greater.outer(*(change[label == held].dropna().to_numpy() for held in (1, 0)))
    assert job["scores"](close, **rules) == pytest.approx(pairs.mean())


def test_noise_scores_more_under_a_higher_fee(job):
    close = walk(np.random.default_rng(0), 200_000)
    found = [job["scores"](close, compound=True, fee_rate=rate) for rate in (0, 0.005, 0.02)]
    assert np.round(found, 2).tolist() == [0.50, 0.60, 0.75]


def test_a_trend_scores_above_its_shuffles(job):
    random, rules = np.random.default_rng(5), {"compound": True, "fee_rate": 0.01}
    close = trending(random, 800)
    chance = job["scores"](job["shuffles"](close, 200, random), **rules)
    assert job["scores"](close, **rules) > chance.max()
