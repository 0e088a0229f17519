"""Thin commands over library functions."""
