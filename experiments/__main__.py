"""`python -m experiments CORPUS RUN...`: the figures of docs/accuracy.md that training does not
give. Each run's predictions are left in its folder, for `ner-reasoning score`.
"""

import argparse
import math
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ner_reasoning import Document, read_documents
from ner_reasoning.corpus.writing import jsonl_lines
from ner_reasoning.evaluation.comparison import calibration_error, compare, score_unseen
from ner_reasoning.files.saving import write_file
from ner_reasoning.fitting.seeds import summarise
from ner_reasoning.modules.decoders.crf import CrfDecoder
from ner_reasoning.predictors.archive import open_archive
from ner_reasoning.predictors.predictor import EntityTaggerPredictor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with train.txt.gz and the split")
    parser.add_argument("runs", type=Path, nargs="+", help="one config's, a seed each")
    parser.add_argument("--split", default="test")
    parser.add_argument("--temperatures", type=float, nargs="+", default=[], help="others to try")
    args = parser.parse_args()
    path = args.corpus / f"{args.split}.txt.gz"
    gold, training = read_documents(path), read_documents(args.corpus / "train.txt.gz")
    figures: defaultdict[str, list[float]] = defaultdict(list)
    for run in args.runs:
        predictor = EntityTaggerPredictor.from_archive(open_archive(run))
        predicted = list(predictor.tagger.pipe(gold))
        write_file(run / f"{args.split}.jsonl", jsonl_lines(predicted))
        of_run = _measure(gold, predicted, training)
        of_run.update(_calibration(predictor, gold, args.temperatures))
        for name, value in of_run.items():
            figures[name].append(100 * value)
    for name, values in figures.items():
        print(f"{name}, in percent: {summarise(values)}")


def _measure(
    gold: Sequence[Document], predicted: Sequence[Document], training: Sequence[Document]
) -> dict[str, float]:
    result = compare(gold, predicted)
    figures = {
        "F1": result["overall"]["f1"],
        "F1 of unseen entities": score_unseen(gold, predicted, training)["f1"],
        "label consistency": result["consistency"]["predicted"],
        "label consistency of the gold": result["consistency"]["gold"],
        "calibration error": calibration_error(gold, predicted),
    }
    return {name: value for name, value in figures.items() if value is not None}


def _calibration(
    predictor: EntityTaggerPredictor, gold: Sequence[Document], temperatures: Sequence[float]
) -> dict[str, float]:
    errors = {}
    for temperature in temperatures:
        for module in predictor._model.modules():
            if isinstance(module, CrfDecoder):
                module.temperature = temperature
        error = calibration_error(gold, list(predictor.tagger.pipe(gold)))
        errors[f"calibration error at {temperature}"] = math.nan if error is None else error
    return errors


if __name__ == "__main__":
    main()
