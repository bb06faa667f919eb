"""Binds the library with cffi, as the manual says to."""

import os
import re
import subprocess
import sys

from pages import TOP, blocks

from max_profit._native import _loading

PAGE = "docs/languages.md"


def test_the_manuals_binding_gives_the_profit_and_the_sizes_that_it_states(tmp_path):
    (tmp_path / "include").symlink_to(TOP / "include")
    (tmp_path / "libmax_profit.so.1").symlink_to(_loading.path())
    subprocess.run(blocks(PAGE, "sh")[-1], shell=True, cwd=tmp_path, check=True)
    sizes = re.findall(r"`(max_profit_\w+)` (?:has )?(\d+)", (TOP / PAGE).read_text())
    assert len(sizes) == 8
    code = blocks(PAGE, "python")[0]
    code += "".join(f"assert ffi.sizeof({name!r}) == {size}\n" for name, size in sizes)
    environment = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    assert printed == b"5.0\n"
