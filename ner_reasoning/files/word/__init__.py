"""Reads a Word file, and writes it back."""
