"""The `ner-reasoning` command, one file for each subcommand."""
