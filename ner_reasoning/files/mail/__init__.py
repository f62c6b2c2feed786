"""Reads mail from .eml, .mbox and .msg, and writes it back as .eml."""
