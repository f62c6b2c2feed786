"""Builds a vocabulary whose ids do not depend on the order in which instances arrive."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Optional

from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance, Vocabulary

from ner_reasoning.evaluation.copies import related_groups
from ner_reasoning.names.word_lists import read_entries
from ner_reasoning.text.document import Document

# Stands between the words seen in training and those that only a vector file has.
END_OF_TRAINING_WORDS = "@@END_OF_TRAINING_WORDS@@"


@Vocabulary.register("ner_vocabulary", constructor="from_corpus")
class NerVocabulary(Vocabulary):
    """Sorts by count, then by text: `--recover` builds the vocabulary again and needs the same ids.

    `vector_files` maps a namespace to a vector file, all of whose words are added to it.
    `private` names the namespaces that take no word which only one document has.
    """

    @classmethod
    def from_corpus(
        cls,
        instances: Iterable[Instance],
        vector_files: Optional[dict[str, str]] = None,
        min_count: Optional[dict[str, int]] = None,
        encoding: Optional[str] = None,
        private: Optional[list[str]] = None,
        tokens_to_add: Optional[dict[str, list[str]]] = None,
    ) -> "NerVocabulary":
        counts: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        for namespace, tokens in (tokens_to_add or {}).items():
            counts[namespace].update(dict.fromkeys(tokens, 1))
        count_instances(instances, counts, private or ())
        # Vocabulary's own sort by count is stable, so this order breaks its ties.
        counter = {namespace: dict(sorted(items.items())) for namespace, items in counts.items()}
        vocab = cls(counter, min_count=min_count)
        for namespace, path in (vector_files or {}).items():
            words = [entry.word for entry in read_entries(path, encoding) if entry.word]
            vocab.add_tokens_to_namespace([END_OF_TRAINING_WORDS, *words], namespace)
        return vocab


def count_instances(
    instances: Iterable[Instance], counts: dict[str, dict[str, int]], private: Sequence[str]
) -> None:
    """Adds to `counts`. A word that only one document has may be a name, and an archive would give
    it away, so the `private` namespaces leave it out. One character gives nothing away.
    """
    sections: dict[Optional[str], list[Document]] = defaultdict(list)  # A place is the key.
    # A namespace and a word are the key.
    places: dict[tuple[str, str], set[Optional[str]]] = defaultdict(set)
    totals: Counter[tuple[str, str]] = Counter()
    before = {namespace: counts[namespace] for namespace in private}
    for instance in instances:
        counts.update({namespace: defaultdict(int) for namespace in private})
        instance.count_vocab_items(counts)
        if not private:
            continue
        if "documents" not in instance.fields:
            raise ConfigurationError("`private` needs `ner_documents` with the unit `document`")
        section = instance["documents"].document
        sections[section.place].append(section)
        for namespace in private:
            for word, count in counts[namespace].items():
                places[namespace, word].add(section.place)
                totals[namespace, word] += count
    counts.update(before)

    # The drafts of one contract count as one document, and so do the sentences selected from it.
    wholes = [
        Document(" ".join(section.text for section in each), id=each[0].id, context=each[0].context)
        for each in sections.values()
    ]
    groups = dict(zip(sections, related_groups(wholes), strict=True))
    for (namespace, word), found in places.items():
        if len(word) == 1 or len({groups[place] for place in found}) > 1:
            counts[namespace][word] += totals[namespace, word]
