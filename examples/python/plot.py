"""Draws the README's picture: python3 examples/python/plot.py docs/trades.png"""

import sys

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

import max_profit

Prices = NDArray[np.float64]
FEE, WINDOW = 2, 30


def shade(axes: Axes, held: NDArray[np.generic], color: str, label: str) -> None:
    edges = np.flatnonzero(np.diff(held, prepend=0, append=0)).reshape(-1, 2)
    spans = [(entry, min(end, len(held) - 1) - entry) for entry, end in edges]
    height = axes.get_xaxis_transform()
    axes.broken_barh(spans, (0, 1), transform=height, color=color, alpha=0.14, lw=0, label=label)


def draw_trades(axes: Axes, prices: Prices, fee: int) -> None:
    trades = max_profit.trades(prices, fee=fee)
    entries, exits = trades["entry"], trades["exit"]
    axes.plot(prices, color="0.35", linewidth=1)
    axes.plot(entries, prices[entries], "^", color="tab:blue", label="buy")
    axes.plot(exits, prices[exits], "v", color="tab:orange", label="sell")
    shade(axes, max_profit.positions(prices, fee=fee), "tab:blue", "the best plan holds")
    earned = max_profit.profit(prices, fee=fee)
    axes.set_title(f"Fee {fee}: {len(trades)} trades earn {earned:.2f}", loc="left")
    axes.set_ylabel("price")


def draw_regret(axes: Axes, prices: Prices, held: NDArray[np.bool_]) -> None:
    regret = max_profit.regret(prices, held)
    axes.bar(range(len(prices)), regret, color="tab:red", label="regret")
    shade(axes, held, "tab:green", "the strategy holds")
    title = f"Fee 0: holding above the {WINDOW}-bar average falls {regret.sum():.2f} short"
    axes.set_title(title, loc="left")
    axes.set(xlabel="bar", ylabel="regret")
    axes.margins(y=0.3)
    axes.legend(ncols=2, loc="upper right")


def draw_frontier(axes: Axes, prices: Prices, held: NDArray[np.bool_]) -> None:
    found = max_profit.summary(prices, held)
    axes.plot(max_profit.frontier(prices), ".-", color="tab:blue", label="the frontier")
    axes.plot(found["trades"], found["earned"], "o", color="tab:green", label="the strategy")
    axes.vlines(found["trades"], found["earned"], found["fair_ceiling"], "tab:red", "dotted")
    axes.set_title(f"It captures {found['capture']:.0%}", loc="left")
    axes.set(xlabel="trades", ylabel="profit")
    axes.locator_params(integer=True)
    axes.legend(loc="lower right")


def draw(path: str) -> None:
    prices = 100 + np.random.default_rng(7).normal(0.1, 1, 120).cumsum()
    averages = [prices[max(0, bar + 1 - WINDOW) : bar + 1].mean() for bar in range(len(prices))]
    held = prices > averages
    figure = Figure(figsize=(9, 7), layout="constrained")
    rows = figure.add_gridspec(3, 3)
    free = figure.add_subplot(rows[0, :])
    draw_trades(free, prices, 0)
    free.legend(ncols=3)
    draw_trades(figure.add_subplot(rows[1, :]), prices, FEE)
    draw_regret(figure.add_subplot(rows[2, :2]), prices, held)
    draw_frontier(figure.add_subplot(rows[2, 2]), prices, held)
    figure.savefig(path, dpi=100)


if __name__ == "__main__":
    draw(sys.argv[1] if len(sys.argv) > 1 else "trades.png")
