"""A word's vector from an encoder's table of word pieces, with none of its layers."""

from typing import Any, Optional

import torch
import transformers
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from torch.nn.functional import dropout, embedding_bag

from ner_reasoning.data.pretrained import EncoderSpec, load_pretrained

_TABLE_DROPOUT = 0.2
# Each step hides this share of the pieces' own values, so that the model can do without them.
_OWN_DROPOUT = 0.3


@TokenEmbedder.register("piece_vectors")
class PieceVectors(TokenEmbedder):
    """Takes the indexer `word_pieces`. A word is the mean of its pieces' vectors, which are the
    first `embedding_dim` principal components of the table of `pretrained_file`.

    Those components hold little of what tells names apart. With `trainable`, the model learns what
    to take from the whole table, and a sixth of the values are learned for each piece by itself.
    Only the resulting vectors are needed after training, so tagging is no slower. Such values show
    that a piece was trained on, so only the pieces in the indexer's `count_namespace` get them.

    `word_dropout` hides a word in training, at that rate.
    """

    table: Optional[torch.Tensor]  # shape: (1 + pieces, the encoder's width); only to train with
    has_own_values: torch.Tensor  # shape: (1 + pieces, 1)

    def __init__(
        self,
        vocab: Vocabulary,
        embedding_dim: int = 128,
        pretrained_file: Optional[str] = None,
        word_dropout: float = 0.0,
        vocab_namespace: str = "encoder",
        trainable: bool = False,
        count_namespace: str = "pieces",
    ) -> None:
        super().__init__()
        config = EncoderSpec.saved_in(vocab, vocab_namespace).make_config(num_hidden_layers=1)
        rows, width = 1 + config.vocab_size, getattr(config, "embedding_size", config.hidden_size)
        vectors, table = torch.zeros(rows, embedding_dim), None  # Row 0 is the padding.
        if pretrained_file is not None:
            model = load_pretrained(transformers.AutoModel, pretrained_file, config=config)
            pretrained = model.get_input_embeddings().weight.detach()
            if trainable:
                table = torch.cat([torch.zeros(1, width), _reduce(pretrained, width)])
            else:
                vectors[1:] = _reduce(pretrained, embedding_dim)
        # Not a buffer, which DistributedDataParallel would broadcast at every step.
        self.vectors = torch.nn.Parameter(vectors, requires_grad=False)
        self.register_buffer("table", table, persistent=False)
        if trainable:
            own_dim = embedding_dim // 6
            self.reduction = torch.nn.Linear(width, embedding_dim - own_dim, bias=False)
            self.own_values = torch.nn.Parameter(torch.zeros(rows, own_dim))
            counted = vocab.get_token_to_index_vocabulary(count_namespace)
            has_own_values = torch.tensor([[str(row) in counted] for row in range(rows)])
            self.register_buffer("has_own_values", has_own_values, persistent=False)
        self._word_dropout = word_dropout

    def get_output_dim(self) -> int:
        return self.vectors.size(1)

    def forward(self, pieces: torch.Tensor) -> torch.Tensor:
        words = pieces.abs().flatten(0, -2)  # shape: (words, pieces)
        if self.training:
            if self.table is None and not self.vectors[1].any():
                raise ConfigurationError("`piece_vectors` needs a `pretrained_file`")
            words = words * (torch.rand(len(words), 1, device=words.device) >= self._word_dropout)
        vectors: torch.Tensor = self.vectors
        if self.table is not None:
            # Each distinct piece is worked out once. The padding keeps its place as row 0.
            ids, places = torch.cat([words.new_zeros(1), words.flatten()]).unique(True, True)
            vectors, words = self._learned(ids, self.training), places[1:].view_as(words)
        means = embedding_bag(words, vectors, mode="mean", padding_idx=0)
        return means.view(*pieces.shape[:-1], -1)

    def _learned(self, ids: torch.Tensor, with_dropout: bool) -> torch.Tensor:
        """The vectors of these pieces. Shape: (pieces, embedding_dim)."""
        assert self.table is not None
        reduced = self.reduction(dropout(self.table[ids], _TABLE_DROPOUT, with_dropout))
        own_values = self.own_values.index_select(0, ids) * self.has_own_values[ids]
        if with_dropout:
            own_values = own_values * (torch.rand_like(own_values[:, :1]) >= _OWN_DROPOUT)
        return torch.cat([reduced, own_values], dim=1)

    def _save_to_state_dict(self, *args: Any) -> None:
        if self.table is not None:
            with torch.no_grad():
                every = torch.arange(len(self.table), device=self.table.device)
                self.vectors.copy_(self._learned(every, with_dropout=False))
        super()._save_to_state_dict(*args)


def _reduce(table: torch.Tensor, dim: int) -> torch.Tensor:
    """The first principal components, scaled together to a standard deviation of 0.5."""
    if dim > table.size(1):
        raise ConfigurationError(f"embedding_dim is {dim}, and the table is {table.size(1)} wide")
    centred = table.float() - table.float().mean(0)
    _, axes = torch.linalg.eigh(centred.t() @ centred)  # by rising variance
    reduced = centred @ axes[:, -dim:]
    return reduced * (0.5 / reduced.std())
