"""`ner_reasoning.fit`, with each keyword written out so that an editor can complete it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Optional, Union

from ner_reasoning.corpus.read_options import Column
from ner_reasoning.fitting.options import Options
from ner_reasoning.fitting.pipeline import fit_folder
from ner_reasoning.inference.tagging.devices import Device
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.loading import load
from ner_reasoning.text.errors import PathOrStr, Paths


def fit(
    train: Paths,
    output: PathOrStr,
    *,
    dev: Optional[Paths] = None,
    test: Optional[Paths] = None,
    partial: Optional[Paths] = None,
    unlabelled: Optional[Paths] = None,
    from_model: Optional[PathOrStr] = None,
    base: Optional[PathOrStr] = None,
    teacher: Optional[PathOrStr] = None,
    preset: Optional[str] = None,
    encoder: Optional[PathOrStr] = None,
    names: Optional[PathOrStr] = None,
    lexicon: Optional[PathOrStr] = None,
    vectors: Optional[PathOrStr] = None,
    seed: int = 13,
    epochs: Optional[int] = None,
    language: Optional[str] = None,
    split_on_newline: bool = False,
    abbreviations: Optional[Sequence[str]] = None,
    keep_tokens: bool = False,
    encoding: Optional[str] = None,
    token_column: Optional[Column] = None,
    tag_column: Union[Column, Sequence[Column], None] = None,
    position_digits: Optional[bool] = None,
    fields: Optional[Mapping[str, str]] = None,
    tag_names: Optional[Sequence[str]] = None,
    group_by: Optional[str] = None,
    labels: Union[Sequence[str], Mapping[str, str], None] = None,
    offsets: Optional[str] = None,
    inclusive_ends: bool = False,
    strict: bool = False,
    skip_bad_records: bool = False,
    reviewed: bool = False,
    last_annotation: bool = False,
    device: Device = "auto",
    force: bool = False,
) -> Tagger:
    """Trains a model into the folder `output`. The keywords are the flags of the command `fit`,
    with `from_model` for `--from`.
    """
    keywords = dict(locals())
    for name in ("output", "device", "force"):
        del keywords[name]
    fit_folder(Options.of(**keywords), Path(output), device, force)
    return load(output)
