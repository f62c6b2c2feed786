"""Word lists, vector files, and finding a lexicon's words in a sentence."""
