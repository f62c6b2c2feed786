"""An exported model as the back end of a Tagger."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Optional

import numpy as np
from threadpoolctl import threadpool_limits

from ner_reasoning.corpus.alignment import flatten_spans
from ner_reasoning.corpus.document import Document, Entity
from ner_reasoning.corpus.errors import PathOrStr
from ner_reasoning.corpus.splitting import Splitter
from ner_reasoning.decoding.arrays import group_by_length
from ner_reasoning.decoding.explaining import Explainer, unexplained
from ner_reasoning.decoding.mentions import Mentions
from ner_reasoning.decoding.sections import section_groups
from ner_reasoning.decoding.tag_ids import span_columns
from ner_reasoning.lexicon.known_names import KnownNames
from ner_reasoning.lexicon.name_list import Names
from ner_reasoning.runtime.decoder import Decoded, Decoder
from ner_reasoning.runtime.folder import damaged, read_export
from ner_reasoning.runtime.graph import Graph
from ner_reasoning.runtime.inputs import CharacterCnn, NameKinds, PieceTable, WordTable
from ner_reasoning.runtime.lexicon_memory import Attended, LexiconMemory
from ner_reasoning.runtime.tokens import Tokens
from ner_reasoning.runtime.transformer import Transformer
from ner_reasoning.tagging.backend import only_lexicon, require_name_list

_INPUTS: dict[str, Any] = {
    "word_table": WordTable,
    "character_cnn": CharacterCnn,
    "piece_table": PieceTable,
    "name_kinds": NameKinds,
    "lexicon_memory": LexiconMemory,
    "transformer": Transformer,
}
# onnxruntime's LSTM is as quick on a few sentences as on many, so groups can be tight.
_STEP_COST, _CALL_COST, _MOST_TOKENS = 0.5, 12, 1024


class Analysis(NamedTuple):
    decoded: list[Decoded]  # by label group
    attended: list[tuple[LexiconMemory, Attended]]


class ExportBackend:
    can_fork = True

    def __init__(self, folder: Path) -> None:
        saved = read_export(folder)
        try:
            self.splitter = Splitter(**saved["splitter"])
            self.corrections: Sequence[Sequence[str]] = saved["corrections"]
            self.weighs_known_names: bool = saved["weighs_known_names"]
            self.passage_tokens: Optional[int] = saved["passage_tokens"]
            self._inputs = [_INPUTS[own.pop("type")](**own) for own in saved["inputs"]]
            self._network = Graph(saved["network"])
            self._decoders = [Decoder(**own) for own in saved["decoders"]]
        except (KeyError, TypeError) as error:
            raise damaged(folder, error) from None
        self.label_groups = [decoder.labels for decoder in self._decoders]
        self._names = next((own for own in self._inputs if isinstance(own, NameKinds)), None)

    @property
    def threads(self) -> int:
        return self._network.threads

    @threads.setter
    def threads(self, count: int) -> None:
        graphs = [own.graph for own in self._inputs if isinstance(own, Transformer)]
        for graph in (self._network, *graphs):
            graph.threads = count
        threadpool_limits(count, "blas")

    def tag(
        self, documents: Sequence[Document], known_names: Optional[KnownNames], explain: bool
    ) -> list[Document]:
        explained = unexplained(documents if explain else ())
        tagged = list[Document](explained) or [
            Document(d.text, [], d.id, d.sentences) for d in documents
        ]
        for sections in section_groups(documents, self.passage_tokens):
            tokens = Tokens(sections)
            analysis = self.analyse(tokens, known_names)
            self._add_entities(tagged, tokens, analysis)
            if explain:
                self._explain(Explainer(explained, sections), tokens, analysis)
        for document in tagged if self._decoders[1:] else ():
            document.entities.sort(key=lambda entity: entity.span)
        return tagged

    def analyse(self, tokens: Tokens, known_names: Optional[KnownNames] = None) -> Analysis:
        embedded, attended = [], []
        for embed in self._inputs:
            vectors = embed(tokens)
            if isinstance(embed, LexiconMemory):
                vectors, own = vectors
                attended.append((embed, own))
            embedded.append(vectors)
        output = self._encode(np.concatenate(embedded, axis=1), tokens)
        found = map(known_names.find, tokens.sentences) if known_names else ()
        known = flatten_spans(found, map(len, tokens.sentences))
        return Analysis([decode(output, tokens, known) for decode in self._decoders], attended)

    def add_lexicon(self, path: PathOrStr) -> None:
        only_lexicon([own for own in self._inputs if isinstance(own, LexiconMemory)]).add_words(
            path
        )

    def change_names(self, instead: Optional[Names], more: Optional[Names] = None) -> None:
        own = require_name_list(self._names)
        own.names = own.names.changed(instead, more, own.types)

    def _encode(self, embedded: np.ndarray, tokens: Tokens) -> np.ndarray:
        """The BiLSTM and the decoders' projections of it. Shape: (tokens, columns)."""
        output = None
        for rows in group_by_length(tokens.lengths.tolist(), _STEP_COST, _CALL_COST, _MOST_TOKENS):
            lengths = tokens.lengths[rows]
            positions = np.arange(lengths[0])[:, None]
            index = tokens.starts[rows] + np.minimum(positions, lengths - 1)  # (width, sentences)
            own = self._network(embedded=embedded[index], lengths=lengths.astype(np.int32))
            if output is None:
                output = np.empty((len(tokens) + 1, own.shape[2]), dtype=np.float32)
            output[np.where(positions < lengths, index, -1)] = own  # the last row takes the padding
        return np.asarray(output)[:-1]

    def _add_entities(self, documents: list[Document], tokens: Tokens, analysis: Analysis) -> None:
        offsets = [own for section in tokens.sections for s in section.sentences for own in s]
        numbers = np.array([section.number for section in tokens.sections])[tokens.documents]
        for labels, (passes, posterior) in zip(self.label_groups, analysis.decoded, strict=True):
            starts, ends, own_labels = span_columns(passes[-1], labels)
            confidences = posterior.of_entities(starts, ends - 1, own_labels).tolist()
            rows = zip(passes[-1], numbers[starts].tolist(), confidences, strict=True)
            for (first, after, label), number, confidence in rows:
                document, start, end = documents[number], offsets[first][0], offsets[after - 1][1]
                text = document.text[start:end]
                document.entities.append(Entity(start, end, text, label, confidence))

    def _explain(self, explainer: Explainer, tokens: Tokens, analysis: Analysis) -> None:
        for labels, (passes, posterior) in zip(self.label_groups, analysis.decoded, strict=True):
            if len(passes) > 1:
                pool = Mentions(passes[-2], tokens.twins)
                explainer.add_changes(passes[0], passes[-1], pool.most_like)
            explainer.add_runners_up(passes[-1], labels, posterior)
        for memory, attended in analysis.attended:
            explainer.add_lexicon([memory.passes] * len(tokens.passages), attended.covers())
        if self._names:
            explainer.add_names(self._names.names)
