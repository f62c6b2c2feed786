"""`tag` tags many documents, on all the cores or on Ray, and goes on from where it was killed."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Optional

from ner_reasoning.commands.options import (
    MODEL,
    TEXTS,
    add_force_option,
    add_model_options,
    add_tagging_options,
    add_text_options,
    add_workers_option,
    names,
)
from ner_reasoning.files.saving import JSONL_ENDINGS, check_output, refuse_other_format, write_file
from ner_reasoning.inference.tagging.progress import with_progress
from ner_reasoning.inference.tagging.resumable import (
    Predict,
    ResumableOutput,
    fingerprint,
    without_output,
)
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.streaming import InputText, Result, tally
from ner_reasoning.inference.tagging.texts import Texts
from ner_reasoning.inference.tagging.workers import predict_stream, tune_process
from ner_reasoning.loading import load
from ner_reasoning.model_paths import model_files
from ner_reasoning.names import index
from ner_reasoning.text.errors import DataError, PathOrStr
from ner_reasoning.text.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("archive", metavar="MODEL", help=MODEL)
    add("inputs", metavar="INPUT", nargs="+", help=TEXTS)
    add("-o", "--output", metavar="OUT", default="-", help="JSONL, gzipped if it ends in .gz")
    add(
        "--to",
        choices=("jsonl", "entities"),
        default="jsonl",
        help="`entities` is an index with a row for each entity, as .xlsx or CSV by OUT's ending",
    )
    add("--labels", type=names, help="with --to entities, list only these: PER,ORG")
    add_workers_option(parser)
    add(
        "--ray", metavar="ADDRESS", nargs="?", const="local", help="run on Ray; by default, locally"
    )
    add_tagging_options(parser)
    add_force_option(parser)
    add_model_options(parser, "cpu")
    add_text_options(parser)


def run(args: argparse.Namespace) -> int:
    is_index = args.to == "entities"
    if is_index:  # Its columns have no place for explanations or tokens.
        args.predictor_args = args.predictor_args | {
            "entity_ids": True,
            "explain": False,
            "include_tokens": False,
        }
    elif args.labels:
        raise DataError("--labels chooses the rows of an index, so it needs --to entities")
    texts = Texts(args.inputs, args.encoding, args.fields, args.column, args.keep)
    texts.files = without_output(texts.files, args.inputs, args.output)
    settings = Settings.from_arguments(args.predictor_args)
    of_model = [*model_files(args.archive), *settings.files()]
    if args.output != "-":
        refuse_other_format(args.output, index.ENDINGS if is_index else JSONL_ENDINGS)
        check_output(args.output, [*of_model, *texts.files], args.force)

    stream, rows = sys.stdout, list[str]()
    save = partial(_write_index, labels=args.labels) if is_index else write_file
    # Ray prints its notices on standard output, and so may a user's package. They are not rows.
    with redirect_stdout(sys.stderr):
        predict, inputs = _prepare(args, texts, settings)
        if args.output == "-":
            results = _passed_to(rows.append if is_index else stream.write, predict(inputs))
        else:
            output = ResumableOutput(Path(args.output), fingerprint(of_model, args.predictor_args))
            results = output.write(inputs, predict, save)
        counts = tally(with_progress("Tagging", results, texts))
    if args.output == "-" and is_index:
        save("-", rows)
    stream.flush()
    print(
        counted(counts["documents"], "document"),
        counted(counts["entities"], "entity", "entities"),
        counted(counts["failed"], "failed line"),
        sep=", ",
        file=sys.stderr,
    )
    return int(counts["failed"] > 0)


def _prepare(
    args: argparse.Namespace, texts: Texts, settings: Settings
) -> tuple[Predict, Iterator[InputText]]:
    """Loads the model, unless Ray will, and reads the texts in its language."""
    if args.ray is not None:
        from ner_reasoning.integrations.ray_data import predict_on_ray

        on_ray = partial(
            predict_on_ray,
            archive=args.archive,
            address=args.ray,
            workers=args.workers,
            device=args.device,
            arguments=args.predictor_args,
        )
        return on_ray, texts.inputs(max_characters=settings.max_characters)
    tagger = load(args.archive, device=args.device, **args.predictor_args)
    if unknown := sorted(set(args.labels or ()) - set(tagger.labels)):
        raise DataError(f"--labels has {unknown}, but the model's labels are {tagger.labels}")
    tune_process()
    language = tagger.backend.splitter.language
    inputs = texts.inputs(max_characters=settings.max_characters, language=language)
    return partial(predict_stream, tagger, workers=args.workers), inputs


def _passed_to(take: Callable[[str], object], results: Iterator[Result]) -> Iterator[Result]:
    for result in results:
        take(result.output)
        yield result


def _write_index(output: PathOrStr, rows: Iterable[str], labels: Optional[list[str]]) -> None:
    index.write_index(output, map(json.loads, rows), labels)
