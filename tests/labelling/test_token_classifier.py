import pytest
import requests
import transformers

import ner_reasoning
from ner_reasoning import DataError, read_documents
from ner_reasoning.predictors.token_classifier import parse_label_names
from tests.helpers import (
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
    with pytest.raises(DataError, match=r"some/model is not a folder.*give --model the folder"):
        ner_reasoning.label(texts, tmp_path / "out.jsonl", model="some/model")
