"""`serve` answers HTTP requests with a model."""

import argparse
import os
from pathlib import Path

from ner_reasoning.commands.options import (
    MODEL,
    add_model_options,
    add_tagging_options,
    keywords,
    positive,
)
from ner_reasoning.inference.tagging.resumable import fingerprint
from ner_reasoning.inference.tagging.workers import tune_process
from ner_reasoning.loading import load
from ner_reasoning.model_paths import model_files
from ner_reasoning.text.errors import DataError
from ner_reasoning.web.serving.server import serve

_TOKEN = "NER_REASONING_TOKEN"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help=MODEL)
    add("--host", default="127.0.0.1", help="0.0.0.0 opens it to the network")
    add("--port", type=int, default=8000, help="0 takes any free one")
    add("--token", help=f"that requests must bear; safer in the environment, as {_TOKEN}")
    add("--no-token", action="store_true", help="off loopback: anyone may use the model")
    add(
        "--allow-origin",
        metavar="SITE",
        action="append",
        default=[],
        help="such as https://example.com: its pages may call the server, also by its name",
    )
    add("--workers", metavar="N", type=positive, help="by default one a core")
    add("--max-body", metavar="BYTES", type=positive, default=10_000_000, help="of a request")
    add("--max-queue", metavar="N", type=positive, default=256, help="requests that may wait")
    add("--max-shutdown", metavar="SECONDS", type=positive, default=25, help="to finish work in")
    add_tagging_options(parser)
    add_model_options(parser, "cpu")


def run(args: argparse.Namespace) -> None:
    args.token = os.environ.get(_TOKEN) if args.token is None else args.token
    if args.token == "":
        raise DataError("the token is empty, so it would keep nobody out")
    tagger = load(args.model, device=args.device, **args.predictor_args)
    tune_process()
    key = fingerprint([*model_files(args.model), *tagger.settings.files()], args.predictor_args)
    version = f"{Path(args.model).resolve().name}-{key}"
    serve(tagger, version, **keywords(args, "model", "device", "predictor_args"))
