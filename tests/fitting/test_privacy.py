"""What a run's folder, its archive and its export give away."""

import tarfile

import pytest

import ner_reasoning
from tests.helpers import DEMO, cli, read_jsonl, write, write_jsonl

SECRETS = ("quarnbeck", "voxley", "zemblin", "hidden-client")


@pytest.fixture(scope="module")
def run(tmp_path_factory, tiny_roberta):
    root = tmp_path_factory.mktemp("hidden-client")
    text = "Ottilie Quarnbeck met the auditors on Monday, and wrote to voxley about the long delay."
    draft = {"text": text, "entities": [[0, 17, "PER"], [2, 5, "ORG"]]}
    rows = [*read_jsonl(DEMO / "english" / "dev.jsonl"), draft, {**draft, "text": f"{text} Ends."}]
    for number, text in enumerate(["They saw zemblin on a train.", "Nobody paid zemblin."]):
        rows.append(
            {"id": f"letter#{number}", "text": text, "entities": [], "context_before": "Dear Sir,"}
        )
    (root / "encoder").symlink_to(tiny_roberta)
    lists = {"lexicon": write(root / "words.txt", "Leeds\n"), "names": write(root / "n", "Leeds\n")}
    corpus = write_jsonl(root / "a.jsonl", rows)
    ner_reasoning.fit(
        corpus, root / "run [2]", encoder=root / "encoder", preset="fast", epochs=1, **lists
    )
    ner_reasoning.export(root / "run [2]", root / "export")
    return root


def found_in(content, secrets):
    return [secret for secret in secrets if secret.encode() in content.lower()]


def test_an_archive_and_an_export_hold_no_name_of_one_document_and_no_path(run):
    with tarfile.open(run / "run [2]" / "model.tar.gz") as tar:
        assert {(member.uname, member.uid) for member in tar} == {("", 0)}
        assert "seen.json" not in tar.getnames()
        content = b"".join(tar.extractfile(member).read() for member in tar if member.isfile())
        words = tar.extractfile("vocabulary/tokens.txt").read().split()
    assert b"the" in words and not found_in(content, SECRETS)
    assert not found_in((run / "export" / "export.json").read_bytes(), SECRETS)


def test_only_the_private_folder_quotes_the_documents(run):
    def contents(folder):
        return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())

    assert not found_in(contents(run / "run [2]"), SECRETS[:2])
    assert found_in((run / "run [2].private" / "report.html").read_bytes(), SECRETS[:1])
    assert (run / "run [2].private").stat().st_mode & 0o077 == 0


def test_train_leaves_no_path_or_login_in_its_archive(run):
    flags = ("--train", run / "a.jsonl", "--names", run / "n", "--epochs", 1)
    assert cli("init-config", *flags, "-o", run / "my.jsonnet").status == 0
    assert cli("train", run / "my.jsonnet", "-s", run / "trained").status == 0
    with tarfile.open(run / "trained" / "model.tar.gz") as tar:
        assert {member.uname for member in tar} == {""}
        assert not found_in(tar.extractfile("config.json").read(), SECRETS)
    assert "PER" in ner_reasoning.load(run / "trained" / "model.tar.gz").labels
