"""These commands need torch and AllenNLP, so the runtime's wheel leaves them out."""
