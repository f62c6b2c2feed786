"""A vocabulary whose ids do not depend on the order in which instances arrive."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Optional

from allennlp.data import Instance, Vocabulary

from ner_reasoning.lexicon.files import read_entries

# Stands between the words seen in training and those that only a vector file has.
END_OF_TRAINING_WORDS = "@@END_OF_TRAINING_WORDS@@"


@Vocabulary.register("ner_vocabulary", constructor="from_corpus")
class NerVocabulary(Vocabulary):
    """Sorts by count, then by text: `--recover` builds the vocabulary again and needs the same ids.

    `vector_files` maps a namespace to a vector file, all of whose words are added to it.
    """

    @classmethod
    def from_corpus(
        cls,
        instances: Iterable[Instance],
        vector_files: Optional[dict[str, str]] = None,
        min_count: Optional[dict[str, int]] = None,
        encoding: Optional[str] = None,
    ) -> "NerVocabulary":
        counts: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
        for instance in instances:
            instance.count_vocab_items(counts)
        # Vocabulary's own sort by count is stable, so this order breaks its ties.
        counter = {namespace: dict(sorted(items.items())) for namespace, items in counts.items()}
        vocab = cls(counter, min_count=min_count)
        for namespace, path in (vector_files or {}).items():
            words = [entry.word for entry in read_entries(path, encoding) if entry.word]
            vocab.add_tokens_to_namespace([END_OF_TRAINING_WORDS, *words], namespace)
        return vocab
