"""Runs exported models on onnxruntime and NumPy."""
