"""Runs the manual's page on grading."""

import numpy as np
import pytest
from pages import blocks, run

import max_profit

PAGE = "docs/grading.md"


@pytest.fixture(scope="module")
def job():
    return run(PAGE)


def test_the_snippets_print_what_the_page_shows(job):
    assert job["printed"].split() == "".join(blocks(PAGE, "text")).split()


def test_regrets_by_period_add_up_to_the_shortfall_over_a_missing_bar_too(job):
    held = job["sides"][200].fillna(0)
    is_in_a_position = (held == held.shift()) & (np.arange(len(held)) % 97 == 5)
    close = job["close"].mask(is_in_a_position)
    years = max_profit.regret(close, held, **job["rules"]).groupby(close.index.year).sum()
    whole = max_profit.summary(close, held, **job["rules"])
    assert years.sum() == pytest.approx(whole["ceiling"] - whole["earned"])
