import pytest
from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance, Token, Vocabulary
from allennlp.data.fields import TextField

from ner_reasoning.data.lexicon_indexer import LexiconIndexer
from ner_reasoning.data.tensors import by_sentence
from tests.helpers import write


def covering_words(tmp_path, lexicon, tokens, vocabulary_options=None, **options):
    """For each token, its (word, place, length), with a vocabulary of other text."""
    indexer = LexiconIndexer(str(write(tmp_path / "words.txt", lexicon)), **options)
    training = Instance({"tokens": TextField([Token("other")], {"tokens": indexer})})
    vocab = Vocabulary.from_instances([training], **vocabulary_options or {})
    (tmp_path / "words.txt").unlink()
    tensors = by_sentence(indexer, [tokens], vocab)
    rows = zip(*(tensors[key][0].tolist() for key in ("words", "places", "lengths")), strict=True)
    return [
        {
            (vocab.get_token_from_index(w, "lexicon"), p, n)
            for w, p, n in zip(*row, strict=True)
            if w
        }
        for row in rows
    ]


def test_the_papers_example(tmp_path):
    assert covering_words(tmp_path, "北海\n海道\n北海道\n海\n", list("北海道好")) == [
        {("北海", 0, 2), ("北海道", 0, 3)},
        {("北海", 1, 2), ("海道", 0, 2), ("北海道", 1, 3)},
        {("海道", 1, 2), ("北海道", 2, 3)},
        set(),
    ]


def test_english_entries_of_several_words(tmp_path):
    tokens = ["in", "NEW", "York"]
    assert covering_words(tmp_path, "New York\nYork\n", tokens, lowercase_tokens=True) == [
        set(),
        {("new york", 0, 2)},
        {("new york", 1, 2), ("york", 0, 1)},
    ]


def test_a_lexicon_cut_by_the_vocabulary_is_refused(tmp_path):
    with pytest.raises(ConfigurationError, match="max_vocab_size"):
        covering_words(tmp_path, "北海\n海道\n北海道\n", ["北"], {"max_vocab_size": 2})


def test_coverage_is_logged(tmp_path, caplog):
    caplog.set_level("INFO")
    covering_words(tmp_path, "北海\n海道\n", list("北海道很好" * 1000))
    assert "the lexicon covers 3000 of the first 5000 tokens" in caplog.text
