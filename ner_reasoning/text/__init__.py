"""Defines documents, entities, languages and splitting. It knows nothing of files or tensors."""
