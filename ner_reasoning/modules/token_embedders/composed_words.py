"""Makes vectors for the words of a plain word list, which come with none."""

import torch

_MAX_LENGTH = 8


class ComposedWords(torch.nn.Module):
    """Makes a matched word's vector from its length and its first, mean and last token.

    The word stands in the sentence, so its tokens are already embedded: there is no table, and
    a word that training never met is as good as any.
    """

    def __init__(self, token_dim: int, word_dim: int) -> None:
        super().__init__()
        self.projection = torch.nn.Linear(token_dim, 3 * word_dim)
        self.lengths = torch.nn.Embedding(_MAX_LENGTH, word_dim)
        torch.nn.init.normal_(self.lengths.weight, std=0.3)

    def forward(
        self, tokens: torch.Tensor, starts: torch.Tensor, lengths: torch.Tensor
    ) -> torch.Tensor:
        """Composes from `tokens` (tokens, token_dim), and `starts` and `lengths` (words,)."""
        as_first, as_any, as_last = self.projection(tokens).chunk(3, dim=1)
        offsets = lengths.cumsum(0) - lengths
        members = (starts - offsets).repeat_interleave(lengths)
        members += torch.arange(len(members), device=members.device)
        mean = torch.nn.functional.embedding_bag(members, as_any.contiguous(), offsets, mode="mean")
        ends = as_first.index_select(0, starts) + as_last.index_select(0, starts + lengths - 1)
        return (ends + mean + self.lengths(lengths.clamp(max=_MAX_LENGTH) - 1)).tanh()
