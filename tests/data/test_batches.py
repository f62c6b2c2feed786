import pytest
import torch
from allennlp.data import Batch, Instance, Token
from allennlp.data.fields import TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer, TokenCharactersIndexer
from allennlp.data.tokenizers import CharacterTokenizer
from hypothesis import given
from hypothesis import strategies as st

from ner_reasoning.data.batching import TokenBudgetSampler
from ner_reasoning.data.lexicon_indexer import LexiconIndexer
from ner_reasoning.data.reader import NerDocumentsReader
from ner_reasoning.data.tensors import index_sentences
from ner_reasoning.data.vocabulary import NerVocabulary
from tests.helpers import DEMO, layout_of, write


def test_grouped_tensors_equal_those_of_stock_text_fields(tmp_path):
    indexers = {
        "words": SingleIdTokenIndexer(lowercase_tokens=True),
        "framed": SingleIdTokenIndexer(start_tokens=["<s>"]),
        "spelling": TokenCharactersIndexer(min_padding_length=9),
        "framed_spelling": TokenCharactersIndexer(
            character_tokenizer=CharacterTokenizer(start_tokens=["<"]), min_padding_length=9
        ),
        "lexicon": LexiconIndexer(str(write(tmp_path / "w.txt", "met Tao\nDong met Tao\nTao"))),
    }
    sentences = [["Tao"], ["Dong", "met", "Tao"] * 40, ["a", "Dong"], ["met", "Tao", "met"]]
    instances = [Instance({"t": TextField(list(map(Token, s)), indexers)}) for s in sentences]
    vocab = NerVocabulary.from_corpus(instances[:2])
    groups = index_sentences(sentences, indexers, vocab)
    assert [group.rows.tolist() for group in groups] == [[1], [3, 2, 0]]
    for rows, text in groups:
        batch = Batch([instances[row] for row in rows])
        batch.index_instances(vocab)
        torch.testing.assert_close(text, batch.as_tensor_dict()["t"])


@given(st.lists(st.integers(1, 80), min_size=1, max_size=12))
def test_layout_orders_agree_with_torchs_own(lengths):
    layout, flat = layout_of(lengths), torch.randn(sum(lengths), 2)
    sentences = flat.split(lengths)
    for rows, padded, mask in zip(layout.groups, layout.pad(flat), layout.masks, strict=True):
        assert torch.equal(padded[mask], torch.cat([sentences[row] for row in rows]))
    assert torch.equal(layout.unpad(layout.pad(flat)), flat)
    packed = torch.nn.utils.rnn.pack_sequence(sorted(sentences, key=lambda s: -len(s)))
    assert torch.equal(flat[layout.steps.order], packed.data)
    assert layout.steps.sizes == packed.batch_sizes.tolist()


def test_a_document_above_the_budget_gets_its_own_batch():
    instances = [NerDocumentsReader().text_to_instance("a " * n) for n in (3, 4, 20, 5, 5, 1)]
    sampler = TokenBudgetSampler(10, shuffle=False)
    assert sampler.get_batch_indices(instances) == [[0, 1], [2], [3, 4], [5]]
    assert sampler.get_num_batches(instances) == 4


def test_a_long_document_is_cut_into_equal_sections_of_whole_sentences(monkeypatch):
    monkeypatch.setattr("ner_reasoning.inference.decoding.sections.MAX_SECTION_TOKENS", 20)
    reader = NerDocumentsReader()
    instance = reader.text_to_instance("One three. " * 8)
    reader.apply_token_indexers(instance)
    instance.index_fields(NerVocabulary())
    (chunk,) = Batch([instance]).as_tensor_dict()["documents"].chunks
    assert [len(section) for section in chunk.sections] == [12, 12]


def test_vocabulary_ids_do_not_depend_on_the_order_of_instances():
    instances = list(NerDocumentsReader().read(DEMO / "english" / "dev.jsonl"))
    one, other = (NerVocabulary.from_corpus(order) for order in (instances, instances[::-1]))
    assert one.get_vocab_size() > 100
    assert one.get_token_to_index_vocabulary() == other.get_token_to_index_vocabulary()


@pytest.mark.parametrize("token", ["a\r", "a\rb", "a\x0bb", "a\u2028b", "a\x85b", "a\nb", "\ud800"])
def test_odd_tokens_keep_their_ids_through_the_vocabularys_files(tmp_path, token):
    characters = TokenCharactersIndexer(min_padding_length=1)
    reader = NerDocumentsReader({"tokens": SingleIdTokenIndexer(), "characters": characters})
    instance = reader.text_to_instance([Token(token), Token("z")])
    reader.apply_token_indexers(instance)
    vocab = NerVocabulary.from_corpus([instance])
    vocab.save_to_files(tmp_path)
    loaded = NerVocabulary.from_files(tmp_path)
    for namespace in ("tokens", "token_characters"):
        saved = vocab.get_token_to_index_vocabulary(namespace)
        assert loaded.get_token_to_index_vocabulary(namespace) == saved
