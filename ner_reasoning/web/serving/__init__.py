"""The HTTP server. It knows a model only as a Tagger."""
