"""The tagger inside other frameworks."""
