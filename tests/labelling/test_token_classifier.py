from collections import Counter
from itertools import product

import numpy as np
import pytest
import requests
import transformers

import ner_reasoning
from ner_reasoning import DataError, Document, read_documents
from ner_reasoning.corpus.tags import tags_to_spans
from ner_reasoning.inference.decoding.sections import chunks
from ner_reasoning.inference.decoding.tokens import Tokens
from ner_reasoning.predictors.token_classifier import parse_label_names, posterior_of
from ner_reasoning.text.splitting import Splitter
from tests.helpers import (
    cli,
    demo_texts,
    named,
    texts_file,
)


def test_a_hugging_face_model_labels_as_it_does_in_transformers(tmp_path, classifier):
    short, long = "😀 Anna  Marlow met Quillfeather in Leeds", " ".join(demo_texts("english"))
    texts = texts_file(tmp_path / "in.jsonl", [short, long, ""])

    ner_reasoning.label(texts, tmp_path / "out.jsonl", model=classifier, labels={"MISC": "X"})

    tokenizer = transformers.AutoTokenizer.from_pretrained(classifier, add_prefix_space=True)
    inputs = tokenizer(short.split(), is_split_into_words=True, return_tensors="pt")
    model = transformers.AutoModelForTokenClassification.from_pretrained(classifier)
    tags = model(**inputs).logits[0].argmax(1)
    words = [w for i, w in enumerate(short.split()) if tags[inputs.word_to_tokens(i).start] == 1]
    first, second, blank = read_documents(tmp_path / "out.jsonl")
    assert words and named(first) == [(word, "X") for word in words]
    assert second.entities[-1].end > 0.9 * len(long) and not blank.entities
    assert first.model_labelled == classifier.name and not first.partial


def test_a_classifier_is_a_model_with_thresholds_and_corrections(tmp_path, classifier):
    text = "Anna Marlow met Quillfeather in Leeds and then Tom Oskway in York"
    tagger = ner_reasoning.load(classifier)
    best = named(tagger(text))
    assert set(best) < set(named(tagger.using(threshold=0.01)(text)))
    assert named(tagger.using(threshold=0.5)(text)) == best
    rules = [("never", "MISC", best[0][0]), ("always", "CODE", "and then")]
    corrected = named(ner_reasoning.load(classifier, corrections=rules)(text))
    assert best[0] not in corrected and ("and then", "CODE") in corrected

    (tmp_path / "in.txt").write_text(text)
    outcome = cli("redact", classifier, tmp_path / "in.txt", "-o", "-", "--workers", 1)
    assert "[MISC 1]" in outcome.out and not any(name in outcome.out.split() for name, _ in best)
    with pytest.raises(DataError, match="Hugging Face model cannot be copied"):
        ner_reasoning.correct(classifier, rules, tmp_path / "copy")


def test_a_mistyped_path_is_not_taken_for_a_name_on_the_hub(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs").mkdir()
    for path in ("runs/mine", "base-eng", "gone/model.tar.gz", "gone/labelled.jsonl"):
        with pytest.raises(DataError, match="no such file or folder"):
            ner_reasoning.load(path)


@pytest.mark.parametrize("first", [[0, 1, 0], [0, 0, 1], [1, 0, 0]])
def test_the_probabilities_of_spans_are_those_of_every_tag_sequence(first):
    tags = parse_label_names(["O", "B-PER", "I-PER"])
    probabilities = np.array([first, [0.9, 0.04, 0.06], [1, 0, 0], [0.2, 0.1, 0.7]])
    expected = Counter()
    for path in product(range(3), repeat=4):
        for start, end, _ in tags_to_spans([tags[number] for number in path]):
            expected[start, end] += probabilities[range(4), path].prod()
    tokens = Tokens(next(chunks([Splitter()(Document("a b c d"))])))
    columns, found = posterior_of(probabilities, tags, ["PER"], tokens).likely_entities(0.001)
    assert dict(zip(zip(*columns[:2].tolist(), strict=True), found, strict=True)) == pytest.approx(
        {span: probability for span, probability in expected.items() if probability}
    )


@pytest.mark.parametrize(
    ("names", "tags"),
    [
        (["job title", "e-mail address", "PER"], ["I job title", "I e-mail address", "I PER"]),
        (["B-job title", "I-job title", "[PAD]"], ["B job title", "I job title", "O "]),
        (["PER-B", "S-LOC", "O"], ["B PER", "S LOC", "O "]),
    ],
)
def test_label_names(names, tags):
    assert [" ".join(tag) for tag in parse_label_names(names)] == tags


def test_a_model_that_cannot_be_downloaded_is_named(tmp_path, monkeypatch):
    def unreachable(*arguments, **keywords):
        raise requests.ConnectionError

    monkeypatch.setattr(requests.Session, "request", unreachable)
    texts = texts_file(tmp_path / "in.jsonl", ["Anna Marlow"])
    with pytest.raises(DataError, match=r"some/model is not a folder.*give the folder"):
        ner_reasoning.label(texts, tmp_path / "out.jsonl", model="some/model")
