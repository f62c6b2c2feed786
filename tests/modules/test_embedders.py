from collections import Counter, defaultdict

import pytest
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance, Token, Vocabulary
from allennlp.data.fields import TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer
from allennlp.modules import TokenEmbedder

from ner_reasoning.data.case_indexer import WordCaseIndexer
from ner_reasoning.data.lexicon_indexer import LexiconIndexer
from ner_reasoning.data.tensors import by_sentence
from ner_reasoning.data.vocabulary import NerVocabulary
from ner_reasoning.modules.token_embedders.character_cnn import CharacterCnn
from ner_reasoning.modules.token_embedders.pass_policy import PassPolicy
from ner_reasoning.modules.token_embedders.word_vectors import WordVectors
from tests.helpers import assert_same_values_and_gradients, randomised, trained, write

WORDS = {"北海": [1, 0, 2], "海道": [0, 1, -1], "北海道": [1, 1, 0], "气候": [-2, 0, 1]}
SENTENCES = ["北海道气候多变", "去北海", "好"]


def vocabulary_of(sentences, indexer, **arguments):
    fields = (TextField(list(map(Token, words)), {"tokens": indexer}) for words in sentences)
    return NerVocabulary.from_corpus((Instance({"tokens": f}) for f in fields), **arguments)


def memory_and_input(tmp_path, has_vectors, sentences=SENTENCES, **settings):
    lines = [f"{word} {' '.join(map(str, vector))}\n" for word, vector in WORDS.items()]
    path = str(write(tmp_path / "words.txt", "".join(lines)))
    indexer = LexiconIndexer(path)
    vocab = vocabulary_of(sentences, indexer)
    params = {
        "type": "lexicon_memory",
        "embedding": {"type": "embedding", "embedding_dim": 4},
        "word_dim": 3,
        "pretrained_file": path if has_vectors else None,
        **settings,
    }
    memory = randomised(TokenEmbedder.from_params(Params(params), vocab=vocab))
    return memory, by_sentence(indexer, list(map(list, sentences)), vocab)


def loop_memory(memory, sentence, ids, passes, has_vectors):
    """AMMNHT eq. 1 to 4."""
    characters, rows = memory.embedding.weight[ids[: len(sentence)]], []

    def vector(start, end):
        if has_vectors:
            return torch.tensor(WORDS[sentence[start:end]]).double()
        first, mean, last = memory.word_vectors.projection(characters[start:end]).chunk(3, dim=1)
        length = memory.word_vectors.lengths.weight[end - start - 1]
        return (first[0] + mean.mean(0) + last[-1] + length).tanh()

    for i, character in enumerate(characters):
        covering = [(s, e) for s in range(i + 1) for e in range(i + 1, len(sentence) + 1)]
        covering = [(s, e) for s, e in covering if sentence[s:e] in WORDS]
        by_place = len(memory.updates) == 3
        begun, ended = [w for w in covering if w[0] == i], [w for w in covering if w[1] == i + 1]
        inside = [word for word in covering if word not in begun + ended]
        queries, outputs = memory.first_query(character).chunk(len(memory.updates)), [character]
        for own, m, update in zip(
            [begun, inside, ended] if by_place else [covering], queries, memory.updates, strict=True
        ):
            words = [vector(*word) for word in own]
            for _ in range(passes):
                total = sum((word @ m).exp() for word in words)
                u = sum(((word @ m).exp() / total * word for word in words), torch.zeros_like(m))
                m = update(torch.cat([m, u])).relu() + (m if by_place else 0)
            outputs.append(m)
        rows.append(torch.cat(outputs))
    return torch.stack(rows)


@pytest.mark.parametrize("has_vectors", [True, False])
@pytest.mark.parametrize("passes", [1, 3])
@pytest.mark.parametrize("by_place", [False, True])
def test_memory_equals_the_loop(tmp_path, passes, has_vectors, by_place):
    memory, inputs = memory_and_input(tmp_path, has_vectors, passes=passes, by_place=by_place)
    pairs = zip(SENTENCES, inputs["tokens"], strict=True)
    expected = torch.cat([loop_memory(memory, *pair, passes, has_vectors) for pair in pairs])
    actual = memory(**inputs)[inputs["tokens"] != 0]
    assert_same_values_and_gradients(actual, expected, trained(memory))


def test_each_sentence_of_a_batch_gets_its_own_number_of_passes(tmp_path):
    memory, inputs = memory_and_input(tmp_path, True, SENTENCES * 4, policy={"max_passes": 3})
    memory.policy.is_pretraining = True
    traces = []
    actual = memory(**inputs, traces=traces)[inputs["tokens"] != 0]
    passes = traces[0].choices.passes.tolist()
    assert set(passes) == {1, 2, 3}
    rows = zip(SENTENCES * 4, inputs["tokens"], passes, strict=True)
    torch.testing.assert_close(actual, torch.cat([loop_memory(memory, *row, True) for row in rows]))


@pytest.mark.parametrize("has_vectors", [True, False])
def test_a_batch_with_no_match_gives_finite_values_and_gradients(tmp_path, has_vectors):
    memory, inputs = memory_and_input(tmp_path, has_vectors, ["你好"])
    output = memory(**inputs)
    output.sum().backward()
    expected = loop_memory(memory, "你好", inputs["tokens"][0], 2, has_vectors)
    torch.testing.assert_close(output[0], expected)
    assert all(parameter.grad.isfinite().all() for parameter in trained(memory))


def test_a_policy_that_nobody_rewards_is_refused(tmp_path):
    memory, inputs = memory_and_input(tmp_path, True, policy={"max_passes": 3})
    with pytest.raises(ConfigurationError, match="gives no reward"):
        memory(**inputs)


@pytest.mark.parametrize("baseline", [False, True])
def test_policy_equals_eq_5_to_7(baseline):
    policy = randomised(PassPolicy(3, max_passes=4, weight=0.1, baseline=baseline)).float().eval()
    policy.mean_reward.fill_(0.25)
    embedded, mask = torch.randn(2, 3, 3), torch.tensor([[True] * 3, [True, False, False]])
    states = torch.stack([embedded[0].max(0).values, embedded[1, 0]])
    best, actions = policy.scorer(states).softmax(1).max(1)
    rewards = torch.tensor([1.0, 0.5])

    choices = policy(embedded, mask)
    assert choices.passes.tolist() == (actions + 1).tolist()
    expected = -0.1 * (best.log() * (rewards - 0.25 * baseline)).sum()
    torch.testing.assert_close(policy.loss(choices, rewards), expected)


def test_character_cnn_equals_a_convolution_of_each_word_alone():
    vocab = Vocabulary(tokens_to_add={"token_characters": list("abcd")})
    cnn = randomised(CharacterCnn(vocab, embedding_dim=3, num_filters=4))
    words = [[2], [3, 4], [5, 2, 3, 4], []]
    padded = torch.tensor([word + [0] * (5 - len(word)) for word in words])
    kernel = cnn.filters.weight.view(4, 3, 3).transpose(1, 2)
    rows = [
        torch.conv1d(cnn.embedding(torch.tensor([[0, *word, 0]])).mT, kernel, cnn.filters.bias)
        for word in words[:3]
    ]
    expected = torch.cat([*(row.amax(2) for row in rows), torch.zeros(1, 4).double()])
    assert_same_values_and_gradients(cnn(padded[None])[0], expected, cnn.parameters())


def test_a_word_that_training_never_saw_keeps_its_vector(tmp_path):
    path = str(write(tmp_path / "vectors.txt", "cat 1 2\nowl 3 4\n"))
    vocab = vocabulary_of([["cat", "dog"]], SingleIdTokenIndexer(), vector_files={"tokens": path})
    embedder = WordVectors(vocab, 2, path)
    ids = torch.tensor([vocab.get_token_index(word) for word in ("cat", "owl")])
    embedder(ids).sum().backward()
    torch.optim.SGD(embedder.parameters(), lr=1).step()
    assert embedder(ids).tolist() == [[0, 1], [3, 4]]


def test_word_case_tells_four_classes():
    counts = defaultdict(Counter)
    for word in ("the", "3", "北京", "NATO", "U.S.", "London", "McKay", "iPhone"):
        WordCaseIndexer().count_vocab_items(Token(word), counts)
    assert counts["cases"] == {"none": 3, "all": 2, "first": 2, "inner": 1}
