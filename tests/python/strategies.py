"""Sides to hold, and a strategy of backtesting.py that holds them."""

import numpy as np
import pandas as pd
from backtesting import Strategy
from backtesting.test import GOOG


def holding(wanted):
    """A strategy that holds `wanted[bar]` from each bar's open."""

    class Replay(Strategy):
        def init(self):
            pass

        def next(self):
            side = wanted[len(self.data)]
            if side != np.sign(self.position.size):
                self.position.close()
                if side:
                    (self.buy if side > 0 else self.sell)(size=1 - 1e-9)

    return Replay


RANDOM = np.random.default_rng(1)
SIDES = {
    "no trade": np.zeros(500),
    "always long": np.ones(500),
    "a reversal on every bar": np.tile([1, -1], 250),
    "long or flat": RANDOM.integers(0, 2, 500),
    "any side": RANDOM.integers(-1, 2, 500),
    "long holds": np.repeat(RANDOM.integers(-1, 2, 50), 10),
}
CUTS = [4, 5, *range(60, 70), 201, 359, 360, 361]


def acting(act):
    """A strategy that calls `act(strategy, bar)` after each bar."""

    class Acting(Strategy):
        def init(self):
            pass

        def next(self):
            act(self, len(self.data) - 1)

    return Acting


def bars(opens, **columns):
    opens = np.array(opens, float)
    frame = {"Open": opens, "High": opens, "Low": opens, "Close": opens} | columns
    return pd.DataFrame(frame, GOOG.index[: len(opens)], dtype=float)
