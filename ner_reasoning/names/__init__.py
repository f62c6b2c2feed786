"""Handles word lists, name lists, corrections, spreading, entity ids and links, with no model."""
