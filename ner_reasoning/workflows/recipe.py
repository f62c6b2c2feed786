"""A config that fits the user's own files."""

import json
import os
from collections.abc import Sequence
from typing import Any, Optional

from jinja2 import Environment, PackageLoader, StrictUndefined

from ner_reasoning.corpus.alignment import align
from ner_reasoning.corpus.characters import is_chinese
from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError, PathOrStr, located
from ner_reasoning.corpus.formats.source import Source
from ner_reasoning.corpus.options import ReadOptions
from ner_reasoning.corpus.reading import read_source, split_off_dev
from ner_reasoning.corpus.saving import write_file
from ner_reasoning.corpus.splitting import Splitter
from ner_reasoning.evaluation.survey import choose_label_groups, repeat_share
from ner_reasoning.inference.budget import fill_budget
from ner_reasoning.lexicon.files import encoding_if_needed, read_entries

# Below this share of repeated mentions, a second pass has too little to work with.
_LEAST_REPEATS = 0.05
# A small corpus gets smaller batches and more epochs, to make enough steps.
_LEAST_STEPS, _LEAST_EPOCHS, _MOST_EPOCHS = 1500, 12, 60


def init_config(
    train: PathOrStr,
    output: PathOrStr,
    *,
    dev: Optional[PathOrStr] = None,
    lexicon: Optional[PathOrStr] = None,
    vectors: Optional[PathOrStr] = None,
    language: Optional[str] = None,
    split_on_newline: bool = False,
    **reading: Any,
) -> None:
    if os.path.exists(output):
        raise DataError(f"{output}: it exists, and may hold your edits; choose another name")
    options = ReadOptions(**reading)
    paths = {"train": train, "dev": dev, "lexicon": lexicon, "vectors": vectors}
    source = Source(options)
    documents = read_source(train, source)
    if not any(document.entities for document in documents):
        raise DataError(f"{train}: it has no entities to learn from")
    if dev:
        read_source(dev, Source(options))
    else:
        with located(str(train)):
            split_off_dev(documents, 0.1, 0)  # raises if there are too few documents
    language = language or ("zh" if is_chinese("".join(d.text for d in documents)) else "en")
    splitter = Splitter(language, split_on_newline or _lines_are_sentences(documents, language))
    documents = list(map(splitter, documents))
    sizes = [sum(map(len, document.sentences or [])) for document in documents]
    tokens = sum(sizes)
    encodings = {
        key: encoding_if_needed(paths[key], options.encoding) for key in ("vectors", "lexicon")
    }
    vector_dim = _vector_dim(vectors, encodings["vectors"])
    if vectors and not vector_dim:
        raise DataError(f"{vectors}: it holds no vectors; give a word list as --lexicon")
    repeats, has_context = (
        repeat_share(documents),
        any(len(d.sentences or []) > 1 for d in documents),
    )
    batch_tokens = min(1000, max(200, tokens // 100))
    batches = len(list(fill_budget(sizes, int, batch_tokens)))

    templates = Environment(
        loader=PackageLoader("ner_reasoning.workflows", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["json"] = lambda value: json.dumps(value, ensure_ascii=False)
    config = templates.get_template("init_config.jinja").render(
        **{name: path and os.path.abspath(path) for name, path in paths.items()},
        summary=f"{len(documents):,} documents and {tokens:,} tokens ({source.format})",
        reading=options.given(),
        encodings=encodings,
        splitter=splitter,
        vector_dim=vector_dim,
        lexicon_dim=_vector_dim(lexicon, encodings["lexicon"]),
        repeats=f"{repeats:.0%}",
        has_reasoner=has_context and repeats >= _LEAST_REPEATS,
        groups=choose_label_groups(documents),
        batch_tokens=batch_tokens,
        epochs=min(_MOST_EPOCHS, max(_LEAST_EPOCHS, _LEAST_STEPS // batches)),
    )
    write_file(output, [config])


def _vector_dim(path: Optional[PathOrStr], encoding: Optional[str]) -> int:
    return len(next(read_entries(path, encoding)).numbers) if path else 0


def _lines_are_sentences(documents: Sequence[Document], language: str) -> bool:
    """Not if the raw texts are hard-wrapped: a break then cuts an entity, or a clause in two."""
    raw = [document for document in documents if document.sentences is None]
    breaks = [line[0] for document in raw for line in document.text.split("\n")[1:] if line]

    def unreachable(split_on_newline: bool) -> int:
        split = map(Splitter(language, split_on_newline), raw)
        return sum(len(align(d.entities, d.sentences or [])[1]) for d in split)

    if not breaks:
        return False  # with no evidence, the setting that never cuts a name
    return 4 * sum(map(str.islower, breaks)) < len(breaks) and unreachable(True) <= unreachable(
        False
    )
