import pytest

from ner_reasoning import DataError
from ner_reasoning.data.reader import NerDocumentsReader
from ner_reasoning.data.vocabulary import NerVocabulary
from tests.helpers import DEMO, named, write, write_jsonl


def documents(path, **options):
    return [instance["documents"].document for instance in NerDocumentsReader(**options).read(path)]


def test_a_corpus_tagged_by_word_becomes_characters(tmp_path):
    (document,) = documents(write(tmp_path / "a.txt", "去 O\n北京 B-LOC\n大学 I-LOC\n"))
    assert document.tokens() == [list("去北京大学")]
    assert named(document) == [("北京大学", "LOC")]


def test_a_seeded_dev_split_shares_no_document_with_training():
    def ids(part, **options):
        spec = {"path": DEMO / "english" / "train.jsonl", "part": part, **options}
        return [document.id for document in documents(spec)]

    assert len(ids("dev")) == 11 and ids("dev") == ids("dev") != ids("dev", seed=1)
    assert sorted(ids("dev") + ids("train")) == [f"train-{n:03}" for n in range(1, 111)]


def test_sentences_get_bioul_tags_and_all_four_enter_the_vocabulary(tmp_path):
    rows = [{"text": "Li Na agreed. Go Li!", "entities": [[0, 5, "PER"], [17, 19, "PER"]]}]
    instances = list(NerDocumentsReader(unit="sentence").read(write_jsonl(tmp_path / "a", rows)))
    tags = [instance["tags"].labels for instance in instances]
    assert tags == [["B-PER", "L-PER", "O", "O"], ["O", "U-PER", "O"]]
    assert [named(i["metadata"]["document"]) for i in instances] == [
        [("Li Na", "PER")],
        [("Li", "PER")],
    ]
    labels = NerVocabulary.from_corpus(instances).get_token_to_index_vocabulary("labels")
    assert set(labels) == {"O", "B-PER", "I-PER", "L-PER", "U-PER"}


def test_entities_that_splitting_cannot_reach_are_kept_and_reported(tmp_path, caplog):
    rows = [
        {
            "id": "x",
            "text": "Tarnwick! Japan hired Taos.",
            "entities": [[0, 15, "O1"], [22, 25, "P"]],
        }
    ]
    (document,) = documents(write_jsonl(tmp_path / "a.jsonl", rows))
    assert named(document) == [("Tarnwick! Japan", "O1"), ("Tao", "P")]
    assert "2 entities are off the token borders" in caplog.text
    assert "'Tao' at 22 of document x" in caplog.text


def test_a_corpus_of_blank_texts_is_empty(tmp_path):
    with pytest.raises(DataError, match="the corpus is empty"):
        documents(write_jsonl(tmp_path / "a.jsonl", [{"text": " "}]))
