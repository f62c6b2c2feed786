"""The jobs behind the commands, each callable from Python."""
