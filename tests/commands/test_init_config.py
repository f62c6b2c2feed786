import pytest

from tests.helpers import DEMO, cli, config, train, write, write_jsonl


def initialised(tmp_path, *arguments):
    assert cli("init-config", *arguments, "-o", tmp_path / "my.jsonnet").status == 0
    return config(tmp_path / "my.jsonnet")


@pytest.mark.parametrize(
    ("language", "code", "lexicon"),
    [
        ("english", "en", None),
        ("english", "en", "北京\nLake District\n"),
        ("chinese", "zh", None),
        ("chinese", "zh", "北京 1 2\nOslo 3 4\n"),
    ],
)
def test_the_config_trains_as_it_is(tmp_path, language, code, lexicon):
    arguments = ["--train", DEMO / language / "dev.jsonl", "--epochs", 24]
    if lexicon:
        arguments += ["--lexicon", write(tmp_path / 'a "b".txt', lexicon, "gb18030")]
        arguments += ["--vectors", write(tmp_path / "v.txt", "the 1 2 3\n在 4 5 6\n", "gb18030")]
        arguments[1] = write(tmp_path / "训练.jsonl", arguments[1].read_text("utf-8"), "gb18030")
        arguments += ["--encoding", "gb18030"]
    settings = initialised(tmp_path, *arguments)

    run = train(settings, tmp_path / "run")

    assert settings["dataset_reader"]["language"] == code
    assert run.metrics["training_f1-measure-overall"] > 0.55


def test_repeats_choose_the_reasoner_and_nesting_the_groups(tmp_path):
    nested = [[0, 10, "PLACE"], [0, 2, "VICTIM"], [18, 20, "VICTIM"], [21, 25, "ACT"]]
    rows = [{"text": "Li 's shop burnt. Li left.", "entities": nested}] * 3
    model = initialised(tmp_path, "--train", write_jsonl(tmp_path / "a.jsonl", rows))["model"]
    assert model["decoder"]["type"] == "reasoning"
    assert model["label_groups"] == [["VICTIM", "ACT"], ["PLACE"]]


def test_selected_sentences_do_not_switch_the_reasoner_off(tmp_path):
    rows = [{"text": "Li resigned. Li left.", "entities": [[0, 2, "PER"], [13, 15, "PER"]]}] * 3
    selected = {"entities": [[0, 2, "PER"]], "context_after": " It rained."}
    rows += [{"id": f"{n}#0-9", "text": f"Bo won {n}.", **selected} for n in range(99)]
    model = initialised(tmp_path, "--train", write_jsonl(tmp_path / "a.jsonl", rows))["model"]
    assert model["decoder"]["type"] == "reasoning"


def test_splitting_flags_reach_the_reader_and_a_plain_corpus_gets_a_plain_model(tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": "Li won", "entities": [[0, 2, "PER"]]}] * 2)
    flags = ("--abbreviations", "Oy,Ab", "--keep-tokens")
    settings = initialised(tmp_path, "--train", path, "--dev", path, *flags)
    reader = settings["dataset_reader"]
    assert (reader["abbreviations"], reader["keep_tokens"]) == (["Oy", "Ab"], True)
    assert settings["model"]["decoder"]["type"] == "crf" and "label_groups" not in settings["model"]


def test_an_existing_config_is_kept(tmp_path):
    mine = write(tmp_path / "my.jsonnet", "mine")
    assert cli("init-config", "--train", DEMO / "english" / "dev.jsonl", "-o", mine).status == 1
    assert mine.read_text() == "mine"


def test_reading_options_reach_the_config_and_spare_a_utf8_lexicon(tmp_path):
    corpus = write(tmp_path / "a.csv", "surface,form,tag\nZoë,x,B-PER\n\nLi,y,O\n", "cp1252")
    flags = ["--encoding", "cp1252", "--token-column", 0, "--lexicon", write(tmp_path / "w", "Zoë")]
    reader = initialised(tmp_path, "--train", corpus, *flags)["dataset_reader"]
    assert (reader["encoding"], reader["token_column"]) == ("cp1252", 0)
    assert "encoding" not in reader["token_indexers"]["tokens"] and "strict" not in reader
