"""Reports what is in some corpora, and what may be wrong with them."""

from collections.abc import Sequence
from typing import Any, Optional

from tqdm import tqdm

from ner_reasoning.corpus.adapting import splitter_for
from ner_reasoning.corpus.formats.state import Reading
from ner_reasoning.corpus.read_options import ReadOptions
from ner_reasoning.corpus.reading import listed, read_corpus
from ner_reasoning.evaluation.copies import digest
from ner_reasoning.evaluation.survey import examples_with_places, first_examples, name_of, survey
from ner_reasoning.names.lexicon_coverage import lexicon_coverage, read_words, vector_coverage
from ner_reasoning.text.errors import PathOrStr, Paths


def corpus_reports(
    files: Paths,
    *,
    lexicon: Optional[PathOrStr] = None,
    vectors: Optional[PathOrStr] = None,
    language: Optional[str] = None,
    split_on_newline: bool = False,
    abbreviations: Optional[Sequence[str]] = None,
    keep_tokens: bool = False,
    **options: Any,
) -> list[dict[str, Any]]:
    """Gives one report a file. docs/commands.md has its keys, and docs/data.md the `options`.

    Every file is split as `fit` will split it, if the first is the one to train on.
    """
    reading, splitter = ReadOptions(**options), None
    words, with_vectors = (p and read_words(p, reading.encoding) for p in (lexicon, vectors))
    reports: list[dict[str, Any]] = []
    seen: dict[int, str] = {}
    for path in tqdm(listed(files), unit="file", disable=None, leave=False):
        source = Reading(reading)
        as_read = read_corpus(path, source)
        splitter = splitter or splitter_for(
            as_read, language, split_on_newline, abbreviations or (), keep_tokens
        )
        documents = list(map(splitter if keep_tokens else splitter.as_raw, as_read))
        # A file's own tokens are counted, though a model may see other ones.
        split = [a.sentences or b.sentences or [] for a, b in zip(as_read, documents, strict=True)]
        report = {
            "file": path,
            "format": source.format,
            "scheme": source.scheme,
            "language": splitter.language,
            "finer": list(splitter.finer),
            "documents": len(documents),
            "sentences": sum(map(len, split)),
            "tokens": sum(len(sentence) for sentences in split for sentence in sentences),
            "entities": sum(len(document.entities) for document in documents),
            **survey(documents),
            "repairs": first_examples(source.repairs),
            "skipped": first_examples(source.skipped),
            "shared": examples_with_places(
                (document, f"{name_of(document, number)} is also in {seen[digest(document.text)]}")
                for number, document in enumerate(documents, start=1)
                if digest(document.text) in seen
            ),
            "lexicon_coverage": lexicon_coverage(documents, words) if words else None,
            "vector_coverage": vector_coverage(documents, with_vectors) if with_vectors else None,
        }
        seen = {digest(document.text): path for document in documents} | seen
        reports.append(report)
    return reports
