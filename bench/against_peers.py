"""Times the Python package against its peers, and prints a Markdown table."""

import timeit
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any

import numba
import numpy as np
import pandas as pd
import python_jobs
from numpy.typing import NDArray
from racing import MARKUP, RATE, Prices, extrema, must_agree, race, walk
from vectorbt import Portfolio
from vectorbt._settings import settings

import max_profit

FEES = 0.0001  # of the runs that are graded


def positions(prices: Any, by: object = None) -> NDArray[np.int8]:
    return max_profit.positions(prices, by=by, compound=True, fee_rate=RATE)


def check_same_labels(prices: Prices) -> None:
    """The kernel measures its first swing from bar 0, and not from the best bar before it.

    So the two are held against each other from its second extremum to its last.
    """
    marks = extrema(prices)
    held = positions(prices).reshape(marks.shape)
    for ours, theirs in zip(-np.diff(held, axis=0, prepend=0).T, marks.T, strict=True):
        first, last = np.flatnonzero(theirs)[[1, -1]]
        if not np.array_equal(ours[first:last], theirs[first:last]):
            raise SystemExit("the labels differ")


def one_liner(p: Prices) -> Any:
    return np.maximum(np.diff(p), 0).sum()


def label_loop(prices: Prices) -> NDArray[np.int8]:
    """The label loop of the C benchmark, compounding."""
    labels, cash, units = np.empty(len(prices), np.int8), 1.0, 0.0
    for bar, price in enumerate(prices):
        sold, bought = units * price, cash / (price * MARKUP)
        labels[bar] = (sold > cash) + 2 * (bought > units)
        cash, units = max(cash, sold), max(units, bought)
    holding = 0
    for bar in range(len(prices) - 1, -1, -1):
        decision, labels[bar] = labels[bar], holding
        holding ^= decision >> holding & 1
    return labels


class LiveLoop:
    """The ceiling of a live series, in plain Python."""

    cash, held = 0.0, -np.inf

    def push(self, price: float) -> float:
        self.cash = max(self.cash, self.held + price * (1 - RATE))
        self.held = max(self.held, self.cash - price * (1 + RATE))
        return self.cash


def race_labels(name: str, prices: Any) -> None:
    array = np.asarray(prices)
    check_same_labels(array)
    row = f"`positions` of {name} | vectorbt"
    race(row, array.size, lambda: positions(prices), lambda: extrema(array))


def race_short_labels(prices: Prices) -> None:
    compiled: Any = numba.njit(label_loop)
    must_agree(positions(prices), compiled(prices))
    row = f"`positions` of {len(prices)} prices | a Numba loop"
    race(row, len(prices), lambda: positions(prices), lambda: compiled(prices))


def race_integers(prices: Prices) -> None:
    ticks = pd.DataFrame((100 * prices).astype(np.int64))
    floats = ticks.astype(np.float64)
    must_agree(positions(ticks), positions(floats))
    row = "`positions` of the same, as integers | the same as floats"
    race(row, prices.size, lambda: positions(ticks), lambda: positions(floats))


def race_long_tables(prices: Prices) -> None:
    days = pd.bdate_range("2025-01-01", periods=len(prices), name="day")
    symbols = pd.Index([f"S{number:04}" for number in range(prices.shape[1])], name="symbol")
    wide = pd.DataFrame(prices, days, symbols)
    by_asset, by_day = wide.unstack(), wide.stack()
    must_agree(positions(by_asset, "symbol"), positions(wide).T.ravel())
    race_transform("asset", by_asset)
    race_transform("day", by_day)


def race_transform(order: str, prices: Any) -> None:
    def transform() -> Any:
        return prices.groupby("symbol").transform(lambda own: positions(own.to_numpy(copy=True)))

    must_agree(positions(prices, "symbol"), transform())
    row = f"`positions` of a long table, sorted by {order} | `groupby().transform()`"
    race(row, len(prices), lambda: positions(prices, "symbol"), transform)


def race_settled(name: str, prices: Any) -> None:
    prices = prices.set_axis(pd.date_range("2020-01-01", periods=len(prices), freq="min"))
    rules: dict[str, Any] = {"compound": True, "fee_rate": RATE}
    ours, theirs = (
        partial(call, prices, **rules) for call in (max_profit.settled_at, max_profit.labels)
    )
    cut = len(prices) // 2
    before = max_profit.labels(prices.iloc[:cut], settled=True, **rules)
    must_agree((ours() < prices.index[cut]).iloc[:cut], before.notna())
    race(f"`settled_at` of {name} | `labels` of the same", prices.size, ours, theirs)


def race_profit(prices: Prices) -> None:
    must_agree(max_profit.profit(prices), one_liner(prices))
    row = f"`profit` of {len(prices):,} prices | NumPy"
    race(row, len(prices), lambda: max_profit.profit(prices), lambda: one_liner(prices))


def race_regret(prices: Prices) -> None:
    held = np.append(prices[10:-1] > prices[:-11], [False] * 11).astype(np.float64)

    def regret() -> Any:
        return max_profit.regret(prices, held, fee_rate=0.0001)

    def looked_up() -> Any:
        after = held.astype(np.intp) + 1
        table = max_profit.regrets(prices, fee_rate=0.0001)
        return table[np.arange(len(prices)), np.roll(after, 1), after]

    must_agree(regret(), looked_up())
    race(
        f"`regret` of {len(prices):,} prices | a look-up in `regrets`",
        len(prices),
        regret,
        looked_up,
    )


def crossing(close: Any, direction: str) -> Callable[[], Any]:
    """The backtest of a 20/50 cross."""
    lead = close.rolling(20).mean() - close.rolling(50).mean()
    entries, exits = lead > 0, lead < 0
    return lambda: Portfolio.from_signals(close, entries, exits, direction=direction, fees=FEES)


def rebalancing(close: Any) -> Callable[[], Any]:
    """The backtest of equal shares of one cash, which are restored on every bar."""
    share = 1 / close.shape[1]
    terms: Any = {"group_by": True, "cash_sharing": True, "call_seq": "auto", "fees": FEES}
    return lambda: Portfolio.from_orders(close, share, size_type="targetpercent", **terms)


def choose_faster_engine(backtest: Callable[[], Any]) -> str:
    """Sets vectorbt to the engine that runs this backtest faster, and names it."""
    times = {}
    for engine in ("numba", "rust"):
        settings["engine"] = engine
        times[engine] = min(timeit.repeat(backtest, number=1, repeat=4))
    settings["engine"] = faster = min(times, key=lambda engine: times[engine])
    return faster.title()


def race_grade(name: str, backtest: Callable[[], Any], call: Any = max_profit.grade) -> None:
    """The baseline is the backtest that is being graded."""
    engine = choose_faster_engine(backtest)
    # A portfolio caches what it has been asked, so each round grades those just made.
    made = [backtest() for _ in range(3)]
    found = max_profit.grade(made.pop())
    must_agree(found["earned"], found["run"])
    race(
        f"`{call.__name__}` of {name} | vectorbt's backtest of it, in {engine}",
        made[0].close.size,
        lambda: call(made.pop()),
        lambda: made.append(backtest()),
    )


def race_grades() -> None:
    minutes = pd.Series(walk(2 * 365 * 1440, step=0.001))
    columns = pd.DataFrame(walk(2_520, 1_000))
    race_grade("two years of minutes", crossing(minutes, "both"))
    race_grade("the same, long only", crossing(minutes, "longonly"))
    race_grade("1,000 columns of 2,520 days", crossing(columns, "both"))
    race_grade("100 assets of 2,520 days, rebalanced", rebalancing(columns.iloc[:, :100]))
    race_grade("two years of minutes", crossing(minutes, "both"), max_profit.grade_trades)


def race_stream(prices: Prices) -> None:
    floats = prices.tolist()

    def pushed() -> list[float]:
        stream, profits = max_profit.Stream(fee_rate=RATE), []
        for price in floats:
            stream.push(price)
            profits.append(stream.profit)
        return profits

    def looped() -> list[float]:
        return list(map(LiveLoop().push, floats))

    must_agree(pushed(), looped())
    race("`push` of one float, then `profit` | a Python loop", len(floats), pushed, looped)


def main() -> None:
    peers = ", ".join(
        f"{name} {version(name)}"
        for name in ("numpy", "pandas", "numba", "vectorbt", "vectorbt-rust")
    )
    print(f"{peers}. Times are ns per price.\n")
    print("| call | baseline | our time | its time | speed |\n| --- | --- | --: | --: | --: |")
    race_labels("1,000,000 prices", walk(1_000_000))
    race_short_labels(walk(64))
    race_labels("252 bars by 3,000 assets, an array", walk(252, 3_000))
    race_labels("the same, a DataFrame", pd.DataFrame(walk(252, 3_000)))
    race_integers(walk(252, 3_000))
    race_long_tables(walk(252, 3_000))
    race_settled("a dated Series of 1,000,000", pd.Series(walk(1_000_000)))
    race_settled("a dated frame, 252 by 3,000", pd.DataFrame(walk(252, 3_000)))
    race_profit(walk(1_000))
    race_profit(walk(1_000_000))
    race_regret(walk(1_000_000))
    race_grades()
    race_stream(walk(20_000))
    python_jobs.race_all()


if __name__ == "__main__":
    main()
