"""`get-data`: download a public corpus into NER_DATA."""

import argparse
import gzip
import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import requests
from tqdm import tqdm

from ner_reasoning.commands.options import add_command
from ner_reasoning.corpus.catalogue import LICENSED, PUBLIC
from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.writing import write_file

_MOST_BYTES = 50_000_000


def add_parser(subparsers: Any) -> None:
    summary = "Download a public corpus into the folder NER_DATA (by default, data)."
    parser = add_command(subparsers, "get-data", summary, "wikigold")
    parser.add_argument("name", metavar="NAME", choices=[*PUBLIC, *LICENSED], help="%(choices)s")
    parser.add_argument("--mirror", default="https://raw.githubusercontent.com", help="a base URL")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    folder = Path(os.environ.get("NER_DATA") or "data", args.name)
    if args.name in LICENSED:
        raise DataError(
            f"{LICENSED[args.name]}, so it is not downloaded. Put your own copy, in any form that"
            f" check-data reads, in {folder} as train.txt.gz, dev.txt.gz and test.txt.gz"
        )
    corpus = PUBLIC[args.name]
    print(f"{args.name}: labelled by {corpus.labelled_by}. Terms: {corpus.terms}.")
    for split, (path, checksum) in corpus.files.items():
        target = folder / f"{split}.txt.gz"
        if not target.exists():
            content = _download(f"{args.mirror.rstrip('/')}/{corpus.commit}/{path}", checksum)
            write_file(target, [content.decode("utf-8")])
        elif not _has_checksum(target, checksum):
            raise DataError(f"{target}: this is not the published file; move it away to download")
        print(target)


def _download(url: str, checksum: str) -> bytes:
    content = bytearray()
    try:
        with (
            requests.get(url, stream=True, timeout=60) as response,
            tqdm(desc=url.rpartition("/")[2], unit="B", unit_scale=True, disable=None) as progress,
        ):
            response.raise_for_status()
            for chunk in response.iter_content(1 << 16):
                content += chunk
                progress.update(len(chunk))
                if len(content) > _MOST_BYTES:
                    break
    except requests.RequestException as error:
        raise DataError(f"{url}: the download failed: {error}") from None
    if hashlib.sha256(content).hexdigest() != checksum:
        raise DataError(f"{url}: the checksum is wrong, so nothing was saved")
    return bytes(content)


def _has_checksum(path: Path, checksum: str) -> bool:
    with suppress(EOFError, gzip.BadGzipFile):
        return hashlib.sha256(gzip.decompress(path.read_bytes())).hexdigest() == checksum
    return False
