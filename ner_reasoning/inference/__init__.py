"""Runs a trained model: it has the decoding in NumPy, the back end for exports, and the Tagger."""
