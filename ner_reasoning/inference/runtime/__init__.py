"""The back end for exported models, on onnxruntime and NumPy."""
