"""`tag`: many documents, on all the cores or on Ray, and on from where it was killed."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from ner_reasoning.commands.options import json_object, positive
from ner_reasoning.corpus.saving import refuse_to_overwrite
from ner_reasoning.inference.resumable import ResumableOutput, fingerprint
from ner_reasoning.inference.settings import Settings
from ner_reasoning.inference.streaming import Line, Result, input_files, read_files
from ner_reasoning.inference.workers import predict_stream, tune_process
from ner_reasoning.workflows.loading import load, model_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("archive", metavar="MODEL", help="an archive or an export")
    add("inputs", metavar="INPUT", nargs="+", help="JSONL, a text file, a folder, or - for stdin")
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
    add("--predictor-args", type=json_object, default={}, help="such as '{\"explain\": true}'")


def run(args: argparse.Namespace) -> int:
    files = [file for path in args.inputs for file in input_files(path)]
    settings = Settings.from_arguments(args.predictor_args)
    of_model = [*model_files(args.archive), *settings.files()]
    refuse_to_overwrite(args.output, [*of_model, *files])
    tagger = load(args.archive, args.cuda_device, **args.predictor_args)
    if args.workers == 1:
        tagger.backend.threads = 1
    tune_process()
    lines = read_files(files, tagger.settings.max_characters)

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
        output = ResumableOutput(Path(args.output), fingerprint(of_model, args.predictor_args))
        results = output.write(lines, tagger.settings, predict)
    counts: Counter[str] = Counter()
    for result in tqdm(results, unit="doc", disable=None):
        counts.update(documents=not result.failed, entities=result.entities, failed=result.failed)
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
