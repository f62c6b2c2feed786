"""The shipped `base-en`, as a user meets it."""

import subprocess
import sys

from ner_reasoning import Redactor, load
from tests.helpers import ROOT, assert_same_entities, named

LETTER = """Dear Ms Okafor,

The Tenant, Anna Berg, lives at 4 Mill Lane, Derby, and works for Norvane Logistics Ltd.
Her passport number is X4471902. She did not pay the Landlord on 3 May 2021.
"""
EXPECTED = [
    ("Okafor", "PER"),
    ("Anna Berg", "PER"),
    ("4 Mill Lane, Derby", "ADDRESS"),
    ("X4471902", "ID"),
    ("3 May 2021", "TIME"),
]


def test_it_finds_names_and_takes_no_title_or_role_for_one():
    found = named(load("base-en")(LETTER))
    assert set(EXPECTED) <= set(found)
    others = [(text.rstrip("."), label) for text, label in set(found) - set(EXPECTED)]
    assert [each for each in others if each[1] != "MISC"] == [("Norvane Logistics Ltd", "ORG")]


def test_a_documents_entities_do_not_depend_on_its_batch():
    tagger = load("base-en")
    assert_same_entities([tagger(LETTER)], list(tagger.pipe(["Call Bo.", LETTER]))[1:])


def test_its_commands_need_no_torch_and_no_network(tmp_path):
    program = """if True:
        import socket, sys, ner_reasoning_launcher
        sys.modules.update(dict.fromkeys(["torch", "allennlp", "transformers", "onnx", "spacy"]))
        socket.socket.connect = None
        sys.exit(ner_reasoning_launcher.main())
    """
    (letter := tmp_path / "letter.txt").write_text(LETTER)
    arguments = ["redact", "base-en", letter, "-o", tmp_path / "copy.txt"]
    subprocess.run([sys.executable, "-c", program, *arguments], check=True, cwd=ROOT)
    copy = (tmp_path / "copy.txt").read_text()
    assert "Berg" not in copy and "X4471902" not in copy and "did not pay the Landlord" in copy


def test_the_same_weights_open_in_torch_for_further_training():
    from ner_reasoning.inference.tagging.settings import Settings
    from ner_reasoning.inference.tagging.tagger import Tagger
    from ner_reasoning.loading import archive_backend

    in_torch = Tagger(archive_backend("base-en", "cpu"), Settings())
    assert set(EXPECTED) <= set(named(in_torch(LETTER)))


def test_a_verb_that_opens_a_sentence_stays():
    assert (
        Redactor("base-en").redact("Tell Anna Berg that I dont know.")
        == "Tell [PER 1] that I dont know."
    )
