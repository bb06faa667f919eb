"""Runs the manual's page on grading."""

import pytest
from pages import blocks, run

PAGE = "docs/grading.md"


@pytest.fixture(scope="module")
def job():
    return run(PAGE)


def test_the_snippets_print_what_the_page_shows(job):
    assert job["printed"].split() == "".join(blocks(PAGE, "text")).split()
