"""Loads the library that MAX_PROFIT_LIBRARY names, or else the one in the package.

It looks nowhere else, since a library in the system's folders may be of another version.
"""

import ctypes
import functools
import os
import sys
import zipimport

_VARIABLE = "MAX_PROFIT_LIBRARY"
_NAMES = {"darwin": "libmax_profit.dylib", "win32": "max_profit.dll"}
_NAME = _NAMES.get(sys.platform, "libmax_profit.so")


def path() -> str:
    top = os.path.dirname(os.path.dirname(__file__))
    packaged = os.path.join(top, _NAME)
    return os.environ.get(_VARIABLE) or packaged


@functools.cache
def library() -> ctypes.CDLL:
    try:
        loaded = ctypes.CDLL(path())
    except OSError as error:
        raise OSError(f"cannot load max_profit ({error}): {_cause()}") from None
    loaded.max_profit_status_message.restype = ctypes.c_char_p
    return loaded


def _cause() -> str:
    if os.environ.get(_VARIABLE):
        return f"set {_VARIABLE} to the path of {_NAME}, or unset it to use the packaged one"
    if isinstance(__spec__.loader, zipimport.zipimporter):
        return (
            "the package was imported from a zip file, and no system can load a library from "
            f"inside one. Unpack it, or set {_VARIABLE} to the path of a copy of {_NAME}"
        )
    if os.path.exists(path()):
        return "this system refuses the packaged library. Install the wheel for this platform"
    if getattr(sys, "frozen", False):
        return (
            "the library was left out when this program was frozen. With PyInstaller, pass "
            "--collect-binaries max_profit"
        )
    return (
        f"the package's own {_NAME} is missing. Install the package again with pip, or set "
        f"{_VARIABLE} to the path of that library"
    )
