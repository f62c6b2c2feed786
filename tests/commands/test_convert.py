from ner_reasoning import read_documents
from tests.helpers import DEMO, cli, named, write_jsonl


def test_jsonl_to_columns_and_back_keeps_every_entity(tmp_path):
    original = DEMO / "chinese" / "dev.jsonl"
    assert "15 documents, 62 entities" in cli("convert", original, tmp_path / "a.txt.gz").out
    cli("convert", tmp_path / "a.txt.gz", tmp_path / "b.jsonl")
    before, after = read_documents(original), read_documents(tmp_path / "b.jsonl")
    assert list(map(named, after)) == list(map(named, before))


def test_columns_make_room_for_nested_and_misfitting_entities(tmp_path):
    row = {
        "text": "Yahoo! Japan hired Taos",
        "entities": [[0, 12, "O"], [7, 12, "L"], [19, 22, "P"]],
    }
    outcome = cli(
        "convert", write_jsonl(tmp_path / "a.jsonl", [row]), tmp_path / "b", "--scheme", "bmes"
    )
    assert (tmp_path / "b").read_text().replace("\t", " ").split("\n") == [
        "Yahoo B-O O",
        "! M-O O",
        "Japan E-O S-L",
        "hired O O",
        "Tao S-P O",
        "s O O",
        "",
        "",
    ]
    assert "to fit 1 entity" in outcome.err


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link.jsonl").symlink_to(tmp_path / "real.jsonl")
    cli("convert", DEMO / "english" / "dev.jsonl", tmp_path / "link.jsonl")
    assert len(read_documents(tmp_path / "real.jsonl")) == 15
