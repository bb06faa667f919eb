"""Tells PyInstaller where the package's hook is. `pyproject.toml` names this as an entry point."""

import os


def get_hook_dirs() -> list[str]:
    return [os.path.dirname(__file__)]
