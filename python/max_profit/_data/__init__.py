"""Reads lists, frames and long tables, checks their index, and gives results back in their form."""
