"""Reads the documents that a config's data path stands for: a whole corpus, or a split of it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Optional, Union

from allennlp.common.checks import ConfigurationError

from ner_reasoning.corpus.reading import listed
from ner_reasoning.evaluation.copies import split_off_dev
from ner_reasoning.inference.decoding.sections import cut_documents
from ner_reasoning.text.case_and_script import recased
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import PathOrStr, located
from ner_reasoning.text.splitting import Splitter
from ner_reasoning.text.splitting.varying import varied

DataPath = Union[PathOrStr, Sequence[PathOrStr], Mapping[str, Any]]


@dataclass(frozen=True)
class _Split:
    """Holds the keys of a data path, which docs/data.md describes."""

    path: Union[PathOrStr, Sequence[PathOrStr]]
    part: Optional[str] = None
    dev_fraction: float = 0.1
    seed: int = 13
    dev_section_tokens: Optional[int] = None
    section_tokens: Optional[int] = None
    case_copies: float = 0.0
    vary_splitting: bool = False
    saved: bool = False

    def __post_init__(self) -> None:
        sizes = (self.dev_section_tokens, self.section_tokens)
        if self.part not in (None, "train", "dev") or self.case_copies < 0:
            raise ValueError
        if any(size is not None and size < 1 for size in sizes):
            raise ValueError


def read_split(
    spec: DataPath, read: Callable[[str, bool], list[Document]], splitter: Splitter
) -> list[Document]:
    """Gives the documents of a data path. `read` gives those of one corpus, with their tokens, and
    is told whether we saved that corpus ourselves.
    """
    try:
        split = _Split(**spec) if isinstance(spec, Mapping) else _Split(spec)
    except (TypeError, ValueError):
        raise ConfigurationError(
            'a data path is a string, a list, or {path, part: "train" or "dev"} with any of the'
            f" keys {[field.name for field in fields(_Split)[2:]]}, whose numbers are positive,"
            f" not {spec}"
        ) from None
    documents = [document for path in listed(split.path) for document in read(path, split.saved)]
    if split.part:
        documents = cut_documents(documents, split.dev_section_tokens)
        with located(", ".join(listed(split.path))):
            train, dev = split_off_dev(documents, split.dev_fraction, split.seed)
        documents = train if split.part == "train" else dev
    documents = cut_documents(documents, split.section_tokens)
    if split.vary_splitting:
        documents = [varied(document, splitter) for document in documents]
    copies = round(len(documents) * split.case_copies)
    return documents + [
        recased(documents[number * len(documents) // copies], (str.upper, str.lower)[number % 2])
        for number in range(copies)
    ]
