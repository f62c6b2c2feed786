"""Reads and writes each kind of corpus file."""
