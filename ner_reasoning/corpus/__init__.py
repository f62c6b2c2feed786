"""Documents, entities and the files that hold them. Nothing here knows of tensors."""
