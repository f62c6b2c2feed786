"""Embeds words with a small encoder that is tuned whole, and is told of case and layout."""

from typing import Optional

import torch
import transformers
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from torch.nn.utils.rnn import pad_sequence

from ner_reasoning.data.pretrained import EncoderSpec, load_pretrained
from ner_reasoning.data.tensors import group_by_length
from ner_reasoning.inference.decoding.piece_shapes import NUM_SHAPES
from ner_reasoning.inference.decoding.windows import windows
from ner_reasoning.modules.token_embedders.precision import low_precision


@TokenEmbedder.register("shaped_encoder")
class ShapedEncoder(TokenEmbedder):
    """Takes the indexer `shaped_pieces`. A word is the last state of its first piece.

    It keeps the first `layers` of the BERT in `pretrained_file`, which loading an archive drops,
    and reads at most `window` pieces at once. The table of pieces is not tuned: it has half of
    the weights, and the pieces that training lacks would be left behind.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        pretrained_file: Optional[str] = None,
        layers: Optional[int] = None,
        window: int = 254,
        dropout: float = 0.0,
        vocab_namespace: str = "encoder",
    ) -> None:
        super().__init__()
        self.spec = EncoderSpec.saved_in(vocab, vocab_namespace)
        self.window = min(window, self.spec.window)
        config = self.spec.make_config(attention_probs_dropout_prob=0, hidden_dropout_prob=dropout)
        if config.model_type != "bert":
            raise ConfigurationError(f"`shaped_encoder` takes a BERT, not a {config.model_type}")
        config.num_hidden_layers = layers or config.num_hidden_layers
        config._attn_implementation = "eager"  # The fused one's backward pass is slow on a CPU.
        self.transformer = transformers.BertModel(config, add_pooling_layer=False)
        if pretrained_file is not None:
            pretrained = load_pretrained(transformers.AutoModel, pretrained_file)
            self.transformer.load_state_dict(pretrained.state_dict(), strict=False)
        self.transformer.get_input_embeddings().requires_grad_(False)
        self.shapes = torch.nn.Embedding(NUM_SHAPES, config.hidden_size)
        torch.nn.init.zeros_(self.shapes.weight)

    def get_output_dim(self) -> int:
        return self.shapes.embedding_dim

    def forward(
        self, firsts: torch.Tensor, ids: torch.Tensor, shapes: torch.Tensor
    ) -> torch.Tensor:
        pieces = torch.stack([ids, shapes], dim=2)  # shape: (batch, pieces, 2)
        before, after = (
            pieces.new_tensor([[id, 0] for id in special])
            for special in (self.spec.before, self.spec.after)
        )
        lengths = (shapes > 0).sum(1)
        inputs, kept = [], []
        for passage, length in zip(pieces, lengths.tolist(), strict=True):
            for window in windows(length, self.window):
                inputs.append(torch.cat([before, passage[:length][window.read], after]))
                kept.append(window.kept)

        states = {}
        for rows in group_by_length(list(map(len, inputs)), step_cost=0, on_gpu=ids.is_cuda):
            for row, output in zip(rows, self._read([inputs[row] for row in rows]), strict=True):
                states[row] = output[len(before) :][kept[row]]
        flat = torch.cat([states[row] for row in range(len(inputs))])  # shape: (pieces, width)
        places = (lengths.cumsum(0) - lengths)[:, None] + (firsts - 1).clamp(min=0)
        return torch.nn.functional.embedding(places, flat)  # shape: (batch, tokens, width)

    def _read(self, inputs: list[torch.Tensor]) -> torch.Tensor:
        """Maps windows of (pieces, 2) to the shape (windows, pieces, width)."""
        ids, shapes = pad_sequence(inputs, batch_first=True).unbind(2)
        mask = pad_sequence([torch.ones_like(window[:, 0]) for window in inputs], batch_first=True)
        embedded = self.transformer.get_input_embeddings()(ids) + self.shapes(shapes)
        with low_precision(ids.device, self.training):
            output = self.transformer(inputs_embeds=embedded, attention_mask=mask)
        return output.last_hidden_state.float()
