# ruff: noqa: N999 (PyInstaller finds a hook by this name.)
"""PyInstaller cannot see a library that ctypes loads by its path, so this collects it."""

from PyInstaller.utils.hooks import collect_dynamic_libs  # type: ignore[import-untyped]

binaries = collect_dynamic_libs("max_profit")
