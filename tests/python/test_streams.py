"""A series that arrives in pieces."""

import copy
import itertools
import math
import os
import pickle
import signal
import sys
import threading

import numpy as np
import pytest

from max_profit import MaxProfitError, Stream, profit, trades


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


def test_floats_one_at_a_time():
    prices = np.random.default_rng(4).normal(0, 1, 300).cumsum()
    stream = Stream(fee=0.5, allow_short=True)
    made = [stream.push(price, ask=price + 0.1) for price in prices]
    expected = trades(prices, ask=prices + 0.1, fee=0.5, allow_short=True)
    assert [*np.concatenate(made).tolist(), stream.open.item()] == expected.tolist()
    with pytest.raises(MaxProfitError, match="^bar 300: a bid is above"):
        stream.push(2.0, ask=1.0)


def test_a_stream_names_the_rule_that_it_refuses():
    with pytest.raises(MaxProfitError, match="^a Stream takes no shorts when compounding"):
        Stream(compound=True, allow_short=True)
    with pytest.raises(MaxProfitError, match="^compounding takes no fixed fee"):
        Stream(compound=True, fee=1)


def test_large_integers_are_right_or_refused():
    prices = [10**15, 10**15 + 1] * 2
    with pytest.raises(ValueError, match="fee of 0.5 is lost.*subtract a base price"):
        Stream(fee=0.5).push(prices)
    for base, fee, expected in [(10**15, 0, 2), (10**12, 0.5, 1)]:
        stream = Stream(fee=fee)
        stream.push([base, base + 1] * 2)
        assert stream.profit == expected
    assert profit(prices, fee=0.5) == 1


@pytest.mark.parametrize("prices", [1.0, [1, 4]])
def test_an_interrupt_on_any_line_loses_no_trade(prices):
    for line in itertools.count():
        stream, lines = Stream(), itertools.count()
        stream.push([2, 9])

        def interrupt(frame, event, _, line=line, lines=lines):
            if (
                event == "line"
                and "max_profit" in frame.f_globals.get("__name__", "")
                and next(lines) == line
            ):
                raise KeyboardInterrupt
            return interrupt

        sys.settrace(interrupt)
        try:
            made = stream.push(prices)
        except KeyboardInterrupt:
            assert stream.bars == 2
        else:
            break
        finally:
            sys.settrace(None)
    assert line > 5
    assert made.tolist() == [(0, 1, 1)]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_child_forked_during_a_push_can_push():
    stream, inside, forked = Stream(), threading.Event(), threading.Event()

    class Slow:
        def __len__(self):
            return 1

        def __array__(self, *_, **__):
            inside.set()
            forked.wait()
            return np.array([1])

    pusher = threading.Thread(target=stream.push, args=[Slow()])
    pusher.start()
    inside.wait()
    if (child := os.fork()) == 0:
        try:
            signal.alarm(10)
            stream.push([3, 8])
        finally:
            os._exit(stream.bars)
    forked.set()
    pusher.join()
    assert (os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), stream.bars) == (2, 1)
