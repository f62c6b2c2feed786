"""Makes a stock tagger, such as `crf_tagger` or `simple_tagger`, the back end of a Tagger."""

from collections.abc import Iterator, Sequence
from typing import Any, Optional

import numpy as np
import torch
from allennlp.data import DatasetReader
from allennlp.models import Model
from allennlp.nn.util import move_to_device

from ner_reasoning.corpus.alignment import flatten_spans
from ner_reasoning.corpus.tags import require_tag, tags_to_spans
from ner_reasoning.data.document_field import Chunk, batch_documents
from ner_reasoning.data.reader import NerDocumentsReader
from ner_reasoning.data.sentence_instances import TAG_NAMESPACE
from ner_reasoning.inference.decoding.analysis import Analysis, Decoded
from ner_reasoning.inference.decoding.tag_ids import tag_ids
from ner_reasoning.inference.decoding.tokens import Tokens
from ner_reasoning.inference.tagging.tuning import Tuning
from ner_reasoning.models.entity_tagger import EntityTagger
from ner_reasoning.models.stock_input import entity_labels
from ner_reasoning.names.known_names import KnownNames
from ner_reasoning.predictors.model_backend import ModelBackend
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError

_FORBIDDEN = -1e4  # AllenNLP's CRF gives this score to a transition that it rules out.


def backend_of(model: Model, reader: DatasetReader) -> ModelBackend:
    if isinstance(model, EntityTagger):
        return ModelBackend(model, reader)
    if not is_stock_tagger(model, reader):
        raise DataError(
            f"a {type(model).__name__} gives entities only if it is a tagger that was trained with"
            " the reader ner_documents"
        )
    return StockBackend(model, reader)


def is_stock_tagger(model: Model, reader: DatasetReader) -> bool:
    return isinstance(reader, NerDocumentsReader) and model.default_predictor == "sentence_tagger"


class StockBackend(ModelBackend):
    """The model chooses its tags as it always does. An entity's confidence is the probability of
    those tags, under the model's CRF if it has one.
    """

    def __init__(self, model: Model, reader: DatasetReader) -> None:
        self.model = model
        self._device = next(model.parameters()).device
        self.label_groups = [entity_labels(model.vocab)]
        self.corrections = []
        self.tuning = Tuning()
        self.other_decoder = type(model).__name__
        self.weighs_known_names = False
        self.can_fork = self._device.type == "cpu"
        self._use_reader(reader)

    @torch.no_grad()
    def analyse(
        self, documents: Sequence[Document], known_names: Optional[KnownNames] = None
    ) -> Iterator[Analysis]:
        batch = batch_documents(list(documents), self.indexers, self.model.vocab, None, False)
        for chunk in move_to_device(batch, self._device).chunks:
            tokens = Tokens(chunk.sections)
            yield Analysis(tokens, [self._decode(chunk, tokens)], [], self.names)

    def _decode(self, chunk: Chunk, tokens: Tokens) -> Decoded:
        numbers = self.model.vocab.get_token_to_index_vocabulary(TAG_NAMESPACE)
        spans: list[Any] = [[] for _ in tokens.sentences]
        opening, closing = np.zeros((2, len(tokens)))
        for group in chunk.groups:
            output = self.model.make_output_human_readable(self.model(tokens=group.text))
            rows = zip(group.rows.tolist(), output["tags"], output["logits"], strict=True)
            for row, padded, logits in rows:
                start, length = tokens.starts[row], tokens.lengths[row]
                tags = padded[:length]
                spans[row] = tags_to_spans(list(map(require_tag, tags)))
                scores = logits[:length].double().cpu().numpy()
                halves = self._log_halves(scores, [numbers[tag] for tag in tags])
                opening[start : start + length], closing[start : start + length] = halves
        labels = self.label_groups[0]
        best = tag_ids(flatten_spans(spans, tokens.lengths.tolist()), labels, len(tokens))

        def confidences(_tags: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
            return np.exp(opening[first] + closing[last])

        return Decoded(labels, [best], confidences, None, lambda span: [])

    def _log_halves(self, scores: np.ndarray, tags: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """Gives two values for each token. The first of one token plus the second of a
        later one is the log probability that the stretch between them has its `tags`.
        """
        starts, transitions, ends = self._transitions(scores.shape[1])
        forward, backward = [starts + scores[0]], [ends]
        for score, later in zip(scores[1:], scores[:0:-1], strict=True):
            forward.append(np.logaddexp.reduce(forward[-1][:, None] + transitions, 0) + score)
            backward.append(np.logaddexp.reduce(transitions + later + backward[-1], 1))
        total = np.logaddexp.reduce(forward[-1] + ends)
        chosen = np.arange(len(tags)), tags
        path = np.cumsum(scores[chosen] + np.append(0, transitions[tags[:-1], tags[1:]]))
        return np.array(forward)[chosen] - path, path + np.array(backward[::-1])[chosen] - total

    def _transitions(self, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Gives the scores of each first tag, of each pair of tags, and of each last tag."""
        table = np.zeros((size + 2, size + 2))  # The last two stand for the start and the end.
        if (crf := getattr(self.model, "crf", None)) is not None:
            table[:size, :size] = crf.transitions.detach().cpu().numpy()
            if crf.include_start_end_transitions:
                table[size, :size] = crf.start_transitions.detach().cpu().numpy()
                table[:size, size + 1] = crf.end_transitions.detach().cpu().numpy()
            table[crf._constraint_mask.cpu().numpy() == 0] = _FORBIDDEN
        return table[size, :size], table[:size, :size], table[:size, size + 1]
