import copy
import math
import pickle
from random import Random

import numpy as np
import oracle
import pandas as pd
import pytest
from pandas.testing import assert_series_equal

from max_profit import MaxProfitError, Stream, labels, profit, regret, regrets, trades

WEEK = [7, 1, 5, 3, 6, 4]
DAYS = pd.date_range("2026-01-01", periods=6)


def test_the_table_is_by_bar_and_move():
    table = regrets(WEEK, fee=1)
    assert table.shape == (6, 3, 3)
    assert table[0, 1].tolist() == [math.inf, 0, 6]
    with pytest.raises(MaxProfitError, match="no trade limit"):
        regrets(WEEK, min_gap=2)


def test_regret_keeps_the_index():
    expected = pd.Series([6.0, 0, 1, 0, 2, 0], DAYS, name="close")
    assert_series_equal(regret(pd.Series(WEEK, DAYS, name="close"), [1] * 6, fee=1), expected)
    assert_series_equal(regret(WEEK, pd.Series(True, DAYS), fee=1), expected.rename(None))
    with pytest.raises(ValueError, match="prices and positions have indexes that differ"):
        regret(pd.Series(WEEK, DAYS), pd.Series([1] * 6))


def test_regret_adds_up_to_what_was_not_earned():
    random = Random(2)
    for _ in range(300):
        bid = [random.randrange(-5, 20) for _ in range(random.randrange(1, 12))]
        ask = [price + random.randrange(3) for price in bid]
        rules = {"fee": random.randrange(3), "allow_short": random.random() < 0.5}
        held = [random.randrange(-rules["allow_short"], 2) for _ in bid]
        earned = oracle.earned([*held[:-1], 0], bid, ask, fee=rules["fee"])
        assert regret(bid, held, ask=ask, **rules).sum() == oracle.best(bid, ask, **rules) - earned


@pytest.mark.parametrize("end", [[1, 1], [1, 0], [0, 0], [None, None]])
def test_an_open_position_closes_on_the_last_price(end):
    assert regret([1, 5, 3, None, None], [1, 1, 1, *end]).tolist() == [0, 2, 0, 0, 0]


def test_each_side_closes_on_its_own_price():
    quotes = {"ask": [2, 6, None, 4], "allow_short": True}
    assert regret([1, 5, 3, None], [1] * 4, **quotes).sum() == 4 - (3 - 2)
    assert regret([1, 5, 3, None], [-1] * 4, **quotes).sum() == 4 - (1 - 4)
    assert regret([1, 5, 3, None], [0, 0, 1, 1], **quotes).sum() == 4


def test_the_labels_have_no_regret():
    frame = pd.DataFrame({"late": [None, *WEEK[1:]], "gone": [7, 1, None, 3, 6, None]}, DAYS)
    rules = {"fee_rate": 0.01, "compound": True}
    assert regret(frame, labels(frame, **rules), **rules).equals(frame.notna() * 0.0)
    signal = (frame > 4).shift(1)
    assert regret(frame["late"], signal["late"]).tolist() == [0, 4, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("held", "cause"),
    [
        ([0, 2, 0, 0], "bar 1: a position must be -1, 0 or 1"),
        ([0, 0.5, 0, 0], "bar 1: a position must be -1, 0 or 1"),
        ([1, None, 1, 0], "bar 1: the position is missing"),
        ([0, -1, -1, 0], "bar 1: the position is short, but allow_short is off"),
        ([1, 1, 0, 0], "bar 2: the position changes with no price"),
        ([1, 1, 0], "differ in their bars"),
    ],
)
def test_positions_that_cannot_be_held_are_refused(held, cause):
    with pytest.raises(ValueError, match=cause):
        regret([1, 2, None, 4], held)


def test_a_stream_gives_the_trades_of_one_call():
    random = np.random.default_rng(3)
    bid = random.normal(0, 1, 3000).cumsum()
    rules = {"fee": 0.5, "allow_short": True}
    stream, made = Stream(**rules), []
    assert (stream.profit, stream.bars, stream.settled, stream.open) == (0, 0, 0, None)
    for piece in np.split(bid, [0, 1, 2, 50, 50, 2000]):
        made += stream.push(piece, ask=piece + 0.1).tolist()
    assert [*made, stream.open.item()] == trades(bid, ask=bid + 0.1, **rules).tolist()
    assert stream.profit == pytest.approx(profit(bid, ask=bid + 0.1, **rules))
    assert stream.bars == 3000


def test_a_stream_takes_single_prices_and_survives_a_bad_one():
    stream = Stream()
    for price in (1, None, np.float32(2), np.array(3.0)):
        stream.push(price, ask=price)
    with pytest.raises(MaxProfitError, match="^bar 5: a price is infinite"):
        stream.push([9, math.inf])
    assert (stream.bars, stream.profit, stream.open["exit"]) == (4, 2, 3)
    with pytest.raises(MaxProfitError, match="no trade limit"):
        Stream(max_trades=1)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_stream_is_copied_but_never_stored(duplicate):
    stream = Stream(fee=1)
    stream.push([1, 3])
    twin = duplicate(stream)
    twin.push(9)
    assert (stream.profit, twin.profit) == (1, 7)
    with pytest.raises(TypeError, match="not a storage format"):
        pickle.dumps(stream)
