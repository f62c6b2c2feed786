"""Reads a PowerPoint file, and writes it back."""
