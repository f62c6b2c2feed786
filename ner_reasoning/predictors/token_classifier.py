"""Gets labels from a Hugging Face token-classification model."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice

import torch
import transformers

from ner_reasoning.corpus.tags import OUTSIDE, Tag, parse_bare_tag, parse_tag, tags_to_spans
from ner_reasoning.data.hub import UnavailableError
from ner_reasoning.data.pretrained import EncoderSpec, load_pretrained
from ner_reasoning.inference.decoding.budget import equal_runs
from ner_reasoning.inference.decoding.piece_cutter import PieceCutter
from ner_reasoning.inference.decoding.windows import windows
from ner_reasoning.inference.tagging.devices import Device
from ner_reasoning.predictors.torch_devices import CPU, choose_device
from ner_reasoning.text.document import Document, Sentence, Span
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.splitting import Splitter

_PASSAGE_TOKENS = 200
_SPECIAL_PIECE = re.compile(r"\[\w+\]|</?\w+>")


class TokenClassifier:
    """The model is given our tokens in passages, and a token takes the tag of its first piece."""

    def __init__(self, name: str, splitter: Splitter, device: Device) -> None:
        gpu = choose_device(device)
        try:
            self._spec, self._splitter = EncoderSpec.of(name), splitter
        except UnavailableError as error:
            raise DataError(f"{error}. You can also give --model the folder of a copy") from None
        architectures = self._spec.config["architectures"] or ()
        if not any("TokenClassification" in kind for kind in architectures):
            raise DataError(f"{name}: this is not a model for token classification")
        self._cutter = PieceCutter(
            self._spec.tokenizer,
            self._spec.unknown,
            restore_case=False,
            simplify_chinese=False,
            keep_bare_spaces=True,  # as the model was trained
        )
        self._model = load_pretrained(transformers.AutoModelForTokenClassification, name).eval()
        self._model.to("cpu" if gpu == CPU else f"cuda:{gpu}")
        names = [name for _, name in sorted(self._model.config.id2label.items())]
        self._tags = parse_label_names(names)
        if not {"O", "o"} & set(names):
            raise DataError(f"{name}: its config names no entity tags such as O, but {names[:5]}")
        self.labels = sorted({tag.label for tag in self._tags} - {""})

    def __call__(self, document: Document) -> Document:
        found = Document(document.text)
        runs = equal_runs(self._splitter(document).sentences or [], _PASSAGE_TOKENS)
        spans = dict(span for run in runs for span in self._spans(document.text, run))
        found.add_entities(spans, spans)
        return found

    def _spans(self, text: str, sentences: list[Sentence]) -> Iterator[tuple[Span, float]]:
        words = self._cutter([text[start:end] for start, end in chain(*sentences)])
        firsts = list(accumulate(map(len, words[:-1]), initial=0))
        best = self._probabilities(list(chain(*words)))[firsts].max(1)
        choices = zip(best.indices.tolist(), best.values.tolist(), strict=True)
        for sentence in sentences:
            ids, confidences = zip(*islice(choices, len(sentence)), strict=True)
            for start, end, label in tags_to_spans([self._tags[number] for number in ids]):
                span = Span(sentence[start][0], sentence[end - 1][1], label)
                yield span, min(confidences[start:end])

    @torch.no_grad()
    def _probabilities(self, ids: list[int]) -> torch.Tensor:
        """Gives the shape (pieces, tags)."""
        before, after, kept = self._spec.before, self._spec.after, []
        for window in windows(len(ids), self._spec.window):
            pieces = torch.tensor([[*before, *ids[window.read], *after]], device=self._model.device)
            logits = self._model(pieces).logits
            kept.append(logits[0, len(before) :][window.kept])
        return torch.cat(kept).softmax(1)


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
