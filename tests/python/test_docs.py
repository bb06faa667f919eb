"""Runs the Python of the README and the manual, and holds its claims against a backtester."""

import contextlib
import io
import itertools
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from backtesting import Backtest, Strategy
from backtesting.test import GOOG

import max_profit

TOP = Path(__file__).parents[2]
RECIPES = "docs/label-and-grade.md"


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (TOP / page).read_text(), re.DOTALL | re.MULTILINE
    )


def run(page):
    names = {}
    exec("\n".join(blocks(page, "python")), names)  # noqa: S102
    return names


def test_the_readme_prints_what_its_comments_say(capsys):
    run("README.md")
    said = re.findall(r"print\(.*  # (.*)", "".join(blocks("README.md", "python")))
    assert said
    assert capsys.readouterr().out.splitlines() == said


@pytest.fixture(scope="module")
def job():
    """The names that the recipes define, and what they print."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        return run(RECIPES) | {"printed": printed.getvalue()}


def test_the_recipes_print_what_the_page_shows(job):
    assert job["printed"].split() == "".join(blocks(RECIPES, "text")).split()


def test_the_snippets_pass_a_type_check(tmp_path):
    pages = [page for page in [TOP / "README.md", *TOP.glob("docs/*.md")] if blocks(page, "python")]
    for number, page in enumerate(pages):
        (tmp_path / f"page_{number}.py").write_text("\n".join(blocks(page, "python")))
    (tmp_path / "kinds.py").write_text(
        "from decimal import Decimal\nimport max_profit\n"
        "rules = {'fee': 1, 'max_trades': None, 'ask': [2, 3, 4]}\n"
        "max_profit.profit([1, None, Decimal(2)], **rules)\n"
        "max_profit.Stream(**{'fee': 0.5}).push([None, Decimal(2)])\n"
    )
    options = ["--check-untyped-defs", "--disable-error-code=import-untyped"]
    subprocess.run([sys.executable, "-m", "mypy", *options, "."], cwd=tmp_path, check=True)


def test_settled_labels_are_those_of_the_whole_period(job):
    settled = job["labels"].dropna()
    with_the_future = max_profit.labels(job["closes"], by="symbol", **job["rules"])
    assert settled.equals(with_the_future[settled.index])


def test_a_neutral_label_is_one_that_costs_little_to_get_wrong(job):
    for bar in range(0, 740, 7):
        wrong = job["best"].copy()
        wrong[bar] ^= 1
        cost = max_profit.regret(job["abc"], wrong, **job["rules"]).iloc[bar]
        assert (cost < 0.01) == (job["classes"].iloc[bar] == "neutral")


def test_funding_folded_into_prices_is_exact(job):
    prices, share = job["abc"].iloc[:8], pd.Series(0.002, job["abc"].index[:8])
    steps, funding = prices.diff().dropna().to_numpy(), job["funding"].iloc[:7].to_numpy()
    plans = np.array(list(itertools.product((-1, 0, 1), repeat=7)))
    entries = ((np.diff(plans, prepend=0) != 0) & (plans != 0)).sum(axis=1)
    best = (plans @ (steps - funding) - 0.1 * entries).max()
    assert max_profit.profit(job["net"].iloc[:8], fee=0.1, allow_short=True) == pytest.approx(best)

    logs = np.log(prices).diff().dropna().to_numpy() + np.log(1 - 0.002)
    best = (plans @ logs - np.log(1.001 / 0.999) * entries)[(plans >= 0).all(axis=1)].max()
    net = prices * (1 - share).cumprod().shift(fill_value=1)
    assert max_profit.profit(net, compound=True, fee_rate=0.001) == pytest.approx(best)


def test_a_replayed_stream_goes_on_as_one_that_never_stopped(job):
    unbroken = max_profit.Stream(**job["rules"])
    made = [trade for price in job["abc"] for trade in unbroken.push(price).tolist()]
    assert made == job["seen"].tolist() + job["new"].tolist()
    assert job["stream"].profit == pytest.approx(unbroken.profit)


def holding(wanted):
    """A strategy that holds `wanted[bar]` from each bar's open."""

    class Replay(Strategy):
        def init(self):
            pass

        def next(self):
            side = wanted[len(self.data)]
            if side != np.sign(self.position.size):
                self.position.close()
                if side:
                    (self.buy if side > 0 else self.sell)(size=1 - 1e-9)

    return Replay


RANDOM = np.random.default_rng(1)
SIDES = {
    "no trade": np.zeros(500),
    "always long": np.ones(500),
    "a reversal on every bar": np.tile([1, -1], 250),
    "long or flat": RANDOM.integers(0, 2, 500),
    "any side": RANDOM.integers(-1, 2, 500),
    "long holds": np.repeat(RANDOM.integers(-1, 2, 50), 10),
}
CUTS = [4, 5, *range(60, 70), 201, 359, 360, 361]


@pytest.mark.parametrize("name", [*SIDES, "the recipe's"])
def test_the_recipe_adds_up_to_the_backtesters_equity_on_any_run(job, name):
    strategy = holding(SIDES[name]) if name in SIDES else job["FollowAverage"]
    for cut, costs in zip(CUTS, itertools.cycle([(0.002, 0), (0, 0), (0.002, 0.0002)])):
        ceiling, earned, regret = job["grade"](GOOG.iloc[:cut], strategy, *costs)
        assert earned + regret.sum() == pytest.approx(ceiling, abs=3e-5), (cut, costs)


@pytest.mark.parametrize("sides", SIDES.values(), ids=SIDES)
def test_the_recipe_adds_up_to_vectorbts_value_on_any_run(job, sides):
    for cut, fees in zip(CUTS, itertools.cycle([0.002, 0.0])):
        close, side = GOOG["Close"].iloc[:cut], sides[:cut]
        signals = side > 0, side == 0, side < 0, side == 0
        portfolio = job["vbt"].Portfolio.from_signals(close, *signals, fees=fees)
        ceiling, earned, regret = job["grade_portfolio"](portfolio, fees)
        assert earned + regret.sum() == pytest.approx(ceiling, abs=1e-9), (cut, fees)


@pytest.mark.parametrize(
    ("commission", "spread", "allow_short"),
    [(0, 0, False), (0.002, 0, False), (0.002, 0.001, False), (0.002, 0, True)],
)
def test_a_backtester_that_replays_the_trades_reaches_the_profit(commission, spread, allow_short):
    opens = GOOG["Open"].iloc[2:]
    terms = {
        "ask": opens * (1 + spread),
        "fee_rate": commission,
        "compound": True,
        "allow_short": allow_short,
    }
    replay = holding([0, 0, *max_profit.positions(opens, **terms), 0])
    stats = Backtest(GOOG, replay, cash=1e10, commission=commission, spread=spread).run()
    assert stats["# Trades"] == len(max_profit.trades(opens, **terms))
    reached = np.log(stats["Equity Final [$]"] / 1e10)
    assert reached == pytest.approx(max_profit.profit(opens, **terms), abs=1e-4 if spread else 1e-5)


def test_the_known_ceiling_of_goog():
    found = max_profit.profit(
        GOOG["Open"].iloc[2:], fee_rate=0.002, allow_short=True, compound=True
    )
    assert found == pytest.approx(27.203255622, abs=1e-9)


def test_the_picture_is_drawn(tmp_path):
    runpy.run_path(TOP / "examples/python/plot.py")["draw"](str(tmp_path / "trades.png"))
    assert (tmp_path / "trades.png").read_bytes().startswith(b"\x89PNG")
