"""`setup` adds AllenNLP."""

import argparse

from ner_reasoning.installing import set_up


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def run(args: argparse.Namespace) -> None:
    set_up()
    print("AllenNLP is installed. Try: ner-reasoning demo")
