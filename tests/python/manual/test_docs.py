"""Runs the README's Python and the pictures, and type-checks the manual's."""

import re
import runpy
import subprocess
import sys

import pytest
from pages import TOP, blocks, program, run


def test_the_readme_prints_what_its_comments_say():
    said = re.findall(r"print\(.*  # (.*)", "".join(blocks("README.md", "python")))
    assert said
    assert run("README.md")["printed"].splitlines() == said


def test_every_link_of_the_manual_has_its_file_and_heading():
    for page in [TOP / "README.md", TOP / "CHANGELOG.md", *TOP.glob("docs/*.md")]:
        for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", own).replace(" ", "-") for own in headings]
                assert anchor in anchors, (page.name, file, anchor)


def test_polars_gets_dates_for_row_numbers():
    table = run("docs/python.md")["table"]
    assert table["known"].to_list() == [*table["day"][2:], None, None]


def test_the_snippets_pass_a_type_check(tmp_path):
    pages = [page for page in [TOP / "README.md", *TOP.glob("docs/*.md")] if blocks(page, "python")]
    for number, page in enumerate(pages):
        (tmp_path / f"page_{number}.py").write_text(program(page))
    options = ["--check-untyped-defs", "--disable-error-code=import-untyped"]
    subprocess.run([sys.executable, "-m", "mypy", *options, "."], cwd=tmp_path, check=True)


@pytest.mark.parametrize("script", ["plot.py", "plot_misses.py"])
def test_the_pictures_are_drawn(script, tmp_path):
    runpy.run_path(TOP / "examples/python" / script)["draw"](str(tmp_path / "picture.png"))
    assert (tmp_path / "picture.png").read_bytes().startswith(b"\x89PNG")
