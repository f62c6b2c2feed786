"""`predict` has AllenNLP's flags and output, over the stream of `tag`."""

import argparse
import json
import os
from collections.abc import Iterator
from typing import Any

from allennlp.common.util import lazy_groups_of

from ner_reasoning.commands.options import json_object
from ner_reasoning.commands.plugin import stock
from ner_reasoning.corpus.writing import json_line
from ner_reasoning.files.saving import refuse_other_format, write_file
from ner_reasoning.files.source_file import FileOptions
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.streaming import InputText, Result, predict_inputs, read_input
from ner_reasoning.inference.tagging.workers import predict_stream, tune_process
from ner_reasoning.model_paths import model_path
from ner_reasoning.predictors.archive import open_archive
from ner_reasoning.predictors.predictor import EntityTaggerPredictor
from ner_reasoning.predictors.stock_backend import is_stock_tagger
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.wording import counted

add_parser = stock.add_parser


def run(args: argparse.Namespace) -> int:
    arguments = _check_flags(args)
    if args.predictor not in (None, "entity_tagger"):
        return stock.run(args)
    archive = open_archive(
        model_path(args.archive_file),
        cuda_device=stock.cuda_device_of(args),
        overrides=args.overrides,
        weights_file=args.weights_file,
    )
    is_ours = archive.model.default_predictor == "entity_tagger"
    if not (is_ours or is_stock_tagger(archive.model, archive.validation_dataset_reader)):
        return stock.run(args)
    output, failures = args.output_file or os.devnull, list[str]()
    refuse_other_format(output)
    stock.check_outputs(args, Settings.from_arguments(arguments).files())
    predictor = EntityTaggerPredictor.from_archive(
        archive, "entity_tagger", args.dataset_reader_choice, extra_args=arguments
    )
    tune_process()
    write_file(output, _rows(_results(predictor, args), failures, args.silent))
    if failures:
        raise DataError(f"{counted(len(failures), 'failed line')}; the first: {failures[0]}")
    return 0


def _rows(results: Iterator[Result], failures: list[str], silent: bool) -> Iterator[str]:
    """Yields each result's row, once it has been shown as AllenNLP shows it."""
    index = 0
    for index, result in enumerate(results):
        if result.failed:
            failures.append(json.loads(result.output)["error"])
        if not silent:
            given = {"id": result.source.document.id, "text": result.source.text}
            print(f"input {index}:  {json_line(given)}", end="")
            print(f"prediction:  {result.output}", flush=True)
        yield result.output
    if len(failures) > index:  # It is raised here, so that an earlier output is kept.
        raise DataError(
            f"every line failed, the first thus: {failures[0]}. For a corpus that is not JSONL, add"
            " --use-dataset-reader"
        )


def _check_flags(args: argparse.Namespace) -> dict[str, Any]:
    """Gives the predictor's arguments, once the flags are known to make sense."""
    if args.overrides and "{" not in args.overrides:
        raise DataError("here -o means --overrides, as in AllenNLP; the output is --output-file")
    if args.batch_size < 1:
        raise DataError("--batch-size must be 1 or more")
    if args.silent and not args.output_file:
        raise DataError("with --silent and no --output-file there would be no output")
    try:
        return json_object(args.predictor_args.strip() or "{}")
    except argparse.ArgumentTypeError as error:
        raise DataError(f"--predictor-args: {error}") from None


def _results(predictor: EntityTaggerPredictor, args: argparse.Namespace) -> Iterator[Result]:
    options = FileOptions(max_characters=predictor.tagger.settings.max_characters)
    if args.use_dataset_reader:
        for instances in lazy_groups_of(predictor._dataset_reader.read(args.input_file), 32):
            for row in predictor.predict_batch_instance(instances):
                yield InputText(args.input_file, Document(row["text"])).result(row)
    elif args.input_file == "-":  # Someone at a terminal wants each answer at once.
        for inputs in lazy_groups_of(read_input("-", options), args.batch_size):
            yield from predict_inputs(predictor.tagger, inputs)
    else:
        yield from predict_stream(predictor.tagger, read_input(args.input_file, options))
