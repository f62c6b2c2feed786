"""Makes a Hugging Face token-classification model the back end of a Tagger."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import Optional

import numpy as np
import torch
import transformers

from ner_reasoning.corpus.alignment import flatten_spans
from ner_reasoning.corpus.tags import OUTSIDE, Tag, parse_bare_tag, parse_tag, tags_to_spans
from ner_reasoning.data.hub import UnavailableError
from ner_reasoning.data.pretrained import EncoderSpec, load_pretrained
from ner_reasoning.inference.decoding.analysis import Analysis, Decoded
from ner_reasoning.inference.decoding.lattice import Posterior
from ner_reasoning.inference.decoding.piece_cutter import PieceCutter
from ner_reasoning.inference.decoding.sections import chunks
from ner_reasoning.inference.decoding.tag_ids import count_tags, opens_and_closes, tag_ids
from ner_reasoning.inference.decoding.tokens import Tokens
from ner_reasoning.inference.decoding.windows import windows
from ner_reasoning.inference.tagging.devices import Device
from ner_reasoning.inference.tagging.tuning import Tuning
from ner_reasoning.names.known_names import KnownNames
from ner_reasoning.predictors.model_backend import ModelBackend
from ner_reasoning.predictors.torch_devices import CPU, choose_device
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.splitting import Splitter

_PASSAGE_TOKENS = 200
_SPECIAL_PIECE = re.compile(r"\[\w+\]|</?\w+>")


class TokenClassifier(ModelBackend):
    """The model is given our tokens in passages, and a token takes the tag of its first piece."""

    def __init__(self, name: str, device: Device) -> None:
        gpu = choose_device(device)
        try:
            self._spec = EncoderSpec.of(name)
        except UnavailableError as error:
            raise DataError(f"{error}. You can also give the folder of a copy") from None
        architectures = self._spec.config["architectures"] or ()
        if not any("TokenClassification" in kind for kind in architectures):
            raise DataError(f"{name}: this is not a model for token classification")
        self._cutter = PieceCutter(
            self._spec.tokenizer,
            self._spec.unknown,
            restore_case=False,
            simplify_chinese=False,
            keep_bare_spaces=True,  # The model was trained so.
        )
        self._model = load_pretrained(transformers.AutoModelForTokenClassification, name).eval()
        self._model.to("cpu" if gpu == CPU else f"cuda:{gpu}")
        names = [name for _, name in sorted(self._model.config.id2label.items())]
        self._tags = parse_label_names(names)
        if not {"O", "o"} & set(names):
            raise DataError(f"{name}: its config names no entity tags such as O, but {names[:5]}")
        self.label_groups = [sorted({tag.label for tag in self._tags} - {""})]
        self.splitter, self.tuning, self.can_fork = Splitter(), Tuning(), gpu == CPU
        self.corrections, self.other_decoder, self.weighs_known_names = [], None, False
        self.indexers, self.name_indexer = {}, None

    def analyse(
        self, documents: Sequence[Document], known_names: Optional[KnownNames] = None
    ) -> Iterator[Analysis]:
        labels = self.label_groups[0]
        for tokens in map(Tokens, chunks(documents, _PASSAGE_TOKENS)):
            probabilities = np.concatenate(list(map(self._of_words, tokens.passages)))
            sentences = np.split(probabilities.argmax(1), tokens.starts[1:])
            spans = [tags_to_spans([self._tags[number] for number in row]) for row in sentences]
            best = tag_ids(flatten_spans(spans, tokens.lengths.tolist()), labels, len(tokens))
            posterior = posterior_of(probabilities, self._tags, labels, tokens)
            decoded = Decoded(labels, [best], posterior.of_tags, posterior, lambda span: [])
            yield Analysis(tokens, [decoded], [])

    def _of_words(self, words: list[str]) -> np.ndarray:
        pieces = self._cutter(words)
        firsts = list(accumulate(map(len, pieces[:-1]), initial=0))
        return self._probabilities(list(chain(*pieces)))[firsts].double().cpu().numpy()

    @torch.no_grad()
    def _probabilities(self, ids: list[int]) -> torch.Tensor:
        """Gives the shape (pieces, tags)."""
        before, after, kept = self._spec.before, self._spec.after, []
        for window in windows(len(ids), self._spec.window):
            pieces = torch.tensor([[*before, *ids[window.read], *after]], device=self._model.device)
            logits = self._model(pieces).logits
            kept.append(logits[0, len(before) :][window.kept])
        return torch.cat(kept).softmax(1)


def posterior_of(
    probabilities: np.ndarray, tags: Sequence[Tag], labels: Sequence[str], tokens: Tokens
) -> Posterior:
    """Puts each token's probabilities on the lattice of a CRF, whose transitions only forbid."""
    is_label = np.array([[tag.label == label for label in labels] for tag in tags])
    is_opening = np.array([[tag.letter in "BSU"] for tag in tags])
    opening = probabilities @ (is_label & is_opening)  # shape: (tokens, labels)
    inside = probabilities @ (is_label & ~is_opening)
    before = np.roll(opening + inside, 1, axis=0)
    before[tokens.starts] = 0
    opening += inside * (1 - before).clip(0)  # An I- after no entity of its label opens one.
    by_label = np.stack([opening, inside, inside, opening], axis=2).reshape(len(tokens), -1)
    outside = probabilities @ ~is_label.any(1, keepdims=True)
    scores = np.log(np.hstack([outside, by_label]) + 1e-30)

    ids = np.arange(count_tags(labels))
    opens, closes = opens_and_closes(ids)
    scores[np.ix_(tokens.starts, ~opens)] = -np.inf
    scores[np.ix_(tokens.starts + tokens.lengths - 1, ~closes)] = -np.inf
    goes_on = ~opens & ((ids[:, None] - 1) // 4 == (ids - 1) // 4)
    is_allowed = np.where(closes[:, None], opens, goes_on)
    return Posterior(scores, np.where(is_allowed, 0.0, -np.inf), tokens.steps)


def parse_label_names(names: Sequence[str]) -> list[Tag]:
    """Parses a model's labels. With no B- or I- among them, each name is a whole label, as
    "job title" and "e-mail address" are.
    """
    tags = [parse_tag(name) for name in names]
    is_prefixed = any(tag and tag.letter in "BI" for tag in tags)
    parsed = []
    for name, tag in zip(names, tags, strict=True):
        if is_prefixed and tag:
            parsed.append(tag)
        elif _SPECIAL_PIECE.fullmatch(name) or not name.strip():
            parsed.append(OUTSIDE)
        else:
            parsed.append(parse_bare_tag(name) or Tag("I", name.strip()))
    return parsed
