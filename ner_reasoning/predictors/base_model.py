"""Starting a new model from a trained one whose labels may be quite different."""

from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.training import GradientDescentTrainer, TrainerCallback

from ner_reasoning.models.entity_tagger import EntityTagger
from ner_reasoning.models.transfer import can_transfer, copy_decoder
from ner_reasoning.modules.seq2seq_encoders.fused_bilstm import FusedBiLstm
from ner_reasoning.modules.token_embedders.character_cnn import CharacterCnn
from ner_reasoning.modules.token_embedders.joints import JointEmbedder
from ner_reasoning.modules.token_embedders.piece_vectors import PieceVectors
from ner_reasoning.modules.token_embedders.pretrained_encoder import PretrainedEncoder, encoder_of
from ner_reasoning.predictors.archive import open_archive

_KINDS = (PretrainedEncoder, PieceVectors)


@TrainerCallback.register("base_model")
class BaseModel(TrainerCallback):
    """Before the first step, gives the model the layers that `model` has over the same encoder.

    `labels` names, for some of the new labels, the base's label whose weights it starts with.
    """

    def __init__(self, serialization_dir: str, model: str, labels: dict[str, str]) -> None:
        super().__init__(serialization_dir)
        self._name, self._labels = model, labels
        self.loaded: Optional[EntityTagger] = None  # `fit` opens it once, for all of its runs

    def on_start(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        if trainer._start_after_epochs_completed or trainer._start_after_batches_in_epoch_completed:
            return
        base = self.loaded or open_archive(self._name).model
        if not any(can_be_base(base, kind) and can_be_base(trainer.model, kind) for kind in _KINDS):
            raise ConfigurationError(
                f"`base_model` needs {self._name} and the new model to be `entity_tagger`s with a"
                " `fused_bilstm`, and a `crf` alone or with `typed`. Both must have a frozen"
                " `pretrained_encoder`, or both `piece_vectors`"
            )
        try:
            _copy_layers(base, trainer.model, self._labels)
        except RuntimeError as error:
            raise ConfigurationError(
                f"{self._name} has other sizes than this model: {error}"
            ) from None


def can_be_base(model: Any, kind: type) -> bool:
    """`kind` is the embedder by which it must read its encoder's pieces."""
    if not isinstance(model, EntityTagger) or kind not in _inputs(model):
        return False
    if (encoder := encoder_of(model)) and not encoder.is_frozen:
        return False
    return isinstance(model.encoder, FusedBiLstm) and can_transfer(model)


@torch.no_grad()
def _copy_layers(base: EntityTagger, new: EntityTagger, labels: dict[str, str]) -> None:
    weights, base_inputs = base.encoder.state_dict(), _inputs(base)
    # The BiLSTM starts out deaf to any input that the base did not have.
    first_layer = [key for key in weights if key.endswith("s.0.weight_ih_l0")]
    widened = {key: torch.zeros_like(new.encoder.state_dict()[key]) for key in first_layer}
    for kind, (embedder, columns) in _inputs(new).items():
        if kind not in base_inputs:
            continue
        source, source_columns = base_inputs[kind]
        if kind is PretrainedEncoder:
            embedder.standardiser.load_state_dict(source.standardiser.state_dict())
        elif kind is CharacterCnn:
            embedder.start_from(source, new.vocab, base.vocab)
        else:
            embedder.load_state_dict(source.state_dict())
        for key in first_layer:
            widened[key][:, columns] = weights[key][:, source_columns]
    new.encoder.load_state_dict({**weights, **widened})

    first = base.decoders[0]
    for decoder in new.decoders:
        copy_decoder(first.state_dict(), first.tag_set.labels, decoder, labels)


def _inputs(model: EntityTagger) -> dict[type, tuple[Any, slice]]:
    """Gives the embedders that a base can pass on, each with its columns."""
    found, start = {}, 0
    for _, embedder in sorted(model.text_field_embedder._token_embedders.items()):
        end = start + embedder.get_output_dim()
        if isinstance(embedder, (*_KINDS, JointEmbedder, CharacterCnn)):
            found[type(embedder)] = embedder, slice(start, end)
        start = end
    return found
