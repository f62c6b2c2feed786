"""Splits an encoder into a frozen lower part, whose output can be kept, and a tuned upper one."""

from typing import Any, Optional

import torch
import transformers
from allennlp.common.checks import ConfigurationError
from transformers.modeling_utils import no_init_weights

from ner_reasoning.data.pretrained import EncoderSpec, load_pretrained
from ner_reasoning.modules.token_embedders.precision import low_precision
from ner_reasoning.text.wording import counted

# The models whose layers take nothing but the states and a mask, and so can be run apart.
SPLITTABLE = ("bert", "camembert", "electra", "roberta", "xlm-roberta")


class SplitTransformer(torch.nn.Module):
    """The output is the mean of the frozen layers or, if any are tuned, half that and half the
    last layer. With `tuned_layers` equal to `layers`, the embeddings are tuned too, and the output
    is the last layer.
    """

    def __init__(
        self, spec: EncoderSpec, name: Optional[str], layers: Optional[int], tuned_layers: int
    ) -> None:
        super().__init__()
        config = spec.make_config()
        layers = config.num_hidden_layers if layers is None else layers
        if not (0 <= tuned_layers <= layers and 0 < layers <= config.num_hidden_layers):
            raise ConfigurationError(
                f"the encoder has {counted(config.num_hidden_layers, 'layer')}, so it cannot keep"
                f" {layers} and tune {tuned_layers} of them"
            )
        self.is_all_tuned = tuned_layers == layers
        if tuned_layers and not self.is_all_tuned and config.model_type not in SPLITTABLE:
            raise ConfigurationError(f"a {config.model_type} is tuned whole or not at all")
        self.width: int = config.hidden_size
        # Dropout among the attention weights would rule out the fused kernel.
        config.update({"num_hidden_layers": layers, "attention_probs_dropout_prob": 0.0})
        if name is None:  # The weights come from an archive.
            with no_init_weights():
                self.lower = transformers.AutoModel.from_config(config).float()
        else:
            self.lower = load_pretrained(transformers.AutoModel, name, config=config).float()
        if hasattr(self.lower, "pooler"):
            self.lower.pooler = None
        self.upper = torch.nn.ModuleList()
        if not self.is_all_tuned:
            if tuned_layers:
                self.upper = self.lower.encoder.layer[-tuned_layers:]
                del self.lower.encoder.layer[-tuned_layers:]
            self.lower.requires_grad_(False)
            for parameter in self.lower.parameters() if name else ():
                parameter.data = parameter.data.half().float()  # They will be saved like this.

    def train(self, mode: bool = True) -> Any:
        super().train(mode)
        self.lower.train(mode and self.is_all_tuned)
        return self

    def read(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """Runs the lower part, from (windows, pieces) to (windows, pieces, 1 or 2, width)."""
        with low_precision(ids.device, self.training):
            output = self.lower(ids, attention_mask=mask.long(), output_hidden_states=True)
        if self.is_all_tuned:
            return output.last_hidden_state.float().unsqueeze(2)
        mean = sum(output.hidden_states[1:], output.hidden_states[0]) / len(output.hidden_states)
        return torch.stack([mean, output.last_hidden_state] if self.upper else [mean], dim=2)

    def finish(self, read: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """Runs the upper part, from what `read` gave to (windows, pieces, width)."""
        if not self.upper:
            return read[:, :, 0]
        mean, states = read.unbind(2)
        bias = states.new_zeros(mask.shape).masked_fill(~mask, -1e4)[:, None, None]
        for layer in self.upper:
            states = layer(states, bias)[0]
        return (mean + states) / 2
