"""The manual's yardstick of surrogate prices, and what it says that chance scores."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from backtesting.test import GOOG
from pages import run

import max_profit


@pytest.fixture(scope="module")
def job():
    return run("docs/grading.md") | run("docs/labelling.md")


def walk(random, bars, drift=0, step=0.01):
    return pd.Series(100 * np.exp(random.normal(drift, step, bars).cumsum()))


def trending(random, bars):
    """It has no drift in all, which a surrogate would keep."""
    return walk(random, bars, np.where(np.arange(bars) // 100 % 2, 0.006, -0.006))


def share_of(job, close, random):
    return job["share"](close, [partial(job["follow"], bars=20)], count=40, rng=random)


def turning(random):
    """Its drift turns from down to up at bar 500."""
    return walk(random, 1000, np.where(np.arange(1000) < 500, -0.002, 0.002))


def from_bar_500(positions):
    return positions.where(positions.index >= 500)


@pytest.mark.parametrize("before", [np.nan, 0, None])
@pytest.mark.parametrize("start", [0, 1, 500, 998])
def test_to_hold_is_no_skill_wherever_it_starts(job, start, before):
    def hold(prices):  # With None, it has no rows before its start.
        held = pd.Series(0.7, prices.index[start:])
        return held if before is None else held.reindex(prices.index, fill_value=before)

    assert job["share"](turning(np.random.default_rng(start)), [hold], count=19) == 1


def test_a_sized_rule_on_the_test_bars_is_no_finding_more_often_than_chance(job):
    def momentum(prices):
        return from_bar_500(np.tanh(10 * prices.pct_change(100)))

    random = np.random.default_rng(11)
    series = [turning(random) for _ in range(60)]
    share = partial(job["share"], strategies=[momentum], count=19, rng=random)
    assert sum(share(close) <= 0.05 for close in series) <= 7
    assert sum(share(close, warm_up=0) <= 0.05 for close in series) > 30


def test_a_sweep_takes_its_earliest_position_and_a_portfolio_its_own(job):
    close = turning(np.random.default_rng(12))
    late, early = (
        lambda own: from_bar_500(own * 0 + 1),
        lambda own: 0.1 * (own.index >= 300) + own * 0,
    )
    share = partial(job["share"], count=39)
    assert share(close, [late, early]) == share(close, [late, early], warm_up=300) < 0.1
    closes = pd.DataFrame({"A": close, "B": close[::-1].to_numpy()}).mask(
        close < close.min() * 1.001
    )
    assert share(closes, [lambda own: (own.ffill() * 0 + [1, -1]).iloc[700:]]) == 1


def test_to_hold_assets_from_different_bars_is_no_skill(job):
    random = np.random.default_rng(14)
    closes = pd.DataFrame({"A": walk(random, 1000), "B": turning(random), "C": turning(random)})

    def hold(prices):  # It never holds C.
        return (prices * 0 + 1).assign(B=from_bar_500(prices["B"] * 0 + 1), C=0)

    assert job["share"](closes, [hold], count=19) == 1


def test_bars_that_are_not_scored_cannot_be_forgotten(job):
    close = turning(np.random.default_rng(13))
    with pytest.raises(ValueError, match="needs its warm_up"):
        job["share"](close, [lambda own: own.iloc[-1]])
    with pytest.raises(ValueError, match="end the prices"):
        job["share"](close, [lambda own: own.iloc[:500] > 0])


def test_one_walk_in_twenty_passes_and_nearly_all_trends_do(job):
    random = np.random.default_rng(3)
    noise = np.array([share_of(job, walk(random, 200), random) for _ in range(300)])
    assert 0.025 < np.mean(noise < 0.05) < 0.075
    assert noise.min() == 1 / 41
    assert np.mean([share_of(job, trending(random, 600), random) < 0.05 for _ in range(40)]) > 0.9


@pytest.mark.parametrize("flat_share", [0, 0.3])
@pytest.mark.parametrize("bars", [1, 5])
def test_a_walk_in_cents_is_no_finding_more_often_than_chance(job, bars, flat_share):
    """Only the second question is counted, since the first can only take findings away."""
    random, shares = np.random.default_rng(7), []
    for _ in range(80):
        steps = random.normal(0, 0.002, 500) * (random.random(500) >= flat_share)
        close = pd.Series(10 * np.exp(steps.cumsum())).round(2)

        def momentum(prices):  # long after a rise, and flat after a fall
            change = prices.diff(bars)
            return (change > 0).astype(float).where(change != 0).ffill()

        shares.append(job["share"](close, [momentum], count=19, rng=random))
    # Chance gives 4 of 80, and over 9 in under one run of a hundred.
    assert np.sum(np.array(shares) <= 0.05) <= 9


def test_a_bounce_beats_the_copies_but_fails_the_first_question(job):
    random = np.random.default_rng(8)
    close = walk(random, 1000, step=0.001) * (1 + random.choice([-0.001, 0.001], 1000))
    fade = [lambda prices: prices.diff() < 0]
    paid = max_profit.summary(close, fade[0](close), compound=True, fee_rate=0.001)
    assert paid["earned"] < 0 and job["share"](close, fade, count=39) < 0.05


@pytest.mark.parametrize(("edge", "least", "most"), [(0, 0, 9), (0.5, 76, 80)])
def test_fading_the_gap_is_a_finding_only_if_the_gap_predicts_the_body(job, edge, least, most):
    def earned(bars):
        gaps, bodies = bars["Open"] - bars["Close"].shift(), np.log(bars["Close"] / bars["Open"])
        return (-np.sign(gaps) * bodies).sum()

    random, findings = np.random.default_rng(9), 0
    for _ in range(80):
        gaps = random.normal(0, 0.005, 400)
        moves = np.column_stack([gaps, random.normal(-edge * gaps, 0.01)])
        path = 100 * np.exp(moves.cumsum()).reshape(-1, 2)
        bars = pd.DataFrame(path, columns=["Open", "Close"])
        bars = bars.assign(High=path.max(axis=1), Low=path.min(axis=1))
        findings += job["share"](bars, [earned], 0, count=19, rng=random) <= 0.05
    assert least <= findings <= most


def bricks(close, size=0.02):
    """Renko bricks: a new one is laid at each close that is a whole brick from the last."""
    laid = [np.log(close.iloc[0])]
    for level in np.log(close):
        while abs(level - laid[-1]) >= size:
            laid.append(laid[-1] + np.copysign(size, level - laid[-1]))
    return pd.Series(np.exp(laid))


def test_bricks_of_noise_are_no_finding_if_they_are_made_again_from_each_copy(job):
    def earned(prices):  # It follows the last brick.
        held = np.sign(prices.diff())
        return max_profit.summary(prices, held, compound=True, allow_short=True)["earned"]

    random = np.random.default_rng(10)
    share = partial(job["share"], warm_up=0, count=19, rng=random)
    of_copied_bricks = of_copied_prices = 0
    for _ in range(20):
        close = walk(random, 500, step=0.02)
        of_copied_bricks += share(bricks(close), [earned]) <= 0.05
        of_copied_prices += share(close, [lambda own: earned(bricks(own))]) <= 0.05
    assert of_copied_bricks == 20
    assert of_copied_prices <= 3


@pytest.mark.parametrize("scores", [[np.nan, 1, 2], [2, np.nan, 1]])
def test_a_score_that_is_missing_is_no_skill(job, scores):
    left = list(scores)
    with pytest.raises(ValueError, match="NaN"):
        job["share"](GOOG["Close"], [lambda _: left.pop(0)], 0, count=2)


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
    close = walk(np.random.default_rng(4), 600)
    label, change = max_profit.labels(close, settled=True, **job["rules"]), close.pct_change(5)
    label, change = label[250:], change[250:]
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
    assert job["share"](close, [job["score"]], 250, count=39) < 0.05
    turning_back = pd.Series(100 * np.exp(random.normal(0, 0.02, 800)))
    assert job["share"](turning_back, [job["score"]], 250, count=39) == 1
