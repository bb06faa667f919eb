"""The one category of the package's warnings."""

import sys
import warnings


class DataWarning(UserWarning):
    """The data was read in a way that may not be meant. The text says how, and what to change."""

    __module__ = "max_profit"


def warn(message: str) -> None:
    """Blames the first caller outside the package."""
    frame = sys._getframe()
    level = 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(message, DataWarning, stacklevel=level)
