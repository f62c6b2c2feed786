"""The files that people save: each kind is read, and written back, by a module of its own."""
