"""Draws the README's picture: python3 examples/python/plot.py docs/trades.png"""

import sys

import numpy as np
from matplotlib.figure import Figure

import max_profit


def draw(path: str) -> None:
    prices = 100 + np.random.default_rng(7).normal(0.1, 1, 120).cumsum()
    figure = Figure(figsize=(9, 5), layout="constrained")
    for axes, fee in zip(figure.subplots(2, sharex=True), (0, 2), strict=True):
        trades = max_profit.trades(prices, fee=fee)
        entries, exits = trades["entry"], trades["exit"]
        axes.plot(prices, color="0.35", linewidth=1)
        for entry, end in zip(entries, exits, strict=True):
            axes.axvspan(entry, end, color="tab:blue", alpha=0.12, linewidth=0)
        axes.plot(entries, prices[entries], "^", color="tab:blue", label="buy")
        axes.plot(exits, prices[exits], "v", color="tab:orange", label="sell")
        earned = max_profit.profit(prices, fee=fee)
        axes.set_title(f"Fee {fee}: {len(trades)} trades earn {earned:.2f}", loc="left")
        axes.set_ylabel("price")
    figure.axes[0].legend(ncols=2)
    figure.axes[1].set_xlabel("bar")
    figure.savefig(path, dpi=100)


if __name__ == "__main__":
    draw(sys.argv[1] if len(sys.argv) > 1 else "trades.png")
