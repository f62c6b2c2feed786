"""Downloads a Hugging Face model once. From then on, no use of it makes a request.

transformers is given only folders. Given a name, it would ask the hub at every use, and might
ask a service there to convert the weights.
"""

import re
import sys
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Optional

import huggingface_hub
import torch

from ner_reasoning.text.errors import DataError

# The ready models were trained over exactly these files.
REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "google-bert/bert-base-chinese": "8f23c25b06e129b6c986331a13d8d025a92cf0ea",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}

_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*")
_TIMEOUT_SECONDS = 10
_CONFIG = "config.json"
_VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")
_TOKENIZER_SETTINGS = ("tokenizer_config.json", "*_tokens*.json", "merges.txt")
_SAFETENSORS = ("model.safetensors", "model.safetensors.index.json")
_PICKLES = ("pytorch_model.bin", "pytorch_model.bin.index.json")


class UnavailableError(DataError):
    """The model is not on this machine, and could not be downloaded."""


def tokenizer_folder(name: str) -> Path:
    """Gives a folder with the model's config and tokenizer. `name` may be a folder already."""
    if Path(name).is_dir():
        return Path(name)
    if not _NAME.fullmatch(name):
        raise UnavailableError(f"{name} is not a folder, nor the name of a Hugging Face model")
    revision = REVISIONS.get(name)
    folder = _cached(name, revision)
    if folder and _matching(_files_in(folder), _VOCABULARIES):
        return folder
    files = _matching(_files_on_hub(name, revision), _TOKENIZER_SETTINGS + _VOCABULARIES)
    # The config comes last, so that a download that was cut short is not taken for whole.
    return _download(name, revision, [*files, _CONFIG])


def weights_folder(name: str) -> Path:
    """Gives the same folder, with the weights in it too."""
    folder = tokenizer_folder(name)
    # Before torch 2.6, reading a pickle can run its author's code, even with `weights_only`.
    formats = [_SAFETENSORS, _PICKLES] if torch.__version__ >= "2.6" else [_SAFETENSORS]
    if Path(name).is_dir() or any(_matching(_files_in(folder), each) for each in formats):
        return folder
    revision = folder.name
    files = _files_on_hub(name, revision)
    for whole, index in formats:
        shards = whole.replace(".", "-*-of-*.")
        if wanted := _matching(files, [whole]) or _matching(files, [shards, index]):
            print(f"Downloading {name} from Hugging Face. This happens once.", file=sys.stderr)
            return _download(name, revision, wanted)
    if _matching(files, _PICKLES):
        raise DataError(
            f"{name} has no safetensors, and torch {torch.__version__} cannot read its other"
            " weights without running any code that is in them. Choose another model, or install"
            " torch 2.6 or later"
        )
    raise DataError(f"{name} has no weights for PyTorch")


def _cached(name: str, revision: Optional[str]) -> Optional[Path]:
    try:
        file = huggingface_hub.hf_hub_download(
            name, _CONFIG, revision=revision, local_files_only=True
        )
    except (OSError, ValueError):
        return None
    return Path(file).parent


def _files_on_hub(name: str, revision: Optional[str]) -> list[str]:
    """Asks once, since a download with no network would try each file for half a minute."""
    try:
        model = huggingface_hub.model_info(name, revision=revision, timeout=_TIMEOUT_SECONDS)
    except (OSError, ValueError) as error:
        raise _unavailable(name, error) from None
    return [file.rfilename for file in model.siblings or []]


def _download(name: str, revision: Optional[str], files: Sequence[str]) -> Path:
    """Fetches the files in their order, each with a progress bar, and gives their folder."""
    try:
        paths = [huggingface_hub.hf_hub_download(name, file, revision=revision) for file in files]
    except (OSError, ValueError) as error:
        raise _unavailable(name, error) from None
    return Path(paths[-1]).parent


def _unavailable(name: str, error: Exception) -> UnavailableError:
    response = getattr(error, "response", None)
    if response is None:
        cause = f"{type(error).__name__}; check the network and the disk"
    else:
        cause = f"the hub answered {response.status_code}; check the name"
    return UnavailableError(f"{name} is not a folder, and could not be downloaded ({cause})")


def _files_in(folder: Path) -> list[str]:
    return [file.name for file in folder.iterdir()]


def _matching(files: Sequence[str], patterns: Sequence[str]) -> list[str]:
    """Gives the files at the top level that match, in the order of the patterns."""
    top = sorted(file for file in files if "/" not in file)
    return [file for pattern in patterns for file in top if fnmatch(file, pattern)]
