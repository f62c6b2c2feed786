"""Hiding names: what to hide, what stands in its place, and writing it back. It needs no torch."""
