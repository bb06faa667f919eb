"""Holds a strategy's positions, or the fills of a finished run, against the best plan."""
