"""`build-vectors`: character and word vectors for a word list, from a Hugging Face encoder."""

import argparse
from pathlib import Path
from typing import Any

from ner_reasoning.commands.options import add_command, positive
from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.writing import write_file
from ner_reasoning.lexicon.files import read_entries


def add_parser(subparsers: Any) -> None:
    summary = "Make character vectors, and vectors for a word list, from a pretrained encoder."
    parser = add_command(subparsers, "build-vectors", summary, "words.txt -o data/vectors")
    add = parser.add_argument
    add("words", metavar="WORDS", help="a word list")
    add("-o", "--output", type=Path, required=True, help="a folder")
    add("--model", default="google-bert/bert-base-chinese", help="a name on the hub, or a folder")
    add("--layer", type=positive, default=6, help="whose mean over a word is its vector")
    add("--character-dim", type=positive, default=100, help="after PCA")
    add("--word-dim", type=positive, default=50, help="after PCA")
    add("--prefix", default="zh", help="of the two files' names")
    add("--encoding", help="of the word list, if it is not UTF-8")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    # Here, so that the other commands do not wait for these to load.
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    from ner_reasoning.lexicon import from_encoder

    character_file = args.output / f"{args.prefix}_chars.{args.character_dim}d.txt.gz"
    word_file = args.output / f"{args.prefix}_words.{args.word_dim}d.txt.gz"
    for file in (character_file, word_file):
        if file.exists():
            raise DataError(f"{file}: it exists; move it away, or choose another --prefix")
    words = list(dict.fromkeys(e.word for e in read_entries(args.words, args.encoding) if e.word))
    depth = AutoConfig.from_pretrained(args.model).num_hidden_layers
    if args.layer > depth:
        raise DataError(f"{args.model} has {depth} layers, so there is no --layer {args.layer}")
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    encoder = AutoModel.from_pretrained(args.model).eval()

    characters, table = from_encoder.character_vectors(tokenizer, encoder)
    table = from_encoder.reduce(table, args.character_dim, "characters")
    vectors = from_encoder.word_vectors(tokenizer, encoder, words, args.layer)
    vectors = from_encoder.reduce(vectors, args.word_dim, "words")
    for file, keys, values in ((character_file, characters, table), (word_file, words, vectors)):
        write_file(file, from_encoder.vector_lines(keys, values))
        print(f"{file}: {len(keys):,} vectors")
