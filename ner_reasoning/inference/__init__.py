"""Running a trained model: decoding in NumPy, the back end for exports, and the Tagger."""
