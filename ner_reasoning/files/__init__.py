"""Reads the files that people save, and writes them back. Each kind has a module of its own."""
