"""`tag`: many documents, on all the cores or on Ray, and on from where it was killed."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from tqdm import tqdm

from ner_reasoning.commands.options import (
    TEXTS,
    add_device_option,
    add_force_option,
    add_package_option,
    add_tagging_options,
    add_text_options,
    positive,
)
from ner_reasoning.files.saving import JSONL_ENDINGS, claimed, refuse_other_format, write_file
from ner_reasoning.inference.tagging.resumable import (
    Predict,
    ResumableOutput,
    fingerprint,
    without_output,
)
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.streaming import Result, tally
from ner_reasoning.inference.tagging.texts import Texts
from ner_reasoning.inference.tagging.workers import predict_stream, tune_process
from ner_reasoning.loading import load
from ner_reasoning.model_paths import model_files
from ner_reasoning.names import index
from ner_reasoning.text.errors import PathOrStr


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("archive", metavar="MODEL", help="an archive or an export")
    add("inputs", metavar="INPUT", nargs="+", help=TEXTS)
    add("-o", "--output", metavar="OUT", default="-", help="JSONL, gzipped if it ends in .gz")
    add(
        "--to",
        choices=("jsonl", "entities"),
        default="jsonl",
        help="`entities` is an index with a row for each entity, as .xlsx or CSV by OUT's ending",
    )
    add(
        "--workers",
        metavar="N",
        type=positive,
        help="processes of one thread; by default one a core",
    )
    add(
        "--ray", metavar="ADDRESS", nargs="?", const="local", help="run on Ray; by default, locally"
    )
    add_tagging_options(parser)
    add_force_option(parser)
    add_device_option(parser, "cpu")
    add_package_option(parser)
    add_text_options(parser)


def run(args: argparse.Namespace) -> int:
    is_index = args.to == "entities"
    if is_index:  # Its columns have no place for explanations or tokens.
        args.predictor_args = args.predictor_args | {
            "entity_ids": True,
            "explain": False,
            "include_tokens": False,
        }
    texts = Texts(args.inputs, args.encoding, args.fields, args.column, args.keep)
    texts.files = without_output(texts.files, args.inputs, args.output, "tag")
    settings = Settings.from_arguments(args.predictor_args)
    lines = texts.lines(settings.max_characters)
    stream, rows = sys.stdout, list[str]()
    # Ray prints its notices on standard output, and so may a user's package. They are not rows.
    with redirect_stdout(sys.stderr):
        if args.output == "-":
            results = _predictor(args)(lines)
            counts = _tally(_passed_to(rows.append if is_index else stream.write, results))
        else:
            refuse_other_format(args.output, index.ENDINGS if is_index else JSONL_ENDINGS)
            of_model = [*model_files(args.archive), *settings.files()]
            with claimed(args.output, "tag", [*of_model, *texts.files], args.force):
                identity = fingerprint(of_model, args.predictor_args)
                output = ResumableOutput(Path(args.output), identity)
                save = _write_index if is_index else write_file
                counts = _tally(output.write(lines, _predictor(args), save))
    if args.output == "-" and is_index:
        _write_index("-", rows)
    stream.flush()
    print(
        f"{counts['documents']:,} documents, {counts['entities']:,} entities,"
        f" {counts['failed']:,} failed lines",
        file=sys.stderr,
    )
    return int(counts["failed"] > 0)


def _predictor(args: argparse.Namespace) -> Predict:
    if args.ray is not None:
        from ner_reasoning.integrations.ray_data import predict_on_ray

        return partial(
            predict_on_ray,
            archive=args.archive,
            address=args.ray,
            workers=args.workers,
            device=args.device,
            arguments=args.predictor_args,
        )
    tagger = load(args.archive, device=args.device, **args.predictor_args)
    if args.workers == 1:
        tagger.backend.threads = 1
    tune_process()
    return partial(predict_stream, tagger, workers=args.workers)


def _tally(results: Iterator[Result]) -> Counter[str]:
    return tally(tqdm(results, unit="doc", disable=None))


def _passed_to(take: Callable[[str], object], results: Iterator[Result]) -> Iterator[Result]:
    for result in results:
        take(result.output)
        yield result


def _write_index(output: PathOrStr, rows: Iterable[str]) -> None:
    index.write_index(output, map(json.loads, rows))
