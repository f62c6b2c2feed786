import ner_reasoning
from ner_reasoning import load, read_documents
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

    cli("select", first_fit / "run", texts, "-n", 30, "--exclude", done, "-o", tmp_path / "o.jsonl")

    chosen = read_documents(tmp_path / "o.jsonl")
    assert sorted(d.text.removesuffix(" Ends.") for d in chosen) == sorted([easy, *new[5:]])
    assert easy in [d.text for d in chosen[-3:]] and all(d.model_labelled for d in chosen)
    assert list(map(named, chosen)) == list(map(named, load(first_fit / "run").pipe(chosen)))


def test_select_tells_mails_with_one_footer_apart(first_fit):
    mails, labelled = (INPUTS / "stress" / f"mail_{name}.jsonl" for name in ("raw", "old"))
    assert len(ner_reasoning.select(first_fit / "run", mails, 20, exclude=labelled)) == 20
