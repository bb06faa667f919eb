"""Runs the Python of the README and the manual."""

import itertools
import re
import runpy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pages import TOP, blocks, run

import max_profit

RECIPES = "docs/label-and-grade.md"


def test_the_readme_prints_what_its_comments_say():
    said = re.findall(r"print\(.*  # (.*)", "".join(blocks("README.md", "python")))
    assert said
    assert run("README.md")["printed"].splitlines() == said


@pytest.fixture(scope="module")
def job():
    return run(RECIPES)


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


def test_the_picture_is_drawn(tmp_path):
    runpy.run_path(TOP / "examples/python/plot.py")["draw"](str(tmp_path / "trades.png"))
    assert (tmp_path / "trades.png").read_bytes().startswith(b"\x89PNG")
