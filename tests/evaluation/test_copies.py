from dataclasses import replace

import pytest

from ner_reasoning import Document, read_documents, score
from ner_reasoning.evaluation.comparison import f1_error, paired_bootstrap, score_unseen
from ner_reasoning.evaluation.copies import copy_groups, related_groups, sketch, split_off_dev
from ner_reasoning.evaluation.coverage import covered_share, hidden_ratio
from ner_reasoning.fitting.folds import fold_numbers
from ner_reasoning.labelling.seen import Checksums
from ner_reasoning.text.document import Span
from tests.helpers import DEMO, INPUTS, write_jsonl

NEWS = read_documents(DEMO / "english" / "train.jsonl")[:30]


def labelled(text, *spans, **more):
    document = Document(text, **more)
    document.add_entities(Span(*span) for span in spans)
    return document


def contract(*parties):
    terms = " ".join(
        f"Clause {number} binds each party for {number * 7} days." for number in range(60)
    )
    text = f"Between {' and '.join(parties)}. {terms}"
    return labelled(text, *((text.index(p), text.index(p) + len(p), "PER") for p in parties))


def test_the_selected_sentences_of_a_document_share_a_group_and_a_fold():
    ids = ["a#0-5", "b#0-5", "a#9-20", "c#1#0-5", "c#2#0-5", "b#7-9"]
    selected = [
        replace(document, id=id, context=("Before.", ""), sentences=[[(0, 1)]])
        for document, id in zip(NEWS, ids, strict=False)
    ]
    wholes = [replace(NEWS[10], id="a#1"), replace(NEWS[11], id="a#2"), NEWS[0]]

    assert related_groups(selected + wholes) == [0, 1, 0, 2, 3, 1, 4, 5, 0]
    folds = fold_numbers(selected)
    assert folds[0] == folds[2] and folds[1] == folds[5] and set(folds) == {0, 1, 2}
    of_one_source = [replace(document, id=f"a#{n}") for n, document in enumerate(selected)]
    assert set(fold_numbers(of_one_source)) == {0, 1, 2}


def test_copies_and_near_copies_share_a_group_and_a_side():
    again = [replace(d, text=d.text.replace(". ", ".\n")) for d in NEWS[:10]]
    nearly = [replace(d, text=f"{d.text} Ends.") for d in NEWS[10:20]]
    documents = NEWS + again + nearly
    assert copy_groups(documents) == [*range(30), *range(20)]
    for seed in range(5):
        train, dev = split_off_dev(documents, 0.3, seed)
        assert {d.text[:25] for d in train}.isdisjoint(d.text[:25] for d in dev)
        assert len(train + dev) == 50


def test_one_template_with_other_names_is_no_copy_and_a_draft_is():
    first, second = contract("Anna Berg", "Tom Ash"), contract("Ida Roth", "Li Wen")
    draft = replace(first, text=f"{first.text} Signed in May.")
    assert copy_groups([first, second, draft, contract("Jo Nash", "Al Pye")]) == [0, 1, 0, 2]


@pytest.mark.parametrize("count", [12, 30])
def test_mails_with_one_footer_are_not_taken_for_each_other(count):
    mails = read_documents(INPUTS / "stress" / "mail_old.jsonl")[:count]
    assert len(set(copy_groups(mails))) >= 0.8 * count
    others = read_documents(INPUTS / "stress" / "mail_new.jsonl")
    known = Checksums().adding(mails)
    assert all(map(known.has, mails)) and not any(map(known.has, others))


def test_the_sketches_of_a_released_archive_still_tell_its_texts():
    known = Checksums(set().union(*(sketch(document.text) for document in NEWS[:20])))
    assert list(map(known.has, NEWS)) == [True] * 20 + [False] * 10


def test_score_leaves_out_what_was_trained_on(tmp_path, caplog):
    rows = [{"text": f"{name} left.", "entities": [[0, 2, "PER"]]} for name in ("Al", "Jo", "Li")]
    gold, train = write_jsonl(tmp_path / "g", rows), write_jsonl(tmp_path / "t", rows[:1])
    found = write_jsonl(tmp_path / "p", [*rows[:2], {**rows[2], "entities": []}])
    assert score(gold, found, train=train)["overall"]["recall"] == 0.5
    assert "1 of its 3 documents are also in" in caplog.text


def test_a_label_that_nobody_marked_counts_in_no_score():
    gold = [labelled("Al in Rome", (0, 2, "PER"), partial={"LOC": 0})]
    plain, more = (
        [labelled("Al in Rome", (0, 2, "PER"))],
        [labelled("Al in Rome", (0, 2, "PER"), (6, 10, "LOC"))],
    )
    assert paired_bootstrap(gold, plain, more, 10, 0)["difference"] == 0
    assert score_unseen(gold, more, [])["precision"] == 1


def test_the_error_of_f1_is_that_of_a_mean_where_f1_is_one():
    """With one entity and one prediction in each document, F1 is the share that is right."""
    gold = [labelled("Al", (0, 2, "PER"))] * 10
    found = gold[:7] + [labelled("Al", (0, 2, "ORG"))] * 3
    assert f1_error(gold, found, range(10)) == pytest.approx((0.7 * 0.3 / 9) ** 0.5)


def test_an_entity_is_covered_only_if_no_letter_of_it_is_bare():
    text = "Anna Berg, Tom Ash and Li met"
    gold = labelled(text, (0, 9, "PER"), (11, 18, "PER"), (23, 25, "PER"))
    gold.sentences = [[(0, 4), (5, 9), (9, 10), (11, 14), (15, 18), (19, 22), (23, 25), (26, 29)]]
    found = labelled(text, (0, 4, "PER"), (5, 9, "LOC"), (11, 14, "PER"), (19, 29, "ORG"))
    assert covered_share([gold], [found]) == 2 / 3
    assert hidden_ratio([gold], [found]) == 6 / 5
