"""The one category of the package's warnings."""

import sys
import warnings
from types import FrameType


class DataWarning(UserWarning):
    """The data was read in a way that may not be meant. The text says how, and what to change."""

    __module__ = "max_profit"


def warn(message: str) -> None:
    """Blames the first caller outside the package."""
    frame = sys._getframe()
    level = 1
    while frame.f_back and _is_ours(frame):
        frame = frame.f_back
        level += 1
    warnings.warn(message, DataWarning, stacklevel=level)


def _is_ours(frame: FrameType) -> bool:
    package = frame.f_globals.get("__package__")
    return f"{package}.".startswith(f"{__package__}.")
