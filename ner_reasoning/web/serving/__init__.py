"""The HTTP server knows a model only as a Tagger."""
