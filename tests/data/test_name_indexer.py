import pytest
import torch
from allennlp.data import Batch, Instance, Token, Vocabulary
from allennlp.data.fields import TextField

from ner_reasoning.data.name_indexer import NameIndexer
from ner_reasoning.modules.token_embedders.name_embedder import NameListEmbedder
from tests.helpers import write


def test_a_token_has_its_types_place_and_case_and_a_name_is_hidden_whole(tmp_path):
    path = write(tmp_path / "a.tsv", "A B C\tx\nDd\tx\nDd\ty\n".replace("A B C", "Aa Bb Cc"))
    tokens = list(map(Token, ["Aa", "Bb", "Cc", "no", "dd", "Aa", "Bb", "Cc"]))
    batch = Batch([Instance({"text": TextField(tokens, {"n": NameIndexer(str(path))})})])
    batch.index_instances(vocab := Vocabulary.from_instances(batch))
    inputs = batch.as_tensor_dict()["text"]["n"]
    embedder = NameListEmbedder(vocab, 3, name_dropout=0.4)
    table = embedder.kinds.weight
    expected = torch.stack([*table[5:8], table[0], table[4] + table[12], *table[5:8]])
    torch.testing.assert_close(embedder.eval()(**inputs)[0], expected)

    shown = torch.cat([embedder.train()(**inputs).any(-1) for _ in range(300)])
    assert (shown[:, [0, 1, 2, 5, 6, 7]] == shown[:, :1]).all()
    assert shown[:, 0].float().mean() == pytest.approx(0.6, abs=0.1)


def test_ids_are_saved_in_the_vocabulary(tmp_path):
    indexer = NameIndexer(str(write(tmp_path / "a.csv", "name,type,id\nAa,x,Q1\nBb,x,\n")))
    vocab = Vocabulary.from_instances([Instance({"text": TextField([Token("a")], {"n": indexer})})])
    assert sorted(indexer.names(vocab).names) == [("Aa", "x", "Q1"), ("Bb", "x", "")]
