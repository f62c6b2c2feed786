"""Other students of one teacher: python -m experiments.students RUN TRIAL.

RUN is a folder from `experiments.loop teach`. The trial trains that run's config with one change,
and is scored on the corpus's dev, which decides, and on its test.
"""

import argparse
import json
import os
from dataclasses import replace
from pathlib import Path

import ner_reasoning
from experiments.bases import english
from experiments.few_documents import files_of
from ner_reasoning.commands.main import main as command
from ner_reasoning.corpus.saving import write_file
from ner_reasoning.corpus.writing import jsonl_lines
from ner_reasoning.evaluation.comparison import compare

_DEV = {"conll": "conll2003/dev.txt.gz", "peoples_daily": "peoples_daily/dev.txt.gz"}
_SETTINGS = {
    "fixed_pieces": {"train_pieces": False, "piece_dim": 128, "token_pairs": False},
    "open_text": {"epochs": 6},  # It has twice the text.
    "uncased_table": {},
}
# An uncased table has more whole names, and reads a headline in capitals as it does any other text.
_UNCASED_TABLE = """ + {
  local name = 'google-bert/bert-base-uncased',
  dataset_reader+: { token_indexers+: {
    uncased: { type: 'word_pieces', model_name: name, namespace: 'uncased', restore_case: false },
  } },
  model+: {
    text_field_embedder+: { token_embedders+: { uncased: {
      type: 'piece_vectors', pretrained_file: name, vocab_namespace: 'uncased', embedding_dim: 48,
      word_dropout: 0.05, trainable: true, count_namespace: 'none',
    } } },
    encoder+: { input_size+: 48 },
  },
}"""


def _open_text(path: Path) -> Path:
    """Re-DocRED's people and places. Its other labels mean something else than CoNLL's."""
    documents, _ = english(Path(os.environ["NER_DATA"]))
    kept = [
        replace(
            document,
            entities=[entity for entity in document.entities if entity.label in ("PER", "LOC")],
            partial={"ORG": 0, "MISC": 0},
        )
        for document in documents
    ]
    write_file(path, jsonl_lines(kept))
    return path


def _train(run: Path, trial: str) -> Path:
    folder = run.with_name(f"{run.name}-{trial}")
    config = (run / "config.jsonnet").read_text(encoding="utf-8")
    config = config.replace("settings={},", f"settings={json.dumps(_SETTINGS[trial])},", 1)
    if trial == "open_text":
        more = _open_text(folder.with_suffix(".jsonl"))
        config = config.replace("train=", f"train=[{json.dumps(str(more))}] + [", 1)
        config = config.replace(",\n  dev=", "],\n  dev=", 1)
    if trial == "uncased_table":
        config += _UNCASED_TABLE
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
