"""`berkeley-surface` and `berkeley-final`."""
