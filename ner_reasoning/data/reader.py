"""Defines the `ner_documents` DatasetReader."""

import copy
import json
import logging
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Optional, Union

from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance, Token, TokenIndexer
from allennlp.data.fields import MetadataField
from allennlp.data.token_indexers import SingleIdTokenIndexer

from ner_reasoning.corpus.alignment import align
from ner_reasoning.corpus.formats.state import Reading
from ner_reasoning.corpus.read_options import ReadOptions
from ner_reasoning.corpus.reading import read_corpus
from ner_reasoning.data.document_field import DocumentField
from ner_reasoning.data.mixing.mixture import Mixture
from ner_reasoning.data.sentence_instances import sentence_instances, text_field
from ner_reasoning.data.splits import DataPath, read_split
from ner_reasoning.data.splitting_rules import rules_of_folder
from ner_reasoning.data.wiring import check_model
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.splitting import Splitter

logger = logging.getLogger(__name__)


@DatasetReader.register("ner_documents")
class NerDocumentsReader(DatasetReader):
    """Reads any format of `read_documents`, whose options it shares. See docs/data.md.

    With `unit` "document" an instance is a document, for `entity_tagger`. With "sentence" it is
    a sentence's `tokens` and BIOUL `tags`, which stock models take too.
    """

    def __init__(
        self,
        token_indexers: Optional[dict[str, TokenIndexer]] = None,
        unit: str = "document",
        language: Optional[str] = None,
        split_on_newline: bool = False,
        encoding: Optional[str] = None,
        token_column: Any = None,  # These are checked by ReadOptions.
        tag_column: Any = None,
        position_digits: Optional[bool] = None,
        fields: Optional[dict[str, str]] = None,
        tag_names: Optional[list[str]] = None,
        group_by: Optional[str] = None,
        labels: Any = None,
        strict: bool = False,
        skip_bad_records: bool = False,
        passage_tokens: Optional[int] = None,
        offsets: Optional[str] = None,
        inclusive_ends: bool = False,
        abbreviations: Optional[list[str]] = None,
        keep_tokens: Optional[bool] = None,
        splitting: Optional[int] = None,
        reviewed: bool = False,
        last_annotation: bool = False,
        finer: Optional[list[str]] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )
        self._options = ReadOptions(
            encoding=encoding,
            token_column=token_column,
            tag_column=tag_column,
            position_digits=position_digits,
            fields=fields,
            tag_names=tag_names,
            group_by=group_by,
            labels=labels,
            offsets=offsets,
            inclusive_ends=inclusive_ends,
            reviewed=reviewed,
            last_annotation=last_annotation,
            strict=strict,
            skip_bad_records=skip_bad_records,
        )
        if unit not in ("document", "sentence"):
            raise ConfigurationError(f'unit must be "document" or "sentence", not {unit!r}')
        if passage_tokens is not None and passage_tokens < 1:
            raise ConfigurationError(f"passage_tokens must be 1 or more, not {passage_tokens}")
        self.passage_tokens = passage_tokens
        self.token_indexers = token_indexers or {"tokens": SingleIdTokenIndexer()}
        rules = rules_of_folder(self.serialization_dir) if splitting is None else splitting
        self.splitter = Splitter(
            language, split_on_newline, tuple(abbreviations or ()), rules, tuple(finer or ())
        )
        # Whoever asks for sentences has a model that takes them already split.
        self._keeps_tokens = unit == "sentence" if keep_tokens is None else keep_tokens
        self._unit = unit
        self._keeps_blanks = False

    def for_prediction(self) -> "NerDocumentsReader":
        """Makes a copy that also gives blank documents, so that each document gets its row."""
        reader = copy.copy(self)
        reader._keeps_blanks = True
        return reader

    def _read(self, file_path: DataPath) -> Iterator[Instance]:
        check_model(self.serialization_dir, self._unit)
        if isinstance(file_path, Mapping) and "corpora" in file_path:
            documents = self._read_mixture(file_path)
        else:
            documents = read_split(file_path, self._read_corpus, self.splitter)
        # With no token there is no loss, and a batch of only such documents could not train.
        share = [document for document in documents if document.sentences or self._keeps_blanks]
        if (ranks := self.get_distributed_info()) and self._is_training_data(file_path):
            total = len(share)
            share = share[ranks.global_rank :: ranks.world_size]
            logger.info("this worker trains on %d of the %d documents", len(share), total)
        if workers := self.get_worker_info():
            share = share[workers.id :: workers.num_workers]
        for document in share:
            if self._unit == "sentence":
                yield from sentence_instances(document, self.splitter.rules)
            else:
                yield Instance({"documents": DocumentField(document, True, self.splitter.rules)})

    def text_to_instance(self, text: Union[str, Document, Iterable[Token]]) -> Instance:
        """Makes an instance with no gold, of raw text, a Document, or one sentence's tokens."""
        if isinstance(text, (str, Document)):
            document = self.splitter(Document(text) if isinstance(text, str) else text)
        else:
            document = self.splitter(Document.from_tokens([list(map(str, text))]))
        if self._unit == "document":
            return Instance({"documents": DocumentField(document, has_gold=False)})
        words = [word for sentence in document.tokens() for word in sentence]
        tokens = text_field(document)
        return Instance({"tokens": tokens, "metadata": MetadataField({"words": words})})

    def apply_token_indexers(self, instance: Instance) -> None:
        name = "documents" if "documents" in instance.fields else "tokens"
        instance[name].token_indexers = self.token_indexers
        if name == "documents":
            instance[name].passage_tokens = self.passage_tokens

    def _read_corpus(self, path: str, is_saved: bool) -> list[Document]:
        options = ReadOptions() if is_saved else self._options
        split = self.splitter if self._keeps_tokens else self.splitter.as_raw
        documents = list(map(split, read_corpus(path, Reading(options))))
        report_corpus(documents, path)
        return documents

    def _read_mixture(self, settings: Mapping[str, Any]) -> list[Document]:
        mixture = Mixture.from_params(Params(copy.deepcopy(dict(settings))))
        return list(
            mixture.documents(lambda path: read_corpus(path, Reading(self._options)), self.splitter)
        )

    def _is_training_data(self, file_path: Any) -> bool:
        """Only that is shared out in a distributed run. The trainer stops all workers once one is
        out of batches, and tests on the first alone, so each must have all of dev and test.
        """
        config = Path(self.serialization_dir or "", "config.json")
        if self.serialization_dir is None or not config.exists():
            return True
        return file_path == json.loads(config.read_bytes()).get("train_data_path")


def report_corpus(documents: list[Document], path: Any) -> None:
    sentences = [sentence for document in documents for sentence in document.sentences or []]
    if not sentences:
        raise DataError(f"{path}: the corpus is empty")
    logger.info(
        "%s: %d documents, %d sentences, %d tokens, %d entities",
        *(path, len(documents), len(sentences), sum(map(len, sentences))),
        sum(len(document.entities) for document in documents),
    )
    unreachable = [
        f"{entity.text!r} at {entity.start} of document {document.id or number}"
        for number, document in enumerate(documents, start=1)
        for entity in align(document.entities, document.sentences or [])[1]
    ]
    if unreachable:
        logger.warning(
            "%s: %d entities are off the token borders or cross a sentence end. They cannot be"
            " learned, and are scored as missed. Among them: %s",
            *(path, len(unreachable), "; ".join(unreachable[:5])),
        )
