"""`tag`: many documents, on all the cores or on Ray, and on from where it was killed."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from ner_reasoning.commands.options import add_command, json_object, positive
from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.reading import corpus_files, is_json
from ner_reasoning.corpus.writing import refuse_to_overwrite
from ner_reasoning.predictors.resumable import ResumableOutput
from ner_reasoning.predictors.streaming import Line, Result, read_input, read_text_file
from ner_reasoning.predictors.tagger import load_predictor
from ner_reasoning.predictors.workers import predict_stream, tune_process


def add_parser(subparsers: Any) -> None:
    summary = "Tag many documents. Killed and started again, it goes on from where it was."
    parser = add_command(
        subparsers, "tag", summary, "model.tar.gz news/ more.jsonl.gz -o out.jsonl"
    )
    add = parser.add_argument
    add("archive", metavar="ARCHIVE")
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
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    files = [file for i in args.inputs for file in ([Path(i)] if i == "-" else _text_files(i))]
    refuse_to_overwrite(args.output, [args.archive, *files])
    if args.workers == 1:
        torch.set_num_threads(1)
    predictor = load_predictor(args.archive, args.cuda_device, **args.predictor_args)
    tune_process()
    lines: Iterator[Line] = chain.from_iterable(_read(f, predictor.max_characters) for f in files)

    def predict(lines: Iterator[Line]) -> Iterator[Result]:
        if args.ray is None:
            return predict_stream(predictor, lines, args.workers)
        from ner_reasoning.integrations.ray_data import predict_on_ray

        return predict_on_ray(
            args.archive, lines, args.ray, args.workers, args.cuda_device, **args.predictor_args
        )

    if args.output == "-":
        results = _printed(predict(lines))
    else:
        output = ResumableOutput(Path(args.output), Path(args.archive), args.predictor_args)
        results = output.write(lines, predictor, predict)
    counts: Counter[str] = Counter()
    for result in tqdm(results, unit="doc", disable=None):
        counts.update(documents=not result.failed, entities=result.entities, failed=result.failed)
    print(
        f"{counts['documents']:,} documents, {counts['entities']:,} entities,"
        f" {counts['failed']:,} failed lines",
        file=sys.stderr,
    )
    return int(counts["failed"] > 0)


def _text_files(path: str) -> list[Path]:
    files = [f.with_suffix(".txt") if f.suffix == ".ann" else f for f in corpus_files(path)]
    if not files:
        raise DataError(f"{path}: there is no file in it")
    return files


def _read(file: Path, max_characters: int) -> Iterator[Line]:
    # A pipe cannot be peeked at and then read again, so it is taken for JSONL.
    if not file.is_file() or is_json(file):
        return read_input(str(file))
    return iter([read_text_file(file, max_characters)])


def _printed(results: Iterator[Result]) -> Iterator[Result]:
    for result in results:
        sys.stdout.write(result.output)
        yield result
    sys.stdout.flush()
