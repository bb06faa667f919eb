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


@functools.cache
def run(page):
    """The names that its Python defines, and what that printed."""
    names = {}
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec("\n".join(blocks(page, "python")), names)  # noqa: S102
    return names | {"printed": printed.getvalue()}
