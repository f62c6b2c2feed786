"""Labelled corpora: their formats, their tags, and where to get the public ones."""
