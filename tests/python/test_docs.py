"""Runs the Python of the README and the manual, and holds its claims against a backtester."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from backtesting import Backtest, Strategy
from backtesting.test import GOOG

import max_profit

TOP = Path(__file__).parents[2]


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


def test_the_two_jobs(capsys):
    page = "docs/label-and-grade.md"
    job = run(page)
    assert capsys.readouterr().out.split() == "".join(blocks(page, "text")).split()

    settled = job["labels"].stack().dropna()
    with_the_future = max_profit.labels(job["closes"], **job["rules"]).stack()
    assert settled.equals(with_the_future[settled.index])
    assert job["earned"] + job["regret"].sum() == pytest.approx(job["ceiling"], abs=1e-4)


@pytest.mark.parametrize(("commission", "spread"), [(0, 0), (0.002, 0), (0.002, 0.001)])
def test_a_backtester_that_replays_the_trades_reaches_the_profit(commission, spread):
    opens = GOOG["Open"].iloc[2:]
    terms = {"ask": opens * (1 + spread), "fee_rate": commission, "compound": True}
    wanted = [0, 0, *max_profit.positions(opens, **terms), 0]

    class Replay(Strategy):
        def init(self):
            pass

        def next(self):
            if not wanted[len(self.data)]:
                self.position.close()
            elif not self.position:
                self.buy(size=1 - 1e-5)

    stats = Backtest(GOOG, Replay, cash=1e9, commission=commission, spread=spread).run()
    assert stats["# Trades"] == len(max_profit.trades(opens, **terms))
    reached = np.log(stats["Equity Final [$]"] / 1e9)
    assert reached == pytest.approx(max_profit.profit(opens, **terms), rel=2e-5)


def test_the_picture_is_drawn(tmp_path):
    runpy.run_path(TOP / "examples/python/plot.py")["draw"](str(tmp_path / "trades.png"))
    assert (tmp_path / "trades.png").read_bytes().startswith(b"\x89PNG")
