"""Opens the trained model that a run starts from, and says what the new model takes from it.

With `--base`, that is its inputs and layers, under the user's labels. With `--from` the model is
continued: it keeps its words, lists, splitting, labels and corrections too.
"""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Optional

import numpy as np
from allennlp.common.params import remove_keys_from_params
from allennlp.models.archival import Archive

from ner_reasoning.corpus.read_options import OPTIONS
from ner_reasoning.data.hub import REVISIONS
from ner_reasoning.data.pretrained import EncoderSpec
from ner_reasoning.fitting.fit_options import Options
from ner_reasoning.labelling.seen import Seen
from ner_reasoning.model_paths import BASES
from ner_reasoning.models.transfer import can_transfer
from ner_reasoning.modules.token_embedders.pretrained_encoder import encoder_of
from ner_reasoning.modules.token_embedders.shaped_encoder import ShapedEncoder
from ner_reasoning.predictors.archive import open_archive
from ner_reasoning.predictors.base_model import TIED_TO_VOCABULARY
from ner_reasoning.predictors.model_backend import ModelBackend
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.languages import language_of

# A label is like one of the base's if that has this much of the probability of its gold tokens.
_MIN_PROBABILITY = 0.4
# This many tokens tell what each label is like, and a large corpus need not be read to its end.
_SAMPLE_TOKENS = 30_000
# The recipe's learning rates suit these alone.
_EMBEDDERS = {
    "joints",
    "pretrained_encoder",
    "shaped_encoder",
    "piece_vectors",
    "word_vectors",
    "character_cnn",
    "lexicon_memory",
    "name_list",
}


class Base:
    """It is opened on first use, so that a fault in the user's files never waits for a download."""

    def __init__(self, name: str, is_continued: bool = False) -> None:
        self.name, self.is_continued = name, is_continued
        # A config names it so, and works from any folder.
        self.path = os.path.abspath(name) if name not in BASES and os.path.exists(name) else name

    @cached_property
    def _archive(self) -> Archive:
        archive = open_archive(self.name)
        if not _has_the_recipes_parts(archive):
            raise DataError(
                f"{self.name}: a model to start from is made of the parts that `fit` uses: a `crf`,"
                f" alone or with `typed`, no policy, and embedders among {sorted(_EMBEDDERS)}"
            )
        return archive

    @property
    def model(self) -> Any:
        return self._archive.model.eval()

    @cached_property
    def backend(self) -> ModelBackend:
        return ModelBackend(self.model, self._archive.dataset_reader)

    @cached_property
    def seen(self) -> Optional[Seen]:
        return Seen.of(self.name)

    @property
    def labels(self) -> set[str]:
        return {label for group in self.backend.label_groups for label in group}

    @property
    def keeps_tokens(self) -> bool:
        return bool(self._config("dataset_reader").get("keep_tokens"))

    @property
    def encoder_spec(self) -> EncoderSpec:
        if "encoder" not in self._config("dataset_reader")["token_indexers"]:
            raise DataError(
                f"{self.name}: --base takes a model with a pretrained encoder. To go on from any"
                " other, give it to --from"
            )
        return EncoderSpec.saved_in(self.model.vocab, "encoder")

    @property
    def is_tuned(self) -> bool:
        return encoder_mode(self.model) in ("top", "all")

    @property
    def has_small_encoder(self) -> bool:
        return any(isinstance(module, ShapedEncoder) for module in self.model.modules())

    def inherited(self) -> dict[str, Any]:
        """Gives the recipe's `inherited`: the parts of its config that the new model takes."""
        reader, model = self._config("dataset_reader"), self._config("model")
        indexers, embedders = reader.pop("token_indexers"), model.pop("text_field_embedder")
        inputs = {}
        for name, embedder in self.model.text_field_embedder._token_embedders.items():
            if self.is_continued or not isinstance(embedder, TIED_TO_VOCABULARY):
                inputs[name] = {
                    "indexer": indexers[name],
                    "embedder": embedders["token_embedders"][name],
                    "dim": embedder.get_output_dim(),
                }
        if self.is_continued:
            reader = {key: value for key, value in reader.items() if key not in OPTIONS}
        else:
            reader = {"passage_tokens": reader.get("passage_tokens")}
            model = {"encoder": model["encoder"]}
            # With a source of their own, the frozen weights can stay out of the checkpoints.
            source = indexers["encoder"]["model_name"]
            if encoder_mode(self.model) == "frozen" and source in REVISIONS:
                inputs["encoder"]["embedder"]["pretrained_file"] = source
        mode = encoder_mode(self.model)
        return {"encoder_mode": mode, "inputs": inputs, "reader": reader, "model": model}

    def similar_labels(self, documents: Sequence[Document]) -> dict[str, str]:
        """Gives each label the base's label that its gold entities look most like, if any."""
        # Each label has the shape (1 + the base's labels,).
        sums: dict[str, Any] = defaultdict(float)
        tokens = 0
        for analysis in self.backend.analyse(documents):
            group = analysis.groups[0]
            assert group.posterior is not None
            tags = group.posterior.tag_marginals()  # shape: (tokens, tags)
            by_label = np.hstack([tags[:, :1], tags[:, 1:].reshape(len(tags), -1, 4).sum(2)])
            for start, end, label in analysis.tokens.gold:
                sums[label] += by_label[start:end].sum(0)
            tokens += len(tags)
            if tokens > _SAMPLE_TOKENS:
                break
        labels = {}
        for label, total in sorted(sums.items()):
            shares = total[1:] / total.sum()
            if shares.max() > _MIN_PROBABILITY:
                labels[label] = self.backend.label_groups[0][shares.argmax()]
        return labels

    def _config(self, key: str) -> dict[str, Any]:
        """Gives a copy of a part of its config, with no weights to read and nothing measured."""
        part = self._archive.config.duplicate()[key]
        remove_keys_from_params(part, ["pretrained_file", "initializer", "fetched_from", "tuning"])
        return part.as_dict(quiet=True)


def encoder_mode(model: Any) -> Optional[str]:
    """Says how much of the model's transformer is trained, in the words of recipe.libsonnet."""
    if (encoder := encoder_of(model)) and not encoder.transformer.is_all_tuned:
        return "frozen" if encoder.is_frozen else "top"
    return "all" if any(".transformer." in name for name, _ in model.named_parameters()) else None


def named_base(options: Options) -> Optional[Base]:
    """Gives the model that the user named with --from or --base."""
    if options.from_model:
        return Base(options.from_model, is_continued=True)
    return Base(options.base) if options.base and options.base != "none" else None


def default_base(options: Options, language_code: str) -> Optional[Base]:
    """Gives the language's ready model, if it suits the options."""
    language = language_of(language_code)
    if options.base or options.encoder not in (None, language.encoder):
        return None
    if options.build == "balanced" and language.base:
        return Base(language.base)
    if options.build == "fast" and language.fast_base and options.has_encoder:
        return Base(language.fast_base)
    return None


def _has_the_recipes_parts(archive: Archive) -> bool:
    config = archive.config.as_dict(quiet=True)
    model, reader = config["model"], config["dataset_reader"]
    if model["type"] != "entity_tagger" or reader["type"] != "ner_documents":
        return False
    for embedder in model["text_field_embedder"]["token_embedders"].values():
        if embedder.get("type") not in _EMBEDDERS or "policy" in embedder:
            return False
    return reader.get("unit", "document") == "document" and can_transfer(archive.model)
