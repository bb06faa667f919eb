"""Brings the rules and the prices into the library's form, and calls it for each asset."""
