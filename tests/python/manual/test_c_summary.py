"""The C example of a grade against `summary`."""

import ctypes
import subprocess

import numpy as np
import pytest
from pages import TOP

import max_profit
from max_profit._native import _loading
from max_profit._solving._rules import terms


@pytest.fixture(scope="module")
def summarize(tmp_path_factory):
    built = tmp_path_factory.mktemp("example") / "frontier.so"
    source = TOP / "examples/c/frontier.c"
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{TOP}/include", source, "-o", built], check=True)
    ctypes.CDLL(_loading.path(), ctypes.RTLD_GLOBAL)
    example = ctypes.CDLL(built)

    def call(prices, held, **rules):
        found = np.empty(5)
        arrays = [np.array(values, float).ctypes for values in (prices, held)]
        c_rules = ctypes.byref(terms(**rules).shared)
        status = example.summarize(*arrays, ctypes.c_size_t(len(prices)), c_rules, found.ctypes)
        return status or found.tolist()

    return call


@pytest.mark.parametrize("allow_short", [False, True])
@pytest.mark.parametrize("compound", [False, True])
def test_the_two_agree(summarize, compound, allow_short):
    random = np.random.default_rng(1)
    for bars in range(100):
        prices = random.uniform(10, 22, bars) - (0 if compound else 12)
        held = random.integers(-allow_short, 2, bars) * (1 if compound else random.random(bars))
        rules = {"fee": 0 if compound else 0.3, "fee_rate": 0.01}
        rules |= {"allow_short": allow_short, "compound": compound}
        expected = list(max_profit.summary(prices, held, **rules).values())
        assert summarize(prices, held, **rules) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("held", [[2, 0, 0], [-1, 0, 0], [0.5, 0, 0], [np.nan, 0, 0], [0, 1, 0]])
def test_the_example_refuses_what_cannot_be_held(summarize, held):
    rules = {"fee": 0, "fee_rate": 0, "allow_short": False, "compound": True}
    assert summarize([1, np.nan, 3], held, **rules) == 20
