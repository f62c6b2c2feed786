"""A student with a second table of word pieces: python -m experiments.students RUN.

RUN is the folder of CoNLL-2003's student, from `experiments.loop teach`. Its config is trained
again with the second table. Both students are scored on the corpus's dev, which decides.
"""

import argparse
from pathlib import Path

import ner_reasoning
from experiments.few_documents import files_of
from ner_reasoning.commands.main import main as command
from ner_reasoning.corpus.saving import write_file
from ner_reasoning.evaluation.comparison import compare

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    run = parser.parse_args().run
    trial = run.with_name(f"{run.name}-uncased_table")
    config = (run / "config.jsonnet").read_text(encoding="utf-8")
    write_file(trial.with_suffix(".jsonnet"), [config, _UNCASED_TABLE])
    command(["train", str(trial.with_suffix(".jsonnet")), "-s", str(trial)])

    gold = ner_reasoning.read_documents(files_of("conll_all")["dev"])
    for folder in (run, trial):
        predicted = list(ner_reasoning.load(folder).pipe(document.text for document in gold))
        print(f"{folder}: dev F1 {100 * compare(gold, predicted)['overall']['f1']:.2f}")


if __name__ == "__main__":
    main()
