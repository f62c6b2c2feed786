import pytest
import torch
from allennlp.data import Batch, Instance, Token, Vocabulary
from allennlp.data.fields import TextField

from ner_reasoning import DataError
from ner_reasoning.data.name_indexer import NameIndexer
from ner_reasoning.lexicon.name_list import Name, NameList, read_names
from ner_reasoning.modules.token_embedders.name_list import NameListEmbedder
from tests.helpers import write


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.tsv", "Acme, Inc.\tfirm\n北京\tcity\n", "utf-8"),
        ("a.txt", "Acme, Inc. \t firm\t12\r\n\r\n北京\tcity\t3", "utf-16"),
        ("a.csv", '"Acme, Inc.",firm\n北京,city\n', "utf-8-sig"),
        ("a.csv", "id;Type;Name\n1;firm;Acme, Inc.\n2;city;北京\n", "utf-8"),
    ],
)
def test_a_list_as_people_save_it(tmp_path, name, content, encoding):
    names = read_names(write(tmp_path / name, content, encoding))
    assert names == [("Acme, Inc.", "firm"), ("北京", "city")]


def test_a_list_with_no_types(tmp_path):
    names = read_names(write(tmp_path / "a.txt", "Acme, Inc.\nOslo\n"))
    assert names == [("Acme, Inc.", "NAME"), ("Oslo", "NAME")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Oslo\tcity\nBergen\n", "line 2: expected a name and its type"),
        ("Oslo\tcity\n\tcity\n", "line 2: expected a name and its type"),
        ("name,type\n", "a header and no names"),
        ("\n", "the file is empty"),
        ("".join(f"Smith, J{n}\n" for n in range(30)), "the second column cannot be theirs"),
    ],
)
def test_a_bad_list(tmp_path, content, message):
    with pytest.raises(DataError, match=f"a.txt.*{message}"):
        read_names(write(tmp_path / "a.txt", content))


def test_the_lists_own_case_wins_and_then_the_longest():
    listed = [("New York", "city"), ("York", "city"), ("York", "duke"), ("The York", "pub")]
    names = NameList(map(Name._make, [*listed, ("广州", "city")]))
    found = names.find(
        ["New", "York", ",", "the", "York", ",", "NEW", "YORK", ",", "Yorkshire", "廣", "州"]
    )
    assert [(m.start, m.end, m.types, m.has_its_case) for m in found] == [
        (0, 2, ["city"], True),
        (4, 5, ["city", "duke"], True),
        (6, 8, ["city"], False),
        (10, 12, ["city"], True),
    ]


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
