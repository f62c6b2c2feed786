"""Makes an `entity_tagger` model the back end of a Tagger."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Optional

import torch
from allennlp.data import DatasetReader, Token
from allennlp.models import Model
from allennlp.nn.util import move_to_device

from ner_reasoning.data.document_field import DocumentBatch, batch_documents
from ner_reasoning.data.lexicon_indexer import LexiconIndexer
from ner_reasoning.data.name_indexer import NameIndexer, name_types
from ner_reasoning.data.reader import NerDocumentsReader
from ner_reasoning.data.splitting_rules import rules_of
from ner_reasoning.inference.decoding.analysis import Analysis
from ner_reasoning.inference.tagging.backend import only_lexicon, require_name_list
from ner_reasoning.inference.tagging.tuning import Tuning
from ner_reasoning.modules.decoders import TagDecoder
from ner_reasoning.modules.decoders.crf import CrfDecoder
from ner_reasoning.modules.decoders.reasoning import ReasoningDecoder
from ner_reasoning.modules.reasoners.typed import TypedReasoner
from ner_reasoning.modules.token_embedders.lexicon_memory import LexiconMemory
from ner_reasoning.modules.token_embedders.word_vectors import WordVectors
from ner_reasoning.names.known_names import KnownNames
from ner_reasoning.names.name_list import NameList, Names
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import PathOrStr
from ner_reasoning.text.splitting import Splitter


class ModelBackend:
    def __init__(self, model: Model, reader: DatasetReader) -> None:
        self.model = model
        self.label_groups = [decoder.tag_set.labels for decoder in model.decoders]
        self.corrections: Sequence[Sequence[str]] = model.corrections
        self.tuning: Tuning = model.tuning
        self.other_decoder = _other_decoder(model.decoders[0])
        self.weighs_known_names = any(isinstance(m, TypedReasoner) for m in model.modules())
        self._on_gpu = model.format_version.is_cuda
        self.can_fork = not self._on_gpu
        if self._on_gpu:
            # By default cuDNN's LSTM rounds its products to ten bits, which moves confidences.
            torch.backends.cudnn.allow_tf32 = False
        self._use_reader(reader)

    def _use_reader(self, reader: DatasetReader) -> None:
        self.passage_tokens: Optional[int] = None
        if isinstance(reader, NerDocumentsReader):
            self.splitter, self.indexers = reader.splitter, reader.token_indexers
            self.passage_tokens = reader.passage_tokens
        else:
            probe = reader.text_to_instance([Token("a")])
            reader.apply_token_indexers(probe)
            self.splitter, self.indexers = Splitter(), probe["tokens"].token_indexers
        self.splitter = replace(self.splitter, rules=rules_of(self.model.vocab))
        self.name_indexer = next(iter(self._indexers_of(NameIndexer)), None)

    @property
    def names(self) -> Optional[NameList]:
        return self.name_indexer.names(self.model.vocab) if self.name_indexer else None

    @property
    def threads(self) -> int:
        return torch.get_num_threads()

    @threads.setter
    def threads(self, count: int) -> None:
        torch.set_num_threads(count)

    @torch.no_grad()
    def analyse(
        self, documents: Sequence[Document], known_names: Optional[KnownNames] = None
    ) -> Iterator[Analysis]:
        for chunk in self.batch(documents).chunks:
            output = self.model.run(chunk, has_gold=False, known_names=known_names)
            yield output.in_numpy(self.model.decoders)._replace(names=self.names)

    def batch(self, documents: Sequence[Document]) -> DocumentBatch:
        batch = batch_documents(
            list(documents),
            self.indexers,
            self.model.vocab,
            self.passage_tokens,
            has_gold=False,
            on_gpu=self._on_gpu,
        )
        return move_to_device(batch, self.model.format_version.device)

    def set_temperature(self, temperature: float) -> None:
        for module in self.model.modules():
            if isinstance(module, CrfDecoder):
                module.temperature = temperature

    def change_names(self, instead: Optional[Names], more: Optional[Names] = None) -> None:
        indexer, vocab = require_name_list(self.name_indexer), self.model.vocab
        indexer.use(indexer.names(vocab).changed(instead, more, name_types(vocab)))

    def add_lexicon(self, path: PathOrStr) -> None:
        only_lexicon(self._indexers_of(LexiconIndexer)).add_words(path, self.model.vocab)
        for module in self.model.modules():
            if isinstance(module, LexiconMemory) and isinstance(module.word_vectors, WordVectors):
                module.word_vectors.extend_vocab(self.model.vocab, extension_pretrained_file=path)

    def _indexers_of(self, kind: type) -> list[Any]:
        return [indexer for indexer in self.indexers.values() if isinstance(indexer, kind)]


def _other_decoder(decoder: Any) -> Optional[str]:
    last = decoder.decoders[-1] if isinstance(decoder, ReasoningDecoder) else decoder
    if isinstance(last, CrfDecoder):
        return None
    names = {TagDecoder.by_name(name): name for name in TagDecoder.list_available()}
    return names.get(type(last), type(last).__name__)
