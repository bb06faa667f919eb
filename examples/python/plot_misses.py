"""Draws the picture of docs/grading.md: python3 examples/python/plot_misses.py docs/misses.png"""

import sys
from typing import Any

import numpy as np
import pandas as pd
from backtesting import Backtest, Strategy  # type: ignore[import-untyped]
from backtesting.lib import crossover  # type: ignore[import-untyped]
from backtesting.test import GOOG, SMA  # type: ignore[import-untyped]
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import max_profit

# The trades that the manual shows.
FIRST_DAY, TRADES = "2008", 4


class Cross(Strategy):  # type: ignore[misc]
    def init(self) -> None:
        self.fast = self.I(SMA, self.data.Close, 10)
        self.slow = self.I(SMA, self.data.Close, 20)

    def next(self) -> None:
        if crossover(self.fast, self.slow):
            self.buy()
        elif crossover(self.slow, self.fast):
            self.sell()


def draw_trade(axes: Axes, trade: Any) -> None:
    """Each miss says how much better the best price was."""
    is_long = trade.side > 0
    color, name = ("tab:blue", "long") if is_long else ("tab:orange", "short")
    days = GOOG.index[[trade.entry, trade.exit]]
    prices = np.array([trade.entry_price, trade.exit_price])
    axes.plot(days, prices, "o-", color=color, linewidth=2.5, label=f"a {name} of the run")

    best_days = GOOG.index[[trade.best_entry, trade.best_exit]]
    gains = np.exp([-trade.side * trade.missed_at_entry, trade.side * trade.missed_at_exit])
    best_prices = prices * gains
    axes.plot(
        best_days, best_prices, "*", color=color, markersize=12, label="its best entry or exit"
    )
    axes.plot([days, best_days], [prices, best_prices], ":", color=color)


def draw(path: str) -> None:
    stats = Backtest(GOOG, Cross, cash=1e6, commission=0.002, exclusive_orders=True).run()
    trades: pd.DataFrame = max_profit.grade_trades(stats, warm_up=20).loc[FIRST_DAY:].head(TRADES)
    shown = GOOG["Close"].iloc[trades["entry"].min() - 5 : trades["exit"].max() + 5]

    figure = Figure(figsize=(9, 4), layout="constrained")
    axes = figure.add_subplot()
    axes.plot(shown.index, shown.to_numpy(), color="0.6", linewidth=1, label="the close")
    for number, trade in enumerate(trades.itertuples()):
        draw_trade(axes, trade)
        if number == 1:
            axes.legend()  # By now it has one trade of each side.
    axes.set_title("GOOG: four trades of a 10/20 crossover", loc="left")
    axes.set_ylabel("price")
    figure.savefig(path, dpi=100)


if __name__ == "__main__":
    draw(sys.argv[1] if len(sys.argv) > 1 else "misses.png")
