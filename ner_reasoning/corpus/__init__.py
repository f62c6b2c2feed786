"""Reads, converts and downloads labelled corpora."""
