"""Other students of one teacher: python -m experiments.students RUN TRIAL [--teacher MODEL].

RUN is the folder of CoNLL-2003's student, from `experiments.loop teach`. A trial trains its config
again with no base and one more change, and is scored on the corpus's dev, which decides.
"""

import argparse
import json
import os
import re
from pathlib import Path

import ner_reasoning
from experiments.bases import english
from experiments.few_documents import files_of
from ner_reasoning.commands.main import main as command
from ner_reasoning.corpus.writing import jsonl_lines
from ner_reasoning.evaluation.comparison import compare
from ner_reasoning.files.saving import write_file

# An uncased table has more whole names, and reads a headline in capitals as it does any other text.
_UNCASED_TABLE = """ + {
  local name = 'google-bert/bert-base-uncased',
  dataset_reader+: { token_indexers+: {
    uncased: { type: 'word_pieces', model_name: name, namespace: 'uncased', restore_case: false },
  } },
  model+: {
    text_field_embedder+: { token_embedders+: { uncased: {
      type: 'piece_vectors', pretrained_file: name, vocab_namespace: 'uncased', embedding_dim: 64,
      word_dropout: 0.05,
    } } },
    encoder+: { input_size+: 64 },
  },
}"""
# MiniLM reads lower case, so the capitals need an input of their own.
_CASES = """ + {
  dataset_reader+: { token_indexers+: { cases: { type: 'word_case' } } },
  model+: {
    text_field_embedder+: { token_embedders+: {
      cases: { type: 'embedding', embedding_dim: 16, vocab_namespace: 'cases' },
    } },
    encoder+: { input_size+: 16 },
  },
}"""
_MINILM = {
    "name": "sentence-transformers/all-MiniLM-L6-v2",
    "dim": 384,
    "layers": 2,
    "tuned_layers": 2,
}


class Trials:
    """Each public method gives the folder of one student."""

    def __init__(self, run: Path, teacher: Path) -> None:
        self._run, self._teacher = run, teacher

    def default(self) -> Path:
        return self._run

    def no_base(self) -> Path:
        return self._train("no_base")

    def uncased_table(self) -> Path:
        return self._train("uncased_table", _UNCASED_TABLE)

    def longer(self) -> Path:
        return self._train("longer", settings={"epochs": 12})

    def minilm(self) -> Path:
        settings = {"epochs": 4, "encoder_lr": 2e-4}
        return self._train("minilm", _CASES, encoder=_MINILM, settings=settings)

    def more_text(self) -> Path:
        """The teacher labels Re-DocRED too, which doubles what the student is taught."""
        train, held_out = english(Path(os.environ["NER_DATA"]))
        texts = (document.text for document in train + held_out)
        taught = f"{self._run}-more_text.jsonl"
        write_file(taught, jsonl_lines(ner_reasoning.load(self._teacher).pipe(texts)))
        changes = f" + {{ train_data_path+: {{ path: [super.path, {json.dumps(taught)}] }} }}"
        return self._train("more_text", changes, settings={"epochs": 6})

    def _train(self, trial: str, changes: str = "", **arguments: object) -> Path:
        """`arguments` replace those of the recipe, and `changes` are added to its result."""
        folder = Path(f"{self._run}-{trial}")
        config = (self._run / "config.jsonnet").read_text(encoding="utf-8")
        for name, value in {"base": None, **arguments}.items():
            config = re.sub(rf"(?m)^  {name}=.*", f"  {name}={json.dumps(value)},", config, count=1)
        write_file(folder.with_suffix(".jsonnet"), [config, changes])
        command(["train", str(folder.with_suffix(".jsonnet")), "-s", str(folder)])
        return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("trial", choices=[name for name in vars(Trials) if name[0] != "_"])
    parser.add_argument("--teacher", type=Path, help="for more_text")
    args = parser.parse_args()
    folder = getattr(Trials(args.run, args.teacher), args.trial)()
    gold = ner_reasoning.read_documents(files_of("conll_all")["dev"])
    predicted = list(ner_reasoning.load(folder).pipe(document.text for document in gold))
    print(f"{folder}: dev F1 {100 * compare(gold, predicted)['overall']['f1']:.2f}")


if __name__ == "__main__":
    main()
