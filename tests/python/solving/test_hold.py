"""A minimum hold."""

import random

import numpy as np
import oracle
import pytest

from max_profit import MaxProfitError, Stream, frontier, positions, profit, regret, trades


@pytest.mark.parametrize("seed", range(40))
def test_it_is_the_oracles(seed):
    draw = random.Random(seed)
    prices = [draw.randrange(1, 20) for _ in range(16)]
    if seed % 2:
        prices[draw.randrange(16)] = None
    rules = oracle.any_rules(draw) | {
        "max_trades": None,
        "min_hold": draw.choice([2, 3, 7, 10**30]),
    }
    best, made = oracle.best(prices, **rules), trades(prices, **rules)
    assert profit(prices, **rules) == best
    assert oracle.earned(positions(prices, **rules).tolist(), prices, fee=rules["fee"]) == best
    assert all(end - entry >= rules["min_hold"] for entry, end, _ in made.tolist())


def test_many_short_columns_keep_the_hold():
    columns = np.random.default_rng(1).integers(1, 20, (12, 40))
    for held, own in zip(positions(columns, min_hold=4).T, columns.T.tolist(), strict=True):
        assert oracle.earned(held.tolist(), own) == oracle.best(own, min_hold=4)


def test_what_takes_no_hold_says_so():
    for call in [
        lambda: Stream(min_hold=2),
        lambda: regret([1, 2], [0, 0], min_hold=2),
        lambda: frontier([1, 2], min_hold=2),
    ]:
        with pytest.raises(MaxProfitError, match="no minimum hold: leave out min_hold"):
            call()
    with pytest.raises(MaxProfitError, match=r"^min_hold takes no trade limit"):
        profit([1, 2], min_hold=2, max_trades=1, fee=1)
    with pytest.raises(TypeError, match="min_hold must be an integer"):
        profit([1, 2], min_hold=2.5)
