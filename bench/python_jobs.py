"""Times the rest of the Python calls against short NumPy and Numba functions, at two sizes."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numba
import numpy as np
import pandas as pd
from racing import MARKUP, RATE, Prices, extrema, must_agree, race, walk

import max_profit

RULES: dict[str, Any] = {"compound": True, "fee_rate": RATE}
TRADES = 100  # of the frontier


def copy_by_numpy(prices: Prices, rng: Any, compound: bool = True) -> Any:
    """It takes no NaN, and no price that repeats."""
    signs = np.where(np.random.default_rng(rng).random(len(prices)) < 0.5, -1.0, 1.0)
    levels = np.log(prices) if compound else prices.copy()
    moves = np.diff(levels)
    mean = moves.mean()
    moves -= mean
    moves *= signs[1:]
    moves += mean - moves.mean()
    levels[1:] = moves
    levels.cumsum(out=levels)
    return np.exp(levels, out=levels) if compound else levels


def copy_series_by_numpy(prices: Any, rng: Any, compound: bool = True, warm_up: int = 0) -> Any:
    copy = prices.to_numpy(copy=True)
    copy[warm_up:] = copy_by_numpy(copy[warm_up:], rng, compound)
    return pd.Series(copy, prices.index, copy=False)


def copy_bars_by_numpy(bars: Any, rng: Any) -> Any:
    opens, highs, lows, closes = bars.to_numpy().T
    path = copy_by_numpy(np.column_stack([opens, closes]).ravel(), rng)
    is_turned = np.random.default_rng(rng).random(len(path))[1::2] < 0.5
    upper, lower = highs / np.maximum(opens, closes), np.minimum(opens, closes) / lows
    opens, closes = path[::2], path[1::2]
    highs = np.maximum(opens, closes) * np.where(is_turned, lower, upper)
    lows = np.minimum(opens, closes) / np.where(is_turned, upper, lower)
    return pd.DataFrame(np.array([opens, highs, lows, closes]).T, bars.index, bars.columns)


def manuals_share(package: object) -> Any:
    """The function `share` of the manual, on some package's `surrogate`."""
    manual = (Path(__file__).parents[1] / "docs/grading.md").read_text()
    (source,) = re.findall(r"^def share\(.*?(?=^```)", manual, re.DOTALL | re.MULTILINE)
    names: dict[str, Any] = {"np": np, "max_profit": package}
    exec(source, names)  # noqa: S102
    return names["share"]


def table_of_trades(prices: Prices) -> Prices:
    cash, units = np.ones(TRADES + 1), np.zeros(TRADES + 1)
    for price in prices:
        per_cash = 1 / (price * MARKUP)
        for k in range(1, TRADES + 1):
            cash[k] = max(cash[k], units[k] * price)
        for k in range(1, TRADES + 1):
            units[k] = max(units[k], cash[k - 1] * per_cash)
    return np.log(cash)


def table_of_regrets(prices: Prices) -> Prices:
    table, flat, held = np.empty((len(prices), 3, 3)), 0.0, -np.inf
    for bar in range(len(prices) - 1, -1, -1):
        bought, sold = held - prices[bar] * (1 + RATE), flat + prices[bar] * (1 - RATE)
        best_flat, best_held = max(flat, bought), max(held, sold)
        table[bar] = np.inf
        table[bar, 1, 1], table[bar, 1, 2] = best_flat - flat, best_flat - bought
        table[bar, 2, 1], table[bar, 2, 2] = best_held - sold, best_held - held
        flat, held = best_flat, best_held
    return table


def earned_and_ceiling(prices: Prices, held: Prices) -> tuple[float, float]:
    """Of long positions that end flat. It gives no fair ceiling."""
    fee, cash, invested, earned, before = np.log(MARKUP), 0.0, -np.inf, 0.0, 0.0
    for bar, price in enumerate(prices):
        level = np.log(price)
        cash, invested = max(cash, invested + level), max(invested, cash - level - fee)
        earned -= (held[bar] - before) * level + abs(held[bar] - before) * fee / 2
        before = held[bar]
    return earned, cash


def compiled(function: Any) -> Any:
    return numba.njit(function)


def race_if_alike(
    row: str,
    size: int,
    ours: Callable[[], Any],
    theirs: Callable[[], Any],
    compared: Callable[[Any], Any] = np.asarray,
) -> None:
    must_agree(compared(ours()), compared(theirs()))
    race(row.format(f"{size:,}"), size, ours, theirs)


def race_copies(size: int) -> None:
    prices, copy = walk(size, step=0.001), partial(max_profit.surrogate, rng=1)
    for compound, name in [(True, ", compounding"), (False, "")]:
        race_if_alike(
            f"`surrogate` of {{}} prices{name} | NumPy",
            size,
            partial(copy, prices, compound=compound),
            partial(copy_by_numpy, prices, 1, compound),
        )
    dated = pd.Series(prices, pd.date_range("2020-01-01", periods=size, freq="min"))
    race_if_alike(
        "`surrogate` of a dated Series of {}, compounding | NumPy",
        size,
        partial(copy, dated, compound=True),
        partial(copy_series_by_numpy, dated, 1),
    )
    ticks = walk(4 * size, step=0.001).reshape(size, 4)
    ohlc = {"Open": ticks[:, 0], "High": ticks.max(1), "Low": ticks.min(1), "Close": ticks[:, 3]}
    bars = pd.DataFrame(ohlc, dated.index)
    race_if_alike(
        "`surrogate` of a frame of {} bars, compounding | NumPy",
        size,
        partial(copy, bars, compound=True),
        partial(copy_bars_by_numpy, bars, 1),
    )


def race_whole_test(size: int, count: int) -> None:
    """The time is for each price of each copy."""
    close = pd.Series(walk(size, step=0.001))
    strategies = [lambda own: np.sign(own - own.rolling(50).mean())]
    ours, theirs = (
        partial(manuals_share(package), close, strategies, count=count)
        for package in (max_profit, SimpleNamespace(surrogate=copy_series_by_numpy))
    )
    must_agree(ours(), theirs())
    row = f"The manual's `share` on {size:,} prices | the same on NumPy's copies"
    race(row, size * count, ours, theirs)


def race_plans(size: int) -> None:
    prices = walk(size)
    # The labels of the two are held against each other in `against_peers.py`.
    row = f"of {size:,} prices | vectorbt"
    labels, trades = (
        partial(call, prices, **RULES) for call in (max_profit.labels, max_profit.trades)
    )
    race(f"`labels` {row}", size, labels, lambda: extrema(prices))
    race(f"`trades` {row}", size, trades, lambda: np.flatnonzero(extrema(prices)))
    race_if_alike(
        f"`frontier` of {{}} prices, to {TRADES} trades | a Numba table",
        size,
        partial(max_profit.frontier, prices, max_trades=TRADES, **RULES),
        partial(compiled(table_of_trades), prices),
    )
    calm = walk(size, step=0.001)
    race_if_alike(
        "`regrets` of {} prices | a Numba loop",
        size,
        partial(max_profit.regrets, calm, fee_rate=RATE),
        partial(compiled(table_of_regrets), calm),
        compared=lambda table: table[:, 1, 1].sum(),
    )


def race_strategy(size: int) -> None:
    prices = walk(size, step=0.001)
    held = np.concatenate([[0] * 10, prices[10:-1] > prices[:-11], [0]]).astype(np.float64)
    by_loop = partial(compiled(earned_and_ceiling), prices, held)
    summary = partial(max_profit.summary, prices, held, **RULES)
    must_agree([summary()["earned"], summary()["ceiling"]], by_loop())
    race(
        f"`summary` of {size:,} prices | a Numba loop with no fair ceiling", size, summary, by_loop
    )

    orders = np.diff(held, prepend=0)
    (bars,) = orders.nonzero()
    fills = {"bar": bars, "price": prices[bars], "size": orders[bars]}
    run = max_profit.Run(prices, fills, 1 - float(orders @ prices) / 1e4, cash=1e4)
    for call in (max_profit.grade, max_profit.grade_trades):
        row = f"`{call.__name__}` of a `Run` of {size:,} bars | `summary` of its positions"
        race(row, size, partial(call, run), summary)


def race_all() -> None:
    for size in (252, 2_520, 100_000, 1_000_000):
        race_copies(size)
    for size, copies in [(2_520, 199), (1_000_000, 3)]:
        race_whole_test(size, copies)
        race_plans(size)
        race_strategy(size)
