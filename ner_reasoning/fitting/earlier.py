"""`fit --from`: an earlier model as the start of a new one."""

import copy
from collections import defaultdict
from typing import Any, Optional

from allennlp.common.params import Params, remove_keys_from_params
from allennlp.data import Instance

from ner_reasoning.corpus.read_options import OPTIONS
from ner_reasoning.data.document_field import DocumentField
from ner_reasoning.data.vocabulary import count_instances
from ner_reasoning.evaluation.label_groups import TOLERATED_LOSS, overlap_losses, with_inner_groups
from ner_reasoning.labelling.seen import SEEN, Seen
from ner_reasoning.model_paths import BASES, archive_file
from ner_reasoning.models.transfer import can_transfer
from ner_reasoning.modules.token_embedders.pretrained_encoder import encoder_of
from ner_reasoning.predictors.archive import open_archive
from ner_reasoning.predictors.backend import ModelBackend
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError

# The recipe's learning rates suit these alone.
_EMBEDDERS = {
    "joints",
    "pretrained_encoder",
    "piece_vectors",
    "word_vectors",
    "character_cnn",
    "lexicon_memory",
    "name_list",
}


class EarlierModel:
    def __init__(self, name: str, has_dev: bool) -> None:
        archive, seen = open_archive(archive_file(name)), Seen.of(name)
        self._config = archive.config.as_dict(quiet=True)
        self.model = archive.model.eval()
        if not self._is_of_the_recipe():
            raise DataError(
                f"{name}: --from takes a model made of the parts that `fit` uses: a `crf`, alone"
                f" or with `typed`, no policy, and embedders among {sorted(_EMBEDDERS)}"
            )
        if seen is None and not (has_dev or name in BASES):
            raise DataError(
                f"{name}: with no {SEEN} beside it, nothing says which documents it was trained on,"
                " and scoring those would flatter. Give --dev, with documents that it never saw"
            )
        self.seen = seen or Seen()
        self.backend = ModelBackend(self.model, archive.dataset_reader)
        self.keeps_tokens = bool(self._config["dataset_reader"].get("keep_tokens"))
        self.labels = {label for group in self.backend.label_groups for label in group}
        self.has_reasoner = hasattr(self.model.decoders[0], "reasoner")

    @property
    def tuning(self) -> Optional[str]:
        """Says how much of its transformer is trained, in the words of recipe.libsonnet."""
        encoder = encoder_of(self.model)
        if encoder is None:
            return None
        if encoder.transformer.is_all_tuned:
            return "all"
        return "top" if encoder.transformer.upper else "frozen"

    def reader_config(self, reading: dict[str, Any]) -> dict[str, Any]:
        """Gives its reader, with the new run's options in place of those for the old files."""
        reader = self._config["dataset_reader"]
        return {**{key: reader[key] for key in reader if key not in OPTIONS}, **reading}

    def model_config(self, documents: list[Document]) -> dict[str, Any]:
        """Gives its model, with room for the documents' new labels, and with no file to read."""
        model = Params(copy.deepcopy(self._config["model"]))
        remove_keys_from_params(model, ["pretrained_file", "initializer", "fetched_from", "tuning"])
        model["label_groups"] = self._label_groups(documents)
        return model.as_dict(quiet=True)

    def extend_vocabulary(self, documents: list[Document]) -> None:
        """Gives it the documents' new words and labels, which changes none of its entities."""
        vocab = self.model.vocab
        # An indexer that finds its entries counted already does not open its file again.
        counts: dict[str, Any] = defaultdict(lambda: defaultdict(int))
        for namespace in vocab.get_namespaces():
            counts[namespace].update(vocab.get_token_to_index_vocabulary(namespace))
        fields = [DocumentField(document, has_gold=True) for document in documents]
        for field in fields:
            field.token_indexers = self.backend.indexers
        instances = (Instance({"documents": field}) for field in fields)
        count_instances(instances, counts, private=["tokens"])
        for namespace, entries in counts.items():
            vocab.add_tokens_to_namespace(sorted(entries), namespace)
        self.model.extend_embedder_vocab()

    def _is_of_the_recipe(self) -> bool:
        model, reader = self._config["model"], self._config["dataset_reader"]
        if model["type"] != "entity_tagger" or reader["type"] != "ner_documents":
            return False
        for embedder in model["text_field_embedder"]["token_embedders"].values():
            if embedder.get("type") not in _EMBEDDERS or "policy" in embedder:
                return False
        return reader.get("unit", "document") == "document" and can_transfer(self.model)

    def _label_groups(self, documents: list[Document]) -> list[list[str]]:
        """A new label joins the first group in which it hides, and loses, hardly any entity."""
        groups = [list(group) for group in self.backend.label_groups]
        labels = [entity.label for document in documents for entity in document.entities]
        for label in sorted(set(labels) - self.labels):
            for group in groups:
                apart = overlap_losses(documents, [group, [label]]).total()
                together = overlap_losses(documents, [[*group, label]]).total()
                if together - apart <= TOLERATED_LOSS * labels.count(label):
                    group.append(label)
                    break
            else:
                groups.append([label])
        return with_inner_groups(documents, groups)
