"""Downloads a public corpus."""

import hashlib
import os
import sys
import tempfile
from pathlib import Path

import pooch

from ner_reasoning.corpus.public_corpora import LICENSED, PUBLIC
from ner_reasoning.files.encodings import read_unchecked_text
from ner_reasoning.files.saving import write_file
from ner_reasoning.text.errors import DataError

GITHUB = "https://raw.githubusercontent.com"


def get_data(name: str, mirror: str = GITHUB) -> list[Path]:
    """Gives the corpus's files in the folder NER_DATA, and downloads those that are missing."""
    folder = Path(os.environ.get("NER_DATA") or "data", name)
    if name in LICENSED:
        raise DataError(
            f"{LICENSED[name]}, so it is not downloaded. Put your own copy, in any form that"
            f" check-data reads, in {folder} as train.txt.gz, dev.txt.gz and test.txt.gz"
        )
    corpus, files = PUBLIC[name], []
    for split, (path, checksum) in corpus.files.items():
        files.append(target := folder / f"{split}.txt.gz")
        if not target.exists():
            content = _download(f"{mirror.rstrip('/')}/{corpus.commit}/{path}", checksum)
            write_file(target, [content.decode("utf-8")])
        elif (
            hashlib.sha256(read_unchecked_text(target).encode(errors="replace")).hexdigest()
            != checksum
        ):
            raise DataError(f"{target}: this is not the published file; move it away to download")
    return files


def _download(url: str, checksum: str) -> bytes:
    pooch.get_logger().setLevel("WARNING")
    with tempfile.TemporaryDirectory() as folder:
        try:
            saved = pooch.retrieve(url, checksum, path=folder, progressbar=sys.stderr.isatty())
        except (OSError, ValueError) as error:
            raise DataError(f"{url}: the download failed: {error}") from None
        return Path(saved).read_bytes()
