"""Times the Python example against NumPy's one-liner, and prints a Markdown table."""

import statistics
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import max_profit

Prices = NDArray[np.float64]


def one_liner(p: Prices) -> float:
    return float(np.maximum(np.diff(p), 0).sum())


def ns_per_price(call: Callable[[Prices], float], prices: Prices) -> float:
    repeats = 4_000_000 // len(prices)
    start = time.perf_counter_ns()
    for _ in range(repeats):
        call(prices)
    return (time.perf_counter_ns() - start) / (repeats * len(prices))


def two_digits(figure: float) -> str:
    return f"{figure:#.2g}".rstrip(".")


def main() -> None:
    print(f"NumPy {np.__version__}. Times are ns per price.\n")
    print("| prices | library | NumPy | speed |\n| --: | --: | --: | --: |")
    for length in (1_000, 30_000, 1_000_000):
        prices = (100_000 + np.random.default_rng(1).integers(-20, 21, length).cumsum()) / 100
        if not np.isclose(max_profit.profit(prices), one_liner(prices), rtol=1e-9):
            raise SystemExit("the answers differ")
        rounds = [
            [ns_per_price(call, prices) for call in (max_profit.profit, one_liner)]
            for _ in range(31)
        ]
        ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
        cells = (two_digits(figure) for figure in (ours, theirs, theirs / ours))
        print(f"| {length} | {' | '.join(cells)}x |")


if __name__ == "__main__":
    main()
