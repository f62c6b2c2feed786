"""Makes a word's vector from an encoder's table of word pieces, with none of its layers."""

from typing import Any, Optional

import torch
import transformers
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder

from ner_reasoning.data.pretrained import EncoderSpec, checked_hub_name, load_pretrained

_ROWS_AT_ONCE = 8192


@TokenEmbedder.register("piece_vectors")
class PieceVectors(TokenEmbedder):
    """Takes the indexer `word_pieces`. A word is the mean of its pieces' fixed vectors, which are
    the first `embedding_dim` principal components of the table of `pretrained_file`.

    `word_dropout` hides a word in training, at that rate. An archive that is to be small leaves
    out the vectors, and names their Hugging Face model as `fetched_from`.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        embedding_dim: int = 128,
        pretrained_file: Optional[str] = None,
        word_dropout: float = 0.0,
        vocab_namespace: str = "encoder",
        fetched_from: Optional[str] = None,
    ) -> None:
        super().__init__()
        config = EncoderSpec.saved_in(vocab, vocab_namespace).make_config(num_hidden_layers=1)
        vectors = torch.zeros(1 + config.vocab_size, embedding_dim)  # Row 0 is the padding.
        if source := pretrained_file or checked_hub_name(fetched_from):
            model = load_pretrained(transformers.AutoModel, source, config=config)
            vectors[1:] = _reduce(model.get_input_embeddings().weight.detach(), embedding_dim)
        # Not a buffer, which DistributedDataParallel would broadcast at every step.
        self.vectors = torch.nn.Parameter(vectors, requires_grad=False)
        self._word_dropout = word_dropout
        self._is_fetched = bool(fetched_from)

    def get_output_dim(self) -> int:
        return self.vectors.size(1)

    def forward(self, pieces: torch.Tensor) -> torch.Tensor:
        words = pieces.abs().flatten(0, -2)  # shape: (words, pieces)
        if self.training:
            if not self.vectors[1].any():
                raise ConfigurationError("`piece_vectors` needs a `pretrained_file`")
            words = words * (torch.rand(len(words), 1, device=words.device) >= self._word_dropout)
        means = torch.nn.functional.embedding_bag(words, self.vectors, mode="mean", padding_idx=0)
        return means.view(*pieces.shape[:-1], -1)

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *args: Any) -> None:
        if self._is_fetched:
            state_dict.setdefault(f"{prefix}vectors", self.vectors.data)
        super()._load_from_state_dict(state_dict, prefix, *args)


def _reduce(table: torch.Tensor, dim: int) -> torch.Tensor:
    """Keeps the first principal components, scaled together to a standard deviation of 0.5."""
    if dim > table.size(1):
        raise ConfigurationError(f"embedding_dim is {dim}, and the table is {table.size(1)} wide")
    centred = table.float() - table.float().mean(0)
    # A table that is fetched must be the same on any machine. So the sums are in double precision,
    # and each axis, which could point either way, is given a direction.
    scatter = sum(rows.double().t() @ rows.double() for rows in centred.split(_ROWS_AT_ONCE))
    axes = torch.linalg.eigh(scatter).eigenvectors[:, -dim:]  # The variance rises along them.
    reduced = centred @ (axes * axes.sum(0).sign()).float()
    return reduced * (0.5 / reduced.std())
