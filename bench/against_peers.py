"""Times the Python package against vectorbt and NumPy, and prints a Markdown table."""

import statistics
import timeit
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from vectorbt.labels.nb import local_extrema_apply_nb

import max_profit

Prices = NDArray[np.float64]
RATE = 0.005


def walk(*shape: int) -> Prices:
    """Each bar moves by about 1%."""
    prices: Prices = 100 * np.exp(np.random.default_rng(1).normal(0, 0.01, shape).cumsum(axis=0))
    return prices


def extrema(prices: Prices) -> Any:
    """-1 at each trough and 1 at each peak, of the swings that pay for buying and selling."""
    markup = (1 + RATE) / (1 - RATE)
    return local_extrema_apply_nb(prices.reshape(len(prices), -1), markup - 1, 1 - 1 / markup)


def positions(prices: Any) -> NDArray[np.int8]:
    return max_profit.positions(prices, compound=True, fee_rate=RATE)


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


def two_digits(figure: float) -> str:
    return f"{float(f'{figure:.2g}'):.{max(0, 1 - int(f'{figure:.1e}'[4:]))}f}"


def race(row: str, size: int, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    repeats = 1 + 500_000 // size
    rounds = [[timeit.timeit(call, number=repeats) for call in (ours, theirs)] for _ in range(41)]
    us, them = (statistics.median(t) * 1e9 / (repeats * size) for t in zip(*rounds, strict=True))
    print(f"| {row} | {two_digits(us)} | {two_digits(them)} | {two_digits(them / us)}x |")


def race_labels(name: str, prices: Any) -> None:
    array = np.asarray(prices)
    check_same_labels(array)
    row = f"`positions` of {name} | vectorbt"
    race(row, array.size, lambda: positions(prices), lambda: extrema(array))


def race_profit(prices: Prices) -> None:
    if not np.isclose(max_profit.profit(prices), one_liner(prices), rtol=1e-9):
        raise SystemExit("the profits differ")
    row = f"`profit` of {len(prices):,} prices | NumPy"
    race(row, len(prices), lambda: max_profit.profit(prices), lambda: one_liner(prices))


def main() -> None:
    print(f"NumPy {version('numpy')}, vectorbt {version('vectorbt')}. Times are ns per price.\n")
    print("| call | baseline | our time | its time | speed |\n| --- | --- | --: | --: | --: |")
    race_labels("1,000,000 prices", walk(1_000_000))
    race_labels("252 bars by 3,000 assets, an array", walk(252, 3_000))
    race_labels("the same, a DataFrame", pd.DataFrame(walk(252, 3_000)))
    race_profit(walk(1_000))
    race_profit(walk(1_000_000))


if __name__ == "__main__":
    main()
