import pytest
from allennlp.commands.evaluate import evaluate_from_archive

from ner_reasoning import DataError, Document, load, read_documents
from ner_reasoning.evaluation.comparison import compare
from ner_reasoning.names.corrections import Corrections
from ner_reasoning.names.known_names import KnownNames
from ner_reasoning.text.document import Span
from ner_reasoning.text.splitting import Splitter
from tests.helpers import ARCHIVE, DEMO, ROOT, load_predictor, named, write

WITH_VECTORS = ROOT / "fixtures" / "archives" / "format1_groups.tar.gz"


@pytest.mark.parametrize("label", ["PER", "LOC"])
def test_a_known_name_is_evidence(cue_run, tmp_path, label):
    for names in ({"Ax": label}, write(tmp_path / "names.tsv", f"\ufeffAx\t{label}\r\n\r\n")):
        assert named(load(cue_run.archive, known_names=names)("see Ax")) == [("Ax", label)]


def test_forcing_overrides_all_but_a_longer_entity_of_the_group():
    groups = [["LOC", "ORG", "PER"], ["X"]]
    names = KnownNames({"Oslo": "LOC", "Li Na": "PER", "Tao": "PER", "Bank": "X"}, groups)
    document = Document("Li Na left Bank of Oslo for Oslo with Tao and Taos")
    document.add_entities([Span(0, 2, "PER"), Span(11, 23, "ORG"), Span(28, 32, "PER")])
    assert named(Corrections(names.rules(), groups)(Splitter()(document))) == [
        ("Li Na", "PER"),
        ("Bank", "X"),
        ("Bank of Oslo", "ORG"),
        ("Oslo", "LOC"),
        ("Tao", "PER"),
    ]


def test_names_that_cannot_take_effect_are_refused(english_run, cue_run, tmp_path):
    with pytest.raises(DataError, match="only the `typed` reasoner"):
        load(english_run.archive, known_names={"elected": "LOC"})
    with pytest.raises(DataError, match=r"line 2: the model knows the types \['LOC', 'PER'\]"):
        load(cue_run.archive, known_names=write(tmp_path / "a.tsv", "Ax\tPER\nBx\tDATE\n"))
    tagger = load(english_run.archive, known_names={"so": "LOC"}, force_known_names=True)
    assert named(tagger("so")) == [("so", "LOC")]


def matched(predictor):
    (sentence,) = predictor.predict_json({"text": "甲乙丙"})["lexicon"]
    return {match["text"] for match in sentence["matches"]}


def test_an_added_word_matches(chinese_run, tmp_path):
    words = write(tmp_path / "more.txt", "乙丙\n")
    assert matched(load_predictor(chinese_run.archive, explain=True)) == set()
    assert matched(load_predictor(chinese_run.archive, explain=True, extra_lexicon=words)) == {
        "乙丙"
    }
    with pytest.raises(DataError, match="line 1: expected 4 numbers, found 0"):
        load(WITH_VECTORS, extra_lexicon=words)


def test_an_added_word_has_its_own_vector(tmp_path):
    words = write(tmp_path / "more.txt", "北京 9 9 9 9\n乙丙 1 2 3 4\n")
    predictor = load_predictor(WITH_VECTORS, explain=True, extra_lexicon=words)
    table = predictor._model.text_field_embedder.token_embedder_tokens.word_vectors.vectors
    ids = [predictor._model.vocab.get_token_index(word, "lexicon") for word in ("北京", "乙丙")]
    assert matched(predictor) == {"乙丙"}
    assert table[ids].tolist() == [[0.5, -1, 0.25, 0], [1, 2, 3, 4]]


def test_new_words_of_an_extended_vocabulary_start_as_unknown(english_run):
    path = str(DEMO / "english" / "test.jsonl")
    plain, extended = (
        evaluate_from_archive(english_run.archive, path, extend_vocab=e) for e in (False, True)
    )
    assert extended["loss"] == pytest.approx(plain["loss"])


def test_evaluate_spreads_as_tag_does():
    path = DEMO / "chinese" / "test.jsonl"
    gold, scores = read_documents(path), {}
    for spreads in (False, True):
        overrides = {"model.tuning": {"spread": spreads}}
        metrics = evaluate_from_archive(ARCHIVE, str(path), cmd_overrides=overrides)
        tagged = list(load(ARCHIVE, spread=spreads).pipe(gold))
        scores[spreads] = compare(gold, tagged)["overall"]["f1"]
        assert metrics["f1-measure-overall"] == pytest.approx(scores[spreads])
    assert scores[True] != scores[False]
