"""Documents, entities, languages and splitting. Nothing here knows of files or tensors."""
