"""Holds the `ner-reasoning` command, with one file for each subcommand."""
