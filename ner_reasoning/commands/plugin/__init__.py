"""The commands that need torch and AllenNLP. The runtime's wheel leaves them out."""
