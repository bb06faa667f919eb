"""What the Python benchmarks share: seeded prices, vectorbt's labels, and the timing of a row."""

import statistics
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from vectorbt.labels.nb import local_extrema_apply_nb

Prices = NDArray[np.float64]
RATE = 0.005
MARKUP = (1 + RATE) / (1 - RATE)


def walk(*shape: int, step: float = 0.01) -> Prices:
    """Each bar moves by about `step` of its price."""
    prices: Prices = 100 * np.exp(np.random.default_rng(1).normal(0, step, shape).cumsum(axis=0))
    return prices


def extrema(prices: Prices) -> Any:
    """-1 at each trough and 1 at each peak, of the swings that pay for buying and selling.

    For this kernel, vectorbt's Numba engine is faster than its Rust one.
    """
    return local_extrema_apply_nb(prices.reshape(len(prices), -1), MARKUP - 1, 1 - 1 / MARKUP)


def must_agree(ours: Any, theirs: Any) -> None:
    if not np.allclose(ours, theirs, rtol=1e-9, atol=1e-9):
        raise SystemExit("the answers differ")


def two_digits(figure: float) -> str:
    return f"{float(f'{figure:.2g}'):.{max(0, 1 - int(f'{figure:.1e}'[4:]))}f}"


def race(row: str, size: int, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    repeats = 1 + 500_000 // (size + 500)
    rounds = [[timeit.timeit(call, number=repeats) for call in (ours, theirs)] for _ in range(41)]
    us, them = (statistics.median(t) * 1e9 / (repeats * size) for t in zip(*rounds, strict=True))
    print(f"| {row} | {two_digits(us)} | {two_digits(them)} | {two_digits(them / us)}x |")
