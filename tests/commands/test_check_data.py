import json

from tests.helpers import cli, write, write_jsonl


def test_counts_and_findings(tmp_path):
    twice = {"text": "Tao met Tao.\n\nTaos left.", "entities": [[0, 3, "PER"], [14, 17, "LOC"]]}
    rows = [twice, twice, {"id": "long", "text": "so " * 40 + "."}]
    train = write_jsonl(tmp_path / "train.jsonl", rows)
    dev = write(tmp_path / "dev.txt", "so B-X\n" * 40 + ". I-Y\n\n北京 O\n")
    words = write(tmp_path / "words.txt", "tao\nmet tao\n")
    plain = write_jsonl(tmp_path / "plain.jsonl", [{"text": "Li", "entities": [[0, 2, "PER"]]}])
    arguments = ("check-data", plain, train, dev, "--lexicon", words, "--vectors", words)

    _, first, second = json.loads(cli(*arguments, "--json").out)

    assert [first[key] for key in ("documents", "sentences", "tokens", "entities")] == [3, 5, 55, 4]
    assert first["labels"] == {"PER": 2, "LOC": 2}
    assert first["unreachable"]["examples"] == [f"document {n}: 'Tao' at 14" for n in (1, 2)]
    assert first["duplicates"]["examples"] == ["document 2 repeats document 1"]
    assert first["length_outliers"]["examples"][0].startswith("document long: a sentence of 41")
    assert (
        first["inconsistent"]["examples"][0] == "document 1: 'Tao' is {'PER': 1, 'O': 1, 'LOC': 1}"
    )
    assert first["lexicon_coverage"] == {"tokens": 6 / 55, "entities": 0.5}
    assert first["vector_coverage"] == {"tokens": 4 / 55, "words": 1 / 6}
    assert (second["scheme"], second["tokens"], second["repairs"]["count"]) == ("IOB2", 42, 1)
    assert second["shared"]["examples"] == [f"document 1 is also in {train}"]
    assert "3 documents, 5 sentences, 55 tokens, 4 entities" in cli(*arguments).out
