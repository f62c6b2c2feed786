"""Gets a word's vector from a Hugging Face encoder."""

from collections.abc import Iterator
from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from torch.nn.utils.rnn import pad_sequence

from ner_reasoning.data.pretrained import EncoderSpec, checked_hub_name
from ner_reasoning.data.tensors import group_by_length
from ner_reasoning.inference.decoding.windows import windows
from ner_reasoning.modules.token_embedders.disk_cache import DiskCache
from ner_reasoning.modules.token_embedders.split_transformer import SplitTransformer
from ner_reasoning.modules.token_embedders.standardiser import Standardiser

Ids = list[int]


@TokenEmbedder.register("pretrained_encoder")
class PretrainedEncoder(TokenEmbedder):
    """Takes the indexer `word_pieces`. A word is the mean of its pieces, standardised.

    It keeps the first `layers` of `pretrained_file`, and tunes the last `tuned_layers` of those.
    From the first training step on, the frozen ones read each passage only once.

    Loading an archive drops `pretrained_file`. One that is to be small leaves out the frozen
    weights, and names their Hugging Face model as `fetched_from`.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        pretrained_file: Optional[str] = None,
        layers: Optional[int] = None,
        tuned_layers: int = 0,
        vocab_namespace: str = "encoder",
        serialization_dir: Optional[str] = None,
        fetched_from: Optional[str] = None,
        frozen_encoder: Any = None,  # The runs of one `fit` share its layers and its cache.
    ) -> None:
        super().__init__()
        source = pretrained_file or checked_hub_name(fetched_from)
        spec = EncoderSpec.saved_in(vocab, vocab_namespace)
        self._before, self._after, self._window = spec.before, spec.after, spec.window
        self.cache: Optional[DiskCache] = None
        if frozen_encoder is None:
            self.transformer = SplitTransformer(spec, source, layers, tuned_layers)
        else:
            self.transformer, self.cache = frozen_encoder.transformer, frozen_encoder.cache
        self.standardiser = Standardiser(self.transformer.width)
        self.saves_frozen_weights = True
        # /tmp may be memory, but a loaded archive's own folder is gone by now.
        self._cache_folder = serialization_dir if pretrained_file else None
        self.is_built_with_weights = source is not None or frozen_encoder is not None
        self._has_weights = self.is_built_with_weights
        self._register_state_dict_hook(_save_compactly)

    def get_output_dim(self) -> int:
        return self.transformer.width

    def forward(self, pieces: torch.Tensor) -> torch.Tensor:
        if not self._has_weights:
            raise ConfigurationError("`pretrained_encoder` needs a `pretrained_file`")
        if self.training:
            self.open_cache(self._cache_folder)
        inputs, kept = self._windows(pieces)
        states = {}
        for rows, mask in self._groups(inputs):
            output = self.transformer.finish(self._read([inputs[row] for row in rows], mask), mask)
            states.update({row: output[place, kept[row]] for place, row in enumerate(rows)})
        flat = torch.cat([states[row] for row in range(len(inputs))])  # shape: (pieces, width)
        is_new = pieces[pieces != 0] > 0  # Any other repeats a piece in a second token.
        flat = flat[is_new.cumsum(0) - 1]

        counts = (pieces != 0).sum(-1)  # shape: (batch, tokens)
        lengths = counts[counts > 0]  # shape: (words,)
        sums = flat.new_zeros(len(lengths), flat.size(1))
        sums = sums.index_add(0, torch.repeat_interleave(lengths), flat)
        words = self.standardiser(sums / lengths[:, None])
        return words.new_zeros(*counts.shape, words.size(1)).index_put((counts > 0,), words)

    def read_ahead(self, pieces: torch.Tensor) -> None:
        """Puts these passages into the cache now."""
        self.open_cache(self._cache_folder)
        inputs, _ = self._windows(pieces)
        for rows, mask in self._groups(inputs):
            self._read([inputs[row] for row in rows], mask)

    def open_cache(self, folder: Optional[str]) -> None:
        if self.cache is None and not self.transformer.is_all_tuned:
            self.cache = DiskCache(folder)

    @property
    def is_frozen(self) -> bool:
        return not (self.transformer.is_all_tuned or self.transformer.upper)

    def _windows(self, pieces: torch.Tensor) -> tuple[list[Ids], list[slice]]:
        """Gives the encoder's inputs, in reading order, and which part of each output to keep."""
        inputs, kept, shift = [], [], len(self._before)
        for passage in pieces.cpu().numpy():
            ids = (passage[passage > 0] - 1).tolist()
            for window in windows(len(ids), self._window):
                inputs.append([*self._before, *ids[window.read], *self._after])
                kept.append(slice(window.kept.start + shift, window.kept.stop + shift))
        return inputs, kept

    def _groups(self, inputs: list[Ids]) -> Iterator[tuple[list[int], torch.Tensor]]:
        """Gives windows of about one length, and their mask."""
        on_gpu = self.standardiser.mean.is_cuda
        for rows in group_by_length(list(map(len, inputs)), step_cost=0, on_gpu=on_gpu):
            lengths = torch.tensor([len(inputs[row]) for row in rows])
            mask = torch.arange(len(inputs[rows[0]])) < lengths[:, None]
            yield rows, mask.to(self.standardiser.mean.device)

    def _read(self, inputs: list[Ids], mask: torch.Tensor) -> torch.Tensor:
        ids = pad_sequence(list(map(torch.tensor, inputs)), batch_first=True).to(mask.device)
        if (cache := self.cache) is None:
            return self.transformer.read(ids, mask)
        if new := [row for row, window in enumerate(inputs) if window not in cache]:
            for row, states in zip(new, self.transformer.read(ids[new], mask[new]), strict=True):
                cache[inputs[row]] = states[: len(inputs[row])]
        return pad_sequence([cache[window] for window in inputs], batch_first=True).to(mask.device)

    def frozen_weights(self, prefix: str) -> dict[str, torch.Tensor]:
        lower = self.transformer.lower.named_parameters(f"{prefix}transformer.lower")
        return {} if self.transformer.is_all_tuned else {key: weight.data for key, weight in lower}

    def _constants(self, prefix: str) -> dict[str, torch.Tensor]:
        """Gives buffers such as `position_ids`, which only some versions of transformers save."""
        saved = self.transformer.state_dict(prefix=f"{prefix}transformer.")
        return {key: value for key, value in saved.items() if key.endswith("_ids")}

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *args: Any) -> None:
        state_dict.update(self._constants(prefix))
        if self._has_weights:  # A checkpoint may then leave the frozen ones out.
            state_dict.update({**self.frozen_weights(prefix), **state_dict})
        self._has_weights = True
        super()._load_from_state_dict(state_dict, prefix, *args)


def _save_compactly(encoder: PretrainedEncoder, state: dict[str, Any], prefix: str, _: Any) -> None:
    for key in encoder._constants(prefix):
        del state[key]
    for key, weight in encoder.frozen_weights(prefix).items():
        if encoder.saves_frozen_weights:
            state[key] = weight.half()
        else:
            del state[key]


def encoder_of(model: torch.nn.Module) -> Optional[PretrainedEncoder]:
    return next((each for each in model.modules() if isinstance(each, PretrainedEncoder)), None)
