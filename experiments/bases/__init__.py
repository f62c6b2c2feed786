"""Builds the ready models. ner_reasoning/bases/README.md gives the steps."""
