"""Which library the package loads, and what it says when there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import max_profit
from max_profit._native import _loading, _waiting

LIBRARY = Path(_loading.path())


@pytest.fixture
def bare(tmp_path):
    """A folder with a copy of the package that lacks its library."""
    ignored = shutil.ignore_patterns(LIBRARY.name)
    shutil.copytree(Path(max_profit.__file__).parent, tmp_path / "bare/max_profit", ignore=ignored)
    return tmp_path / "bare"


def printed(package, first="", **variables):
    environment = os.environ | {"MAX_PROFIT_LIBRARY": "", "PYTHONPATH": str(package)} | variables
    code = f"import sys, max_profit; {first}print(max_profit.profit([1, 3]))"
    done = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=False
    )
    return done.stdout + done.stderr


def test_the_packaged_library_or_the_chosen_one_is_loaded(bare):
    assert printed(bare, MAX_PROFIT_LIBRARY=str(LIBRARY)) == "2\n"
    shutil.copy(LIBRARY, bare / "max_profit")
    assert printed(bare) == "2\n"
    failed = printed(bare, MAX_PROFIT_LIBRARY="absent.so")
    assert "absent.so" in failed
    assert "set MAX_PROFIT_LIBRARY" in failed


def test_no_library_of_the_system_stands_in_for_a_missing_one(bare, tmp_path):
    for name in ("libmax_profit.so", "libmax_profit.so.1"):
        shutil.copy(LIBRARY, tmp_path / name)
    assert f"own {LIBRARY.name} is missing" in printed(bare, LD_LIBRARY_PATH=str(tmp_path))


def test_each_other_cause_is_named(bare, tmp_path):
    assert "--collect-binaries max_profit" in printed(bare, first="sys.frozen = True; ")
    (bare / "max_profit" / LIBRARY.name).write_text("no library")
    assert "the wheel for this platform" in printed(bare)
    archive = shutil.make_archive(tmp_path / "package", "zip", bare)
    assert "imported from a zip file" in printed(archive)
    assert printed(archive, MAX_PROFIT_LIBRARY=str(LIBRARY)) == "2\n"


def test_an_exception_in_the_waiting_thread_is_raised_again():
    with pytest.raises(ZeroDivisionError):
        _waiting.statuses((1 // number for number in [1, 0]), work=10**9, inputs=None)
