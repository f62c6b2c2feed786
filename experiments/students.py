"""Other students of one teacher: python -m experiments.students RUN TRIAL.

RUN is a folder from `experiments.loop teach`. The trial trains that run's config with one change,
and is scored on the corpus's dev, which decides, and on its test.
"""

import argparse
import json
import os
from pathlib import Path

import ner_reasoning
from experiments.few_documents import files_of
from ner_reasoning.commands.main import main as command
from ner_reasoning.corpus.saving import write_file
from ner_reasoning.evaluation.comparison import compare

_DEV = {"conll": "conll2003/dev.txt.gz", "peoples_daily": "peoples_daily/dev.txt.gz"}
_SETTINGS = {
    "fixed_pieces": {"train_pieces": False},
    "trained_pieces": {"train_pieces": True},
}


def _train(run: Path, trial: str) -> Path:
    folder = run.with_name(f"{run.name}-{trial}")
    config = (run / "config.jsonnet").read_text(encoding="utf-8")
    config = config.replace("settings={},", f"settings={json.dumps(_SETTINGS[trial])},", 1)
    write_file(folder.with_suffix(".jsonnet"), [config])
    command(["train", str(folder.with_suffix(".jsonnet")), "-s", str(folder)])
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("trial", choices=["none", *_SETTINGS])
    parser.add_argument("--corpus", choices=_DEV, default="conll")
    args = parser.parse_args()
    folder = args.run if args.trial == "none" else _train(args.run, args.trial)
    tagger = ner_reasoning.load(folder)
    dev = Path(os.environ["NER_DATA"], _DEV[args.corpus])
    for split, path in {"dev": dev, "test": files_of(args.corpus)["test"]}.items():
        gold = ner_reasoning.read_documents(path)
        predicted = list(tagger.pipe(document.text for document in gold))
        print(f"{args.trial}: {split} F1 {100 * compare(gold, predicted)['overall']['f1']:.2f}")


if __name__ == "__main__":
    main()
