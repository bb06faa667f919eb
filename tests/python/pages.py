"""Reads and runs the code on a page of the manual."""

import contextlib
import functools
import io
import re
from pathlib import Path

TOP = Path(__file__).parents[2]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (TOP / page).read_text(), re.DOTALL | re.MULTILINE
    )


def recipe():
    """The function `share`, which one page defines for both."""
    return next(own for own in blocks("docs/grading.md", "python") if own.startswith("def share("))


def program(page):
    borrowed = [recipe()] if Path(page).name == "labelling.md" else []
    return "\n".join(borrowed + blocks(page, "python"))


@functools.cache
def run(page):
    """The names that its Python defines, and what that printed."""
    names = {}
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(program(page), names)  # noqa: S102
    return names | {"printed": printed.getvalue()}
