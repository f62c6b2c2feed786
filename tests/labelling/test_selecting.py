import json
from xml.etree import ElementTree

import ner_reasoning
from ner_reasoning import Document, load, read_documents
from ner_reasoning.inference.decoding.uncertainty import uncertainties
from tests.helpers import (
    DEMO,
    INPUTS,
    cli,
    demo_texts,
    named,
    read_jsonl,
    texts_file,
    write_jsonl,
)

ENGLISH = DEMO / "english"


def test_select_takes_the_doubtful_once_and_nothing_that_is_labelled(tmp_path, first_fit):
    old, new = demo_texts("english", "train")[:60], demo_texts("english")
    easy = "it was the one that they had, and it was not the last."
    texts = texts_file(
        tmp_path / "in.jsonl", [*old, easy, *new, *(f"{text} Ends." for text in new)]
    )
    done = write_jsonl(tmp_path / "done.jsonl", read_jsonl(ENGLISH / "test.jsonl")[:5])

    flags = ("-n", 30, "--whole-documents", "--exclude", done, "-o", tmp_path / "o.jsonl")
    cli("select", first_fit / "run", texts, *flags)

    chosen = read_documents(tmp_path / "o.jsonl")
    assert sorted(d.text.removesuffix(" Ends.") for d in chosen) == sorted([easy, *new[5:]])
    assert easy in [d.text for d in chosen[-3:]] and all(d.model_labelled for d in chosen)
    assert list(map(named, chosen)) == list(map(named, load(first_fit / "run").pipe(chosen)))


def test_select_tells_mails_with_one_footer_apart(first_fit):
    mails, labelled = (INPUTS / "stress" / f"mail_{name}.jsonl" for name in ("raw", "old"))
    chosen = ner_reasoning.select(
        first_fit / "run", mails, 20, whole_documents=True, exclude=labelled
    )
    assert len(chosen) == 20


def test_the_sentences_with_most_uncertainty_come_with_their_context_and_labels(
    tmp_path, first_fit
):
    texts, tagger = demo_texts("english"), load(first_fit / "run")
    ranked = []
    for number, text in enumerate(texts):
        split = tagger.backend.splitter(Document(text))
        for tokens, uncertainty in zip(
            split.sentences, *uncertainties(tagger.backend, [split]), strict=True
        ):
            ranked.append((-uncertainty / (10 + len(tokens)), number, tokens[0][0], tokens[-1][1]))

    file = texts_file(tmp_path / "in.jsonl", texts + texts)
    chosen = ner_reasoning.select(first_fit / "run", file, 4)

    assert any(sentence.entities for sentence in chosen)
    for sentence, (_, number, start, end) in zip(chosen, sorted(ranked)[:4], strict=True):
        text = texts[number]
        assert sentence.text == text[start:end]
        if sentence.text == text:  # A document of one sentence stays as it is.
            assert (sentence.id, sentence.context) == (number, ("", ""))
        else:
            assert sentence.id == f"{number}#{start}-{end}"
            assert sentence.context == (text[:start][-300:], text[end:][:300])
        inside = [e for e in tagger(text).entities if start <= e.start < end]
        assert sentence.spans() == [(e.start - start, e.end - start, e.label) for e in inside]


def test_a_sentence_is_shown_in_its_context_and_offered_once(tmp_path, first_fit):
    file = texts_file(tmp_path / "in.jsonl", demo_texts("english"))
    first = ner_reasoning.select(first_fit / "run", file, 5, tmp_path / "next.jsonl")
    ner_reasoning.convert(tmp_path / "next.jsonl", tmp_path / "tasks.json", to="label-studio")

    shown = ElementTree.parse(tmp_path / "tasks.json.xml").iter("Text")
    keys = [tag.get("value").removeprefix("$") for tag in shown]
    tasks = json.loads((tmp_path / "tasks.json").read_bytes())
    for task, sentence in zip(tasks, first, strict=True):
        before, after = sentence.context
        assert [task["data"][key] for key in keys] == [before, sentence.text, after]
    back = read_documents(tmp_path / "tasks.json")
    assert [(d.text, named(d)) for d in back] == [(d.text, named(d)) for d in first]
    second = ner_reasoning.select(first_fit / "run", file, 5, exclude=tmp_path / "tasks.json")
    assert len({sentence.text for sentence in first + second}) == 10
