"""Loads the shared library, and mirrors its header."""
