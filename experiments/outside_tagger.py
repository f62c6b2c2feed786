"""DeLFT's BiLSTM-CRFs on our files and vectors, which tells our code from our vectors:
python experiments/outside_tagger.py BidLSTM_CRF|BidLSTM_CNN_CRF SEED [DEVICE]

It needs `delft==1.2.0`, in an environment of its own, and imports nothing of this project. The
settings are those of DeLFT's `nerTagger` for CoNLL-2003.
"""

import gzip
import os
import sys
from itertools import groupby
from pathlib import Path

import numpy as np
from delft.sequenceLabelling import Sequence
from delft.utilities.Utilities import set_random_seed

_DATA = Path(os.environ["NER_DATA"])
_SIZES = {
    "BidLSTM_CRF": {"word_lstm_units": 100, "max_epoch": 50},
    "BidLSTM_CNN_CRF": {"word_lstm_units": 200, "max_epoch": 30},
}


class Glove:
    """What DeLFT asks of its embeddings. It keeps a word's case, which GloVe 6B does not."""

    embed_size = 50

    def __init__(self) -> None:
        with gzip.open(_DATA / "vectors/glove.6B.50d.txt.gz", "rt", encoding="utf-8") as file:
            rows = (line.rstrip().split(" ") for line in file)
            self._vectors = {word: np.array(row, dtype=np.float32) for word, *row in rows}
        self._unknown = np.zeros(self.embed_size, dtype=np.float32)

    def get_word_vector(self, word: str) -> np.ndarray:
        return self._vectors.get(word.lower(), self._unknown)


def read_split(split: str) -> tuple[np.ndarray, np.ndarray]:
    """Each sentence's words, and its tags in IOB2."""
    with gzip.open(_DATA / f"conll2003/{split}.txt.gz", "rt", encoding="utf-8") as file:
        rows = [line.split() for line in file if not line.startswith("-DOCSTART-")]
    sentences = [list(run) for has_token, run in groupby(rows, bool) if has_token]
    words = [[row[0] for row in sentence] for sentence in sentences]
    tags = [_as_iob2([row[-1] for row in sentence]) for sentence in sentences]
    return np.array(words, dtype=object), np.array(tags, dtype=object)


def _as_iob2(tags: list[str]) -> list[str]:
    pairs = zip(["O", *tags], tags, strict=False)
    return ["B" + tag[1:] if tag != "O" and tag[2:] != before[2:] else tag for before, tag in pairs]


def main(architecture: str, seed: str, device: str = "cpu") -> None:
    set_random_seed(int(seed))
    tagger = Sequence(
        architecture=architecture,
        batch_size=32,
        device=device,
        nb_workers=0,
        **_SIZES[architecture],
    )
    tagger.embeddings = Glove()
    tagger.model_config.word_embedding_size = Glove.embed_size
    dev_words, dev_tags = read_split("dev")
    tagger.train(*read_split("train"), x_valid=dev_words, y_valid=dev_tags)
    for split in ("dev", "test"):
        print(f"Scores on {split}:", tagger.eval(*read_split(split)))


if __name__ == "__main__":
    main(*sys.argv[1:])
