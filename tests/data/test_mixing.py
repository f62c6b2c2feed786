"""Several corpora under one set of labels, and the transforms that clean and vary them."""

import re
from random import Random

import pytest
from allennlp.common import Params
from hypothesis import given
from hypothesis import strategies as st

from ner_reasoning import Document
from ner_reasoning.data.mixing.transform import Transform, edited
from ner_reasoning.data.reader import NerDocumentsReader
from ner_reasoning.text.document import Span
from tests.helpers import named, write, write_jsonl


def marked(text):
    """Reads "[PER Anna]" as an entity."""
    document, spans = Document(""), []
    for plain, label, name in re.findall(r"([^[]*)(?:\[(\S+) ([^]]*)\])?", text):
        document.text += plain + name
        if name:
            spans.append(Span(len(document.text) - len(name), len(document.text), label))
    document.add_entities(spans)
    return document


def transformed(text, **settings):
    return Transform.from_params(Params(settings))(marked(text), Random(0))


def read_mixture(tmp_path, *corpora, **settings):
    listed = []
    for number, (texts, corpus) in enumerate(corpora):
        path = write_jsonl(tmp_path / f"{number}.jsonl", [marked(t).to_json() for t in texts])
        listed.append({"path": str(path), "tokens": 1, **corpus})
    instances = NerDocumentsReader().read({"corpora": listed, **settings})
    return [instance["documents"].document for instance in instances]


@given(st.lists(st.tuples(st.text("ab", min_size=1), st.text("xy", min_size=1), st.booleans())))
def test_an_edit_keeps_each_entity_on_its_words(words):
    document = marked("".join(f"[E {old}] " if is_name else f"{old} " for old, _, is_name in words))
    places = [match.span() for match in re.finditer(r"\w+", document.text)]
    changed = edited(document, [(*at, new) for at, (_, new, _) in zip(places, words, strict=True)])
    assert changed.text.split() == [new for _, new, _ in words]
    assert named(changed) == [(new, "E") for _, new, is_name in words if is_name]


def test_a_title_is_trimmed_and_a_bare_one_is_no_name():
    found = transformed(
        "[PER Dr. Berg], [PER Dr.], [ORG Dr. Pepper]",
        type="trim",
        labels=["PER"],
        pattern=r"Dr\. ?",
    )
    assert named(found) == [("Berg", "PER"), ("Dr. Pepper", "ORG")]


def test_relabelling_takes_a_whole_match():
    text = "[LOC French] and [LOC French Guiana]"
    settings = {"type": "relabel", "labels": ["LOC"], "pattern": "French"}
    assert named(transformed(text, **settings)) == [("French Guiana", "LOC")]
    assert named(transformed(text, **settings, to="MISC"))[0] == ("French", "MISC")


def test_a_pattern_marks_only_what_is_free():
    found = transformed("[ORG 1999 Ltd] in 2001", type="mark", label="TIME", pattern=r"\d{4}")
    assert named(found) == [("1999 Ltd", "ORG"), ("2001", "TIME")]


def test_a_vote_follows_the_majority_of_a_names_occurrences():
    text = "[ORG Parent] Parent Parent; [ORG Vale] [PER Vale] [ORG Vale] Vale Valet"
    found = transformed(text, type="document_vote", labels=["PER", "ORG"])
    assert named(found) == [("Vale", "ORG")] * 4


def test_a_name_is_swapped_alike_in_every_mention_and_case(tmp_path):
    settings = {
        "names_file": str(write(tmp_path / "n", "Okoro\n")),
        "people": ["PER"],
        "others": [],
    }
    text = "[PER J. Berg] met [PER BERG] at the Berg in [LOC Oslo]."
    found = transformed(text, type="other_names", rate=1, **settings)
    assert found.text == "J. Okoro met OKORO at the Berg in Oslo."
    assert named(found) == [("J. Okoro", "PER"), ("OKORO", "PER"), ("Oslo", "LOC")]


@pytest.mark.parametrize("kind", ["other_case", "line_breaks", "ocr_noise"])
def test_a_variation_changes_the_text_and_moves_no_entity(kind):
    text = "The lease of [PER Anna Berg] ends, and so does that of [ORG Vale Holdings]. " * 30
    before, after = marked(text), transformed(text, type=kind, rate=1)
    if kind == "other_case" and after.text == before.text:  # Its one line was not drawn.
        after = transformed(text.replace(". ", ".\n"), type=kind, rate=1)
    assert after.text != before.text and after.spans() == before.spans()
    assert transformed(text, type=kind, rate=0).text == before.text


def test_each_corpus_gets_the_mixtures_labels(tmp_path):
    labels = [["^person", "PER"], ["building", "LOC|ORG"], ["", "O"]]
    first, second = read_mixture(
        tmp_path,
        (["[person-actor Anna] saw [building Vale Hall] and [food rice]."], {"labels": labels}),
        (["[ID 42] is due."], {"unmarked": ["TIME"]}),
    )
    assert named(first) == [("Anna", "PER")] and not first.partial
    assert first.alternatives == [Span(9, 18, "LOC"), Span(9, 18, "ORG")]
    assert first.can_judge([Span(9, 13, "LOC"), Span(0, 4, "ORG")]) == [Span(0, 4, "ORG")]
    assert named(second) == [("42", "ID")] and second.partial == {"TIME": 0}


def test_an_entity_is_fitted_to_tokens_and_sentences(tmp_path):
    (document,) = read_mixture(tmp_path, (["[PER Ann]a\n\n[ADDRESS 4 Mill Lane\n\nDerby]"], {}))
    assert named(document) == [("Anna", "PER"), ("4 Mill Lane", "ADDRESS"), ("Derby", "ADDRESS")]


def test_a_corpus_is_repeated_or_cut_to_its_tokens(tmp_path):
    texts = [f"[PER Anna] has {number}" for number in range(4)]
    assert len(read_mixture(tmp_path, (texts, {"tokens": 6}))) == 2
    again = read_mixture(tmp_path, (texts, {"tokens": 24}))
    assert sorted(d.text for d in again) == sorted([marked(t).text for t in texts] * 2)
    (joined,) = read_mixture(tmp_path, (texts, {"join": True}))
    assert named(joined) == [("Anna", "PER")] * 4
