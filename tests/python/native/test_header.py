"""The package's structs, constants and calls against max_profit.h."""

import ctypes
import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import max_profit
from max_profit._data._results import SUMMARY
from max_profit._grading import _history, _run_calls
from max_profit._native import _header as c

HEADER = Path(__file__).parents[3] / "include/max_profit.h"
STRUCTS = {
    "rules": c.CRules,
    "account": c.CAccount,
    "trade": c.CTrade,
    "progress": c.CProgress,
    "stream": c.CStream,
}
DTYPES = {
    "trade": c.TRADE,
    "fill": c.FILL,
    "graded_trade": c.GRADED_TRADE,
    "summary": np.dtype([(name, float) for name in SUMMARY]),
}


def test_layouts_and_constants_are_the_headers(tmp_path):
    facts, fields = [], []
    for struct, dtype in DTYPES.items():
        facts.append(f"sizeof(max_profit_{struct}) == {dtype.itemsize}")
        fields += [(struct, name, at, kind.itemsize) for name, (kind, at) in dtype.fields.items()]
    for struct, ours in STRUCTS.items():
        facts.append(f"sizeof(max_profit_{struct}) == {ctypes.sizeof(ours)}")
        for name, kind in ours._fields_:
            fields.append((struct, name, getattr(ours, name).offset, ctypes.sizeof(kind)))
    for struct, name, offset, size in fields:
        facts.append(f"offsetof(max_profit_{struct}, {name}) == {offset}")
        facts.append(f"sizeof(((max_profit_{struct} *)0)->{name}) == {size}")
    for name, value in vars(c).items():
        if type(value) is int and not name.startswith("_"):
            facts.append(f"MAX_PROFIT_{name} == {value}u")
    source = tmp_path / "facts.c"
    source.write_text("".join(f'_Static_assert({fact}, "{fact}");\n' for fact in facts))
    subprocess.run(["cc", "-fsyntax-only", "-include", HEADER, source], check=True)


def is_a_word(argument):
    """Whether ctypes passes it as wide as a pointer, as it does size_t."""
    words = (ctypes.Array, ctypes.c_void_p, ctypes.c_size_t, type(None))
    return isinstance(argument, words) or re.match("<cparam '[PLQ]'", repr(argument))


def test_every_call_passes_the_headers_arguments_at_full_width(monkeypatch):
    declared = dict(
        re.findall(
            r"^max_profit_status max_profit_(\w+)\((.*?)\);",
            HEADER.read_text(),
            re.MULTILINE | re.DOTALL,
        )
    )
    real, called = c.function, set()

    def checked(name):
        def call(*arguments):
            called.add(name)
            parameters = declared[name].split(",")
            for parameter, argument in zip(parameters, arguments, strict=True):
                if "*" in parameter or "size_t" in parameter:
                    assert is_a_word(argument), (name, parameter)
                else:
                    assert "uint64_t" in parameter and isinstance(argument, ctypes.c_uint64)
            return real(name)(*arguments)

        return call

    monkeypatch.setattr(c, "function", checked)
    for prices, ask in [
        ([1, 3], None),
        ([1.0, 3.0], None),
        (np.array([1.0, 3.0]), None),
        ([1, 3], [2, 4]),
    ]:
        for call in (
            max_profit.profit,
            max_profit.trades,
            max_profit.positions,
            max_profit.frontier,
            max_profit.regrets,
            max_profit.settled_at,
        ):
            call(prices, ask=ask)
        max_profit.regret(prices, [1, 0], ask=ask)
        max_profit.summary(prices, [1, 0], ask=ask)
        max_profit.Stream().push(prices, ask=ask)
    max_profit.Stream(fee=0.123).push(1.0)  # No other test has read these rules.
    assert max_profit.Stream().profit == 0
    max_profit.labels(np.ones((2, 2)), settled=True)
    max_profit.positions([1, 3], max_trades=1)
    max_profit.surrogate([1, 2, 4], compound=True)
    max_profit.surrogate(
        pd.DataFrame({"open": [1], "high": 2, "low": 1, "close": 2}), compound=True
    )
    run = max_profit.Run([1, 3], {"bar": [0], "price": [1], "size": [1]}, 3)
    max_profit.grade(run, allow_short=False)
    bad_fills = _history.fills_of([0, 1], prices=[1, -2], sizes=[1, 5], fees=0)
    with pytest.raises(
        max_profit.MaxProfitError, match="^a fill of 5 at -2 on bar 1: .* needs no price$"
    ):
        _run_calls.least_cash(np.ones((1, 2)), bad_fills)
    assert called == declared.keys()


def test_the_version_is_the_headers():
    parts = re.findall(r"#define MAX_PROFIT_VERSION_\w+ (\d+)", HEADER.read_text())
    assert max_profit.__version__ == ".".join(parts)
