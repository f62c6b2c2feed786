"""Word lists, name lists and corrections; spreading, entity ids and links. None needs a model."""
