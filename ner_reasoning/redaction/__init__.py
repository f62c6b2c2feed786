"""Decides what to hide and what stands in its place, and writes the copies. It needs no torch."""
