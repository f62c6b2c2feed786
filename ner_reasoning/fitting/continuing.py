"""`fit --from`: an earlier model as the start of a new one."""

import copy
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from allennlp.common.params import Params, remove_keys_from_params
from allennlp.data import Instance

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.corpus.options import OPTIONS
from ner_reasoning.corpus.reading import split_off_dev
from ner_reasoning.data.document_field import DocumentField
from ner_reasoning.data.parts import DEV_FRACTION, DEV_SEED
from ner_reasoning.evaluation.survey import TOLERATED_LOSS, overlap_losses
from ner_reasoning.fitting.plan import Parts, Plan
from ner_reasoning.fitting.run import encoder_of
from ner_reasoning.labelling.seen import Seen
from ner_reasoning.loading import archive_file
from ner_reasoning.models.growing import can_grow
from ner_reasoning.predictors.archive import open_archive, unpacked
from ner_reasoning.predictors.backend import ModelBackend

# The recipe's learning rates suit these alone.
_EMBEDDERS = {
    "pretrained_encoder",
    "piece_vectors",
    "word_vectors",
    "character_cnn",
    "lexicon_memory",
    "name_list",
}


class Start:
    def __init__(self, model: PathOrStr) -> None:
        self.file = archive_file(Path(model))
        with unpacked(self.file) as folder:
            archive, self.seen = open_archive(folder), Seen.read(folder)
        self._config = archive.config.as_dict(quiet=True)
        self.model = archive.model.eval()
        if not self._is_of_the_recipe():
            raise DataError(
                f"{model}: --from takes a model made of the parts that `fit` uses: a `crf`, alone"
                f" or with `typed`, no policy, and embedders among {sorted(_EMBEDDERS)}"
            )
        self.backend = ModelBackend(self.model, archive.dataset_reader)
        self.keeps_tokens = bool(self._config["dataset_reader"].get("keep_tokens"))
        self.labels = {label for group in self.backend.label_groups for label in group}

    def knows(self, document: Document) -> bool:
        return document.text in self.seen.labelled

    def hold_out(self, parts: Parts) -> Parts:
        """Dev is the old dev and a tenth of what is new, so that the old scores are fair."""
        train, dev, new = list[Document](), list[Document](), list[Document]()
        for document in parts["train"] + parts["dev"]:
            if document.model_labelled:
                train.append(document)
            elif self.knows(document):
                (dev if document.text in self.seen.dev else train).append(document)
            else:
                new.append(document)
        new, held = split_off_dev(new, DEV_FRACTION, DEV_SEED) if len(new) > 1 else (new, [])
        if not (dev + held and train + new):
            return parts
        return {**parts, "train": train + new, "dev": dev + held}

    def adapt(self, plan: Plan, vocabulary: Path) -> Plan:
        """The recipe's schedule, for this model, whose vocabulary gets the new words and labels."""
        self._extend_vocabulary(plan.parts["train"])
        model = Params(copy.deepcopy(self._config["model"]))
        remove_keys_from_params(model)
        model["label_groups"] = self._label_groups(plan.parts["train"])
        reader = {k: v for k, v in self._config["dataset_reader"].items() if k not in OPTIONS}
        reader.update(plan.arguments["reading"])
        replaced = {
            "dataset_reader": reader,
            "vocabulary": {"type": "from_files", "directory": str(vocabulary.absolute())},
            "model": model.as_dict(quiet=True),
        }
        arguments = {**plan.arguments, "reasoner": hasattr(self.model.decoders[0], "reasoner")}
        if encoder := encoder_of(self.model):
            tuned = (
                2 if encoder.transformer.is_all_tuned else min(1, len(encoder.transformer.upper))
            )
            # The schedule asks only whether none, some or all of the layers are tuned.
            arguments["encoder"] = {"name": "", "dim": 0, "layers": 2, "tuned_layers": tuned}
        return replace(
            plan, arguments=arguments, replaced=replaced, files=[*plan.files, str(self.file)]
        )

    def _is_of_the_recipe(self) -> bool:
        model = self._config["model"]
        if (
            model["type"] != "entity_tagger"
            or self._config["dataset_reader"]["type"] != "ner_documents"
        ):
            return False
        embedders = model["text_field_embedder"]["token_embedders"].values()
        are_ours = all(own.get("type") in _EMBEDDERS and "policy" not in own for own in embedders)
        is_by_document = self._config["dataset_reader"].get("unit", "document") == "document"
        return are_ours and is_by_document and can_grow(self.model)

    def _extend_vocabulary(self, documents: list[Document]) -> None:
        vocab = self.model.vocab
        # An indexer that finds its entries counted already does not open its file again.
        counts: dict[str, Any] = defaultdict(lambda: defaultdict(int))
        for namespace in vocab.get_namespaces():
            counts[namespace].update(vocab.get_token_to_index_vocabulary(namespace))
        for document in documents:
            field = DocumentField(document, has_gold=True)
            field.token_indexers = self.backend.indexers
            Instance({"documents": field}).count_vocab_items(counts)
        for namespace, entries in counts.items():
            vocab.add_tokens_to_namespace(sorted(entries), namespace)
        self.model.extend_embedder_vocab()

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
        return groups
