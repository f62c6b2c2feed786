"""From the user's files to the arguments of recipe.libsonnet."""

import os
from collections.abc import Callable, Sequence
from typing import Any, Optional

from ner_reasoning.corpus.characters import is_chinese
from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError, PathOrStr, Paths
from ner_reasoning.corpus.forms import simplified
from ner_reasoning.corpus.options import ReadOptions
from ner_reasoning.corpus.reading import files_read, listed, read_documents
from ner_reasoning.corpus.saving import write_file
from ner_reasoning.corpus.splitting import Splitter
from ner_reasoning.data.parts import read_part
from ner_reasoning.data.pretrained import EncoderSpec
from ner_reasoning.data.reader import report_corpus
from ner_reasoning.evaluation.survey import choose_label_groups, short_form_share
from ner_reasoning.fitting.plan import Plan, count_tokens
from ner_reasoning.lexicon.files import encoding_if_needed, read_entries
from ner_reasoning.lexicon.name_list import read_names

PRESETS = ("balanced", "fast", "accurate")
_ENCODERS = {"en": "FacebookAI/roberta-base", "zh": "google-bert/bert-base-chinese"}
_BALANCED_LAYERS = 12
# Below this share of repeated mentions, a second pass has too little to work with.
_LEAST_REPEATS = 0.05
# A tenth of fewer documents is too few to be like the rest, so sections are held out instead.
_LEAST_DOCUMENTS, _LEAST_SECTIONS, _LONGEST_DEV_SECTION = 20, 20, 1000


def init_config(train: Paths, output: PathOrStr, **choices: Any) -> None:
    """Write the config that `fit` would. With no preset and no encoder, nothing is pretrained."""
    if os.path.exists(output):
        raise DataError(f"{output}: it exists, and may hold your edits; choose another name")
    if not (choices.get("preset") or choices.get("encoder")):
        choices["encoder"] = "none"
    write_file(output, [make_plan(train, **choices).config()])


def make_plan(
    train: Paths,
    *,
    dev: Optional[Paths] = None,
    test: Optional[Paths] = None,
    preset: Optional[str] = None,
    encoder: Optional[PathOrStr] = None,
    lexicon: Optional[PathOrStr] = None,
    vectors: Optional[PathOrStr] = None,
    names: Optional[PathOrStr] = None,
    seed: int = 13,
    language: Optional[str] = None,
    split_on_newline: bool = False,
    abbreviations: Optional[Sequence[str]] = None,
    keep_tokens: bool = False,
    splitter: Optional[Splitter] = None,
    mark: Optional[Callable[[dict[str, list[Document]]], None]] = None,
    **reading: Any,
) -> Plan:
    """Reads every file, so that a bad one is found before any download or training.

    A `splitter` overrules the flags. `mark` may note, in each file's documents, what is partial.
    """
    options = ReadOptions(**reading)
    corpora = {"train": train, "dev": dev, "test": test}
    paths = {part: list(map(os.path.abspath, listed(own))) for part, own in corpora.items() if own}
    if "train" not in paths:
        raise DataError("there is no file to train on")
    given = (path for own in corpora.values() if own for path in listed(own))
    as_read = {os.path.abspath(path): read_documents(path, **reading) for path in given}
    raw = [document for path in paths["train"] for document in as_read[path]]
    if not any(document.entities for document in raw):
        raise DataError(f"{', '.join(paths['train'])}: it has no entities to learn from")
    text = "".join(document.text for document in raw)
    language = language or ("zh" if is_chinese(text) else "en")
    if splitter is None:
        splitter = Splitter(language, split_on_newline, tuple(abbreviations or ()))
    cut = splitter if keep_tokens else splitter.as_raw
    split = {path: list(map(cut, documents)) for path, documents in as_read.items()}
    for path, own in split.items():
        report_corpus(own, path)
    if mark:
        mark(split)

    documents = read_part(paths["train"], split.__getitem__)
    tokens = count_tokens(documents)
    arguments: dict[str, Any] = {**paths, "language": language, "tokens": tokens, "seed": seed}
    specs: dict[str, Any] = dict(paths)
    if not dev:
        if len(documents) < _LEAST_DOCUMENTS:
            size = max(1, min(_LONGEST_DEV_SECTION, tokens // _LEAST_SECTIONS))
            arguments["dev_section_tokens"] = size
        whole = {"path": paths["train"], "dev_section_tokens": arguments.get("dev_section_tokens")}
        specs.update({part: {**whole, "part": part} for part in ("train", "dev")})
    parts = {part: read_part(specs[part], split.__getitem__) for part in corpora if part in specs}

    splitting = {
        "splitting": splitter.rules,
        "split_on_newline": splitter.split_on_newline,
        "abbreviations": list(splitter.abbreviations),
        "keep_tokens": keep_tokens,
    }
    arguments["reading"] = {**splitting, **options.given()}
    has_context = any(len(document.sentences or []) > 1 for document in documents)
    arguments["reasoner"] = has_context and short_form_share(documents) >= _LEAST_REPEATS
    if len(groups := choose_label_groups(documents)) > 1:
        arguments["label_groups"] = groups
    lists = _word_lists({"lexicon": lexicon, "vectors": vectors, "names": names}, options.encoding)
    arguments.update(lists)
    is_traditional = sum(map(str.__ne__, text, simplified(text))) > 0.02 * len(text)
    if is_traditional and any("dim" in own for own in lists.values()):
        arguments["settings"] = {"simplify_chinese": False}  # the vectors will be traditional too
    if encoder is None and not (preset == "fast" and vectors):
        encoder = _ENCODERS[language]
    arguments["encoder"] = _encoder(preset or "balanced", str(encoder or "none"))

    files = [str(file) for path in as_read for file in files_read(path)]
    uncut = read_part(paths["train"] + paths.get("dev", []), split.__getitem__)
    gold_texts = [document.text for document in uncut if not document.model_labelled]
    return Plan(arguments, parts, cut, gold_texts, files + [own["file"] for own in lists.values()])


def _encoder(preset: str, name: str) -> Optional[dict[str, Any]]:
    if preset not in PRESETS:
        raise DataError(f"the preset must be one of {list(PRESETS)}, not {preset!r}")
    if name == "none":
        if preset == "accurate":
            raise DataError("the preset `accurate` fine-tunes an encoder, so it needs one")
        return None
    config = EncoderSpec.of(name).make_config()
    depth = config.num_hidden_layers
    layers = {"fast": 0, "balanced": min(depth, _BALANCED_LAYERS), "accurate": depth}[preset]
    return {
        "name": os.path.abspath(name) if os.path.isdir(name) else name,
        "dim": config.hidden_size,
        "layers": layers,
        "tuned_layers": layers if preset == "accurate" else 0,
    }


def _word_lists(paths: dict[str, Optional[PathOrStr]], encoding: Optional[str]) -> dict[str, Any]:
    lists: dict[str, dict[str, Any]] = {}
    for key, path in paths.items():
        if path is None:
            continue
        lists[key] = {"file": os.path.abspath(path)}
        if own_encoding := encoding_if_needed(path, encoding):
            lists[key]["encoding"] = own_encoding
        if key == "names":
            read_names(path, own_encoding)
        elif widths := {len(entry.numbers) for entry in read_entries(path, own_encoding)} - {0}:
            lists[key]["dim"] = widths.pop()
        elif key == "vectors":
            raise DataError(f"{path}: it holds no vectors; give a word list as --lexicon")
    return lists
