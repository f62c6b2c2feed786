"""Starts a new model from a trained one, whose labels may be quite different."""

import copy
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance, Vocabulary
from allennlp.modules import Embedding
from allennlp.training import GradientDescentTrainer, TrainerCallback

from ner_reasoning.data.pretrained import EncoderSpec
from ner_reasoning.data.vocabulary import NerVocabulary, count_instances
from ner_reasoning.models.entity_tagger import EntityTagger
from ner_reasoning.models.transfer import can_transfer, copy_decoder
from ner_reasoning.modules.token_embedders.character_cnn import CharacterCnn
from ner_reasoning.modules.token_embedders.lexicon_memory import LexiconMemory
from ner_reasoning.modules.token_embedders.name_embedder import NameListEmbedder
from ner_reasoning.modules.token_embedders.pretrained_encoder import PretrainedEncoder
from ner_reasoning.modules.token_embedders.word_vectors import WordVectors
from ner_reasoning.predictors.archive import open_archive

# These embedders mean nothing without the base's own words or lists.
TIED_TO_VOCABULARY = (WordVectors, LexiconMemory, NameListEmbedder, Embedding)


@Vocabulary.register("base_vocabulary", constructor="from_base")
class BaseVocabulary(Vocabulary):
    """Makes a `ner_vocabulary` with the tokenizer of `model`. With `continued`, it is all of that
    model's vocabulary, followed by the new words and labels.
    """

    @classmethod
    def from_base(
        cls,
        instances: Iterable[Instance],
        model: str,
        continued: bool = False,
        vector_files: Optional[dict[str, str]] = None,
        encoding: Optional[str] = None,
        private: Optional[list[str]] = None,
        loaded_base: Optional[EntityTagger] = None,  # `fit` opens it once, for all of its runs.
    ) -> Vocabulary:
        vocab = copy.deepcopy((loaded_base or open_archive(model).model).vocab)
        if not continued:
            known = {"encoder": [EncoderSpec.saved_in(vocab, "encoder").as_entry()]}
            return NerVocabulary.from_corpus(
                instances, vector_files, None, encoding, private, known
            )
        # An indexer that finds its entries counted already does not open its file again.
        counts: dict[str, Any] = defaultdict(lambda: defaultdict(int))
        for namespace in vocab.get_namespaces():
            counts[namespace].update(vocab.get_token_to_index_vocabulary(namespace))
        count_instances(instances, counts, private or ())
        for namespace, entries in counts.items():
            vocab.add_tokens_to_namespace(sorted(entries), namespace)
        return vocab


@TrainerCallback.register("base_model")
class BaseModel(TrainerCallback):
    """Gives the model the weights of `model` before the first step.

    `labels` names, for some of the new labels, the base's label whose weights it starts with.
    With `continued`, the model has the base's vocabulary and labels, and perhaps more.
    """

    def __init__(
        self,
        serialization_dir: str,
        model: str,
        labels: Optional[dict[str, str]] = None,
        continued: bool = False,
        loaded_base: Optional[EntityTagger] = None,
    ) -> None:
        super().__init__(serialization_dir)
        self._name, self._loaded = model, loaded_base
        self._labels, self._is_continued = labels or {}, continued

    @torch.no_grad()
    def on_start(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        if trainer._start_after_epochs_completed or trainer._start_after_batches_in_epoch_completed:
            return
        base, new = self._loaded or open_archive(self._name).model, trainer.model
        if not all(isinstance(each, EntityTagger) and can_transfer(each) for each in (base, new)):
            raise ConfigurationError(
                f"`base_model` needs {self._name} and the new model to be `entity_tagger`s with a"
                " `crf`, alone or with `typed`"
            )
        try:
            self._copy_encoders(base, new)
            self._copy_decoders(base, new)
        except RuntimeError as error:
            raise ConfigurationError(
                f"{self._name} has other sizes than this model: {error}"
            ) from None

    def _copy_encoders(self, base: EntityTagger, new: EntityTagger) -> None:
        weights, sources, targets = base.encoder.state_dict(), self._inputs(base), self._inputs(new)
        if lacked := sorted(set(sources) - set(targets)):
            raise ConfigurationError(f"{self._name} has inputs that this model lacks: {lacked}")
        # The BiLSTM starts with no weight on any input that the base did not have.
        first_layer = [key for key in weights if key.endswith("s.0.weight_ih_l0")]
        widened = {key: torch.zeros_like(new.encoder.state_dict()[key]) for key in first_layer}
        for name, (source, source_columns) in sources.items():
            embedder, columns = targets[name]
            if isinstance(source, CharacterCnn) and not self._is_continued:
                embedder.start_from(source, new.vocab, base.vocab)
            else:
                _copy_embedder(source, embedder, new.vocab)
            for key in first_layer:
                widened[key][:, columns] = weights[key][:, source_columns]
        new.encoder.load_state_dict({**weights, **widened})

    def _copy_decoders(self, base: EntityTagger, new: EntityTagger) -> None:
        sources = base.decoders if self._is_continued else [base.decoders[0]] * len(new.decoders)
        for source, decoder in zip(sources, new.decoders, strict=False):
            own = source.tag_set.labels
            labels = {label: label for label in own} if self._is_continued else self._labels
            copy_decoder(source.state_dict(), own, decoder, labels)

    def _inputs(self, model: EntityTagger) -> dict[str, tuple[Any, slice]]:
        """Gives the embedders that are passed on, each with its columns of the encoder's input."""
        found, start = {}, 0
        for name, embedder in sorted(model.text_field_embedder._token_embedders.items()):
            end = start + embedder.get_output_dim()
            if self._is_continued:
                found[name] = embedder, slice(start, end)
            elif not isinstance(embedder, TIED_TO_VOCABULARY):
                found[type(embedder).__name__] = embedder, slice(start, end)
            start = end
        return found


def _copy_embedder(source: Any, embedder: Any, vocab: Vocabulary) -> None:
    if isinstance(source, PretrainedEncoder) and embedder.transformer is source.transformer:
        source, embedder = source.standardiser, embedder.standardiser
    elif isinstance(source, (*TIED_TO_VOCABULARY, CharacterCnn)):
        source = copy.deepcopy(source)  # The base itself serves other runs, with other words.
        for module in source.modules():
            if hasattr(module, "extend_vocab"):
                module.extend_vocab(vocab)
    embedder.load_state_dict(source.state_dict())
