"""`table` trains configs over seeds, and tabulates their scores."""

import argparse
import json
from pathlib import Path

from ner_reasoning.commands.options import add_force_option, positive
from ner_reasoning.fitting.seeds import markdown, train_all


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("configs", metavar="CONFIG", nargs="+", type=Path)
    add("-s", "--serialization-dir", type=Path, required=True, help="for the runs and table.md")
    add("--seeds", type=positive, nargs="+", default=[13, 14, 15], help="one run each")
    add("--jobs", type=positive, default=1, help="runs at a time, which share the cores")
    add("--json", action="store_true", help="print each run's metrics, by config and seed")
    add_force_option(parser)


def run(args: argparse.Namespace) -> None:
    results = train_all(args.configs, args.serialization_dir, args.seeds, args.jobs, args.force)
    print(json.dumps(results, indent=2) if args.json else markdown(results))
