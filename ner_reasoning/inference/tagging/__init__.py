"""Turns input lines into output rows, with any back end."""
