"""`tag`: many documents, on all the cores or on Ray, and on from where it was killed."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from ner_reasoning.commands.options import TEXTS, add_tagging_options, add_text_options, positive
from ner_reasoning.corpus.saving import refuse_to_overwrite
from ner_reasoning.loading import load, model_files
from ner_reasoning.tagging.resumable import ResumableOutput, fingerprint
from ner_reasoning.tagging.settings import Settings
from ner_reasoning.tagging.streaming import Line, Result, tally
from ner_reasoning.tagging.texts import Texts
from ner_reasoning.tagging.workers import predict_stream, tune_process


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("archive", metavar="MODEL", help="an archive or an export")
    add("inputs", metavar="INPUT", nargs="+", help=TEXTS)
    add("-o", "--output", metavar="OUT", default="-", help="JSONL, gzipped if it ends in .gz")
    add(
        "--workers",
        metavar="N",
        type=positive,
        help="processes of one thread; by default one a core",
    )
    add(
        "--ray", metavar="ADDRESS", nargs="?", const="local", help="run on Ray; by default, locally"
    )
    add("--cuda-device", type=int, default=-1, help="the GPU, or -1")
    add_tagging_options(parser)
    add_text_options(parser)


def run(args: argparse.Namespace) -> int:
    texts = Texts(args.inputs, args.encoding, args.fields, args.column, args.keep)
    settings = Settings.from_arguments(args.predictor_args)
    of_model = [*model_files(args.archive), *settings.files()]
    refuse_to_overwrite(args.output, [*of_model, *texts.files])
    tagger = load(args.archive, args.cuda_device, **args.predictor_args)
    if args.workers == 1:
        tagger.backend.threads = 1
    tune_process()
    lines = texts.lines(settings.max_characters)

    def predict(lines: Iterator[Line]) -> Iterator[Result]:
        if args.ray is None:
            return predict_stream(tagger, lines, args.workers)
        from ner_reasoning.integrations.ray_data import predict_on_ray

        return predict_on_ray(
            args.archive, lines, args.ray, args.workers, args.cuda_device, **args.predictor_args
        )

    if args.output == "-":
        results = _printed(predict(lines))
    else:
        key = fingerprint(of_model, {**args.predictor_args, "keep": args.keep})
        output = ResumableOutput(Path(args.output), key)
        results = output.write(lines, tagger.settings, predict)
    counts = tally(tqdm(results, unit="doc", disable=None))
    print(
        f"{counts['documents']:,} documents, {counts['entities']:,} entities,"
        f" {counts['failed']:,} failed lines",
        file=sys.stderr,
    )
    return int(counts["failed"] > 0)


def _printed(results: Iterator[Result]) -> Iterator[Result]:
    for result in results:
        sys.stdout.write(result.output)
        yield result
    sys.stdout.flush()
