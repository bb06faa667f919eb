"""The rules are visible to help(), to editors and to a type checker."""

import inspect
import re
import subprocess
import sys

import pytest

import max_profit

COSTS = {"fee": 0, "fee_rate": 0, "allow_short": False, "compound": False}
SPACING = {"min_gap": 0, "min_hold": 0}
ALL = {"max_trades": None} | SPACING | COSTS
RULES = {
    **dict.fromkeys(["profit", "trades", "positions", "labels"], ALL),
    "settled_at": SPACING | COSTS,
    "frontier": {"max_trades": None} | COSTS,
    **dict.fromkeys(["regrets", "regret", "summary", "Stream"], COSTS),
}
ARGUMENTS = {"regret": [[1, 2], [1, 0]], "summary": [[1, 2], [1, 0]], "Stream": []}


def call(name, **rules):
    return getattr(max_profit, name)(*ARGUMENTS.get(name, [[1, 2]]), **rules)


@pytest.mark.parametrize("name", RULES)
def test_each_call_names_the_rules_that_it_takes(name):
    parameters = inspect.signature(getattr(max_profit, name)).parameters.values()
    assert all(own.kind != own.VAR_KEYWORD and own.annotation != own.empty for own in parameters)
    rules = [own for own in parameters if own.name in max_profit.Rules.__annotations__]
    assert {own.name: own.default for own in rules} == RULES[name]
    assert all(own.kind == own.KEYWORD_ONLY for own in rules)


@pytest.mark.parametrize("name", [*RULES, "grade", "grade_trades", "surrogate", "Run"])
def test_each_docstring_explains_each_parameter_once(name):
    function = getattr(max_profit, name)
    text = inspect.getdoc(function)
    explained = re.findall(r"^(\w+) : ", text, re.MULTILINE)
    assert sorted(explained) == sorted(inspect.signature(function).parameters)
    assert "Examples\n--------\n>>> " in text
    assert inspect.isclass(function) or "Returns\n-------\n" in text


@pytest.mark.parametrize("name", RULES)
def test_a_rule_that_a_call_lacks_is_let_through_only_if_it_is_off(name):
    call(name, **ALL | {"min_hold": 1})
    for rule in ALL.keys() - RULES[name].keys():
        cause = f"{name} takes no .*: leave out {rule}. The calls that take {rule} are (.*)"
        with pytest.raises(max_profit.MaxProfitError, match=cause) as refusal:
            call(name, **{rule: 2})
        assert refusal.value.status == 18
        for other in re.split(", | and ", re.search(cause, str(refusal.value))[1]):
            call(other, **{rule: 2})
    with pytest.raises(TypeError, match="unexpected keyword argument 'feee'"):
        call(name, feee=1)


def test_the_largest_signed_limit_is_no_limit():
    assert max_profit.profit([1, 2, 3], max_trades=sys.maxsize, min_hold=2) == 2
    assert max_profit.summary([1, 2], [1, 0], max_trades=sys.maxsize)["earned"] == 1


def test_mypy_rejects_slips_and_accepts_the_rest(tmp_path):
    good = [
        "import numpy as np, pandas as pd, max_profit as m",
        "rules: m.Rules = {'fee': 1, 'max_trades': None}",
        "m.profit([1, None], **rules)",
        "m.summary([1], [0], fee={'A': 1.5}, fee_rate=pd.Series([0.1]))",
        "m.trades([1], fee=np.ones(2), fee_rate=[0.1])",
    ]
    bad = [f"m.{name}(*[], feee=1)" for name in RULES]
    bad += ["m.labels([1], min_hold='5')", "m.settled_at([1], min_hold='5')", "m.Stream(fee='1')"]
    bad += ["m.profit([1], fee='1')", "m.summary([1], [0], min_gap=2)"]
    (tmp_path / "calls.py").write_text("\n".join(good + bad))
    command = [sys.executable, "-m", "mypy", "calls.py"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    lines = re.findall(r"^calls.py:(\d+): error", printed.stdout, re.MULTILINE)
    assert set(map(int, lines)) == set(range(len(good) + 1, len(good + bad) + 1))
