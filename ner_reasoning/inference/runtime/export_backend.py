"""Runs an exported model as the back end of a Tagger."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Optional, Union

import numpy as np
from threadpoolctl import threadpool_limits

from ner_reasoning.corpus.alignment import flatten_spans
from ner_reasoning.inference.decoding.analysis import Analysis
from ner_reasoning.inference.decoding.arrays import group_by_length
from ner_reasoning.inference.decoding.sections import chunks
from ner_reasoning.inference.decoding.tokens import Tokens
from ner_reasoning.inference.runtime.export_decoder import Decoder
from ner_reasoning.inference.runtime.export_lexicon import ExportLexicon
from ner_reasoning.inference.runtime.folder import damaged, read_export
from ner_reasoning.inference.runtime.graph import Graph, default_threads
from ner_reasoning.inference.runtime.inputs import Input, Linear, NameKinds
from ner_reasoning.inference.runtime.shaped_bert import ShapedBert
from ner_reasoning.inference.runtime.transformer import Transformer
from ner_reasoning.inference.tagging.backend import only_lexicon, require_name_list
from ner_reasoning.inference.tagging.tuning import Tuning
from ner_reasoning.names.known_names import KnownNames
from ner_reasoning.names.name_list import NameList, Names
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import PathOrStr
from ner_reasoning.text.splitting import Splitter

# onnxruntime's LSTM is as quick on a few sentences as on many, so groups can be tight.
_STEP_COST, _CALL_COST, _MAX_TOKENS = 0.5, 12, 1024


class ExportBackend:
    can_fork = True
    other_decoder: Optional[str] = None

    def __init__(self, folder: Path) -> None:
        saved = read_export(folder)
        try:
            self.splitter = Splitter(**saved["splitter"])
            self.corrections: Sequence[Sequence[str]] = saved["corrections"]
            self.tuning = Tuning.from_json(saved.get("tuning"))
            self.weighs_known_names: bool = saved["weighs_known_names"]
            self.passage_tokens: Optional[int] = saved["passage_tokens"]
            self._inputs = [Input.by_name[keys.pop("type")](**keys) for keys in saved["inputs"]]
            # A model with no BiLSTM has only the decoders' linear layers over its inputs.
            self._network = Graph(saved["network"]) if "network" in saved else None
            self._heads = Linear(*saved["heads"]) if self._network is None else None
            self._decoders = [Decoder(**keys) for keys in saved["decoders"]]
        except (KeyError, TypeError) as error:
            raise damaged(folder, error) from None
        self._threads = default_threads()
        self.label_groups = [decoder.labels for decoder in self._decoders]
        self._names = next(iter(self._inputs_of(NameKinds)), None)

    @property
    def names(self) -> Optional[NameList]:
        return self._names.names if self._names else None

    @property
    def threads(self) -> int:
        return self._threads

    @threads.setter
    def threads(self, count: int) -> None:
        self._threads = count
        graphs = [encoder.graph for encoder in self._inputs_of((Transformer, ShapedBert))]
        for graph in filter(None, (self._network, *graphs)):
            graph.threads = count
        threadpool_limits(count, "blas")

    def analyse(
        self, documents: Sequence[Document], known_names: Optional[KnownNames] = None
    ) -> Iterator[Analysis]:
        for tokens in map(Tokens, chunks(documents, self.passage_tokens)):
            embedded, lexicons = [], []
            for embed in self._inputs:
                vectors = embed(tokens)
                if isinstance(embed, ExportLexicon):
                    vectors, attention = vectors
                    lexicons.append(attention)
                embedded.append(vectors)
            output = self._encode(np.concatenate(embedded, axis=1), tokens)
            found = map(known_names.find, tokens.sentences) if known_names else ()
            known = flatten_spans(found, map(len, tokens.sentences))
            groups = [decode(output, tokens, known) for decode in self._decoders]
            yield Analysis(tokens, groups, lexicons, self.names)

    def add_lexicon(self, path: PathOrStr) -> None:
        only_lexicon(self._inputs_of(ExportLexicon)).add_words(path)

    def change_names(self, instead: Optional[Names], more: Optional[Names] = None) -> None:
        kinds = require_name_list(self._names)
        kinds.names = kinds.names.changed(instead, more, kinds.types)

    def _inputs_of(self, kind: Union[type, tuple[type, ...]]) -> list[Any]:
        return [embed for embed in self._inputs if isinstance(embed, kind)]

    def _encode(self, embedded: np.ndarray, tokens: Tokens) -> np.ndarray:
        """Runs the BiLSTM and the decoders' projections of it, which give (tokens, columns)."""
        if self._heads is not None:
            return self._heads(embedded)
        assert self._network is not None
        output = None
        for rows in group_by_length(tokens.lengths.tolist(), _STEP_COST, _CALL_COST, _MAX_TOKENS):
            lengths = tokens.lengths[rows]
            positions = np.arange(lengths[0])[:, None]
            # shape: (width, sentences)
            index = tokens.starts[rows] + np.minimum(positions, lengths - 1)
            padded = self._network(embedded=embedded[index], lengths=lengths.astype(np.int32))
            if output is None:
                output = np.empty((len(tokens) + 1, padded.shape[2]), dtype=np.float32)
            # The last row takes the padding.
            output[np.where(positions < lengths, index, -1)] = padded
        return np.asarray(output)[:-1]
