"""Runs a benchmark of docs/speed.md: python -m benchmarks NAME [--help].

A benchmark is a module with a function `run`, whose parameters are its arguments.
"""

import argparse
import importlib
import inspect
import logging
import sys
from pathlib import Path
from typing import Any, get_args


def names() -> list[str]:
    """Lists the benchmarks without importing any, since each worker imports this module too."""
    files = sorted(Path(__file__).parent.glob("[!_]*.py"))
    return [file.stem for file in files if b"\ndef run(" in file.read_bytes()]


def make_parser(name: str) -> argparse.ArgumentParser:
    module = importlib.import_module(f"benchmarks.{name}")
    parser = argparse.ArgumentParser(f"python -m benchmarks {name}", description=module.__doc__)
    for key, parameter in inspect.signature(module.run).parameters.items():
        settings: dict[str, Any] = {"type": parameter.annotation}
        if parameter.annotation is bool:
            settings = {"action": "store_true"}
        elif item_types := get_args(parameter.annotation):
            settings = {"type": item_types[0], "nargs": "*"}
        if parameter.default is parameter.empty:
            parser.add_argument(key, **settings)
        else:
            flag = f"--{key.replace('_', '-')}"
            parser.add_argument(flag, default=parameter.default, help="%(default)s", **settings)
    parser.set_defaults(run=module.run)
    return parser


def main() -> None:
    chooser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    chooser.add_argument("name", choices=names())
    name = chooser.parse_args(sys.argv[1:2]).name
    arguments = vars(make_parser(name).parse_args(sys.argv[2:]))
    logging.disable(logging.WARNING)
    arguments.pop("run")(**arguments)


if __name__ == "__main__":
    main()
