"""The `entity_tagger` predictor."""

import codecs
import json
import locale
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Optional, Union

from allennlp.common.util import JsonDict
from allennlp.data import DatasetReader, Instance, Token
from allennlp.models import Model
from allennlp.predictors import Predictor

from ner_reasoning.corpus.alignment import document_tags
from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.corpus.formats.records import parse_json, record_to_document, require_record
from ner_reasoning.corpus.splitting import Splitter
from ner_reasoning.corpus.writing import json_line
from ner_reasoning.data.document_field import DocumentField
from ner_reasoning.data.reader import NerDocumentsReader
from ner_reasoning.predictors.additions import add_known_names, add_lexicon
from ner_reasoning.predictors.explanations import add_explanations


class UnreadableLine(dict[str, Any]):
    """Stands for a line that is not a JSON object, and is its own output row."""

    def __init__(self, error: str) -> None:
        super().__init__(id=None, error=error)


@Predictor.register("entity_tagger")
class EntityTaggerPredictor(Predictor):
    """One document a line. A line that cannot be read gives an error row, and the run goes on.

    docs/prediction.md describes the arguments.
    """

    def __init__(
        self,
        model: Model,
        dataset_reader: DatasetReader,
        frozen: bool = True,
        include_tokens: bool = False,
        explain: bool = False,
        max_characters: int = 1_000_000,
        extra_lexicon: Optional[PathOrStr] = None,
        known_names: Union[PathOrStr, Mapping[str, str], None] = None,
        force_known_names: bool = False,
    ) -> None:
        super().__init__(model, dataset_reader, frozen)
        if type(max_characters) is not int:
            raise DataError(f"`max_characters` must be a whole number, not {max_characters!r}")
        self._include_tokens = include_tokens
        self._explain = explain
        self.max_characters = max_characters
        self._passage_tokens: Optional[int] = None
        if isinstance(dataset_reader, NerDocumentsReader):
            self._splitter, self._indexers = dataset_reader.splitter, dataset_reader.token_indexers
            self._passage_tokens = dataset_reader.passage_tokens
            self._dataset_reader = dataset_reader.for_prediction()
        else:
            probe = dataset_reader.text_to_instance([Token("a")])
            dataset_reader.apply_token_indexers(probe)
            self._splitter, self._indexers = Splitter(), probe["tokens"].token_indexers
        if extra_lexicon is not None:
            add_lexicon(model, self._indexers, extra_lexicon)
        if force_known_names and (explain or known_names is None):
            raise DataError("`force_known_names` needs `known_names`, and cannot be explained")
        known = (
            None if known_names is None else add_known_names(model, known_names, force_known_names)
        )
        self._forced = known if force_known_names else None

    def tag(self, documents: Sequence[Document]) -> list[Document]:
        """The documents, split, with the entities that the model finds in place of their own."""
        split = [self._splitter(self._within_limit(document)) for document in documents]
        outputs = self._model.forward_on_instances(self._instances(split)) if split else []
        tagged = [replace(d, entities=o["entities"]) for d, o in zip(split, outputs, strict=True)]
        return list(map(self._forced.force, tagged)) if self._forced else tagged

    def predict_documents(self, documents: Sequence[Document]) -> list[JsonDict]:
        """The output row of each document."""
        tagged = self.tag(documents)
        rows = [document.to_json() for document in tagged]
        if self._explain and tagged:
            add_explanations(self._model, self._instances(tagged), rows)
        if self._include_tokens:
            for document, row in zip(tagged, rows, strict=True):
                row.update(tokens=document.tokens(), tags=document_tags(document, "BMES"))
        return rows

    def predict_json(self, inputs: JsonDict) -> JsonDict:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        read = [self.read(record) for record in inputs]
        rows = iter(self.predict_documents([item for item in read if isinstance(item, Document)]))
        return [next(rows) if isinstance(item, Document) else item for item in read]

    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        return self.predict_documents(list(map(_document_of, instances)))

    def load_line(self, line: str) -> JsonDict:
        try:
            return require_record(parse_json(line))
        except DataError as error:
            return UnreadableLine(str(error))

    def dump_line(self, outputs: JsonDict) -> str:
        # `allennlp predict` writes in the locale's encoding, and JSON must be UTF-8 or escaped.
        is_utf8 = codecs.lookup(locale.getpreferredencoding(False)).name == "utf-8"
        return json_line(outputs) if is_utf8 else json.dumps(outputs) + "\n"

    def read(self, record: Any) -> Document | JsonDict:
        """The record's document, or else its error row."""
        if isinstance(record, UnreadableLine):
            return dict(record)
        try:
            self._check_length(_text_length(require_record(record)))
            return self._within_limit(record_to_document(record))
        except DataError as error:
            return {
                "id": record.get("id") if isinstance(record, dict) else None,
                "error": str(error),
            }

    def _within_limit(self, document: Document) -> Document:
        self._check_length(len(document.text))
        return document

    def _check_length(self, characters: int) -> None:
        if characters > self.max_characters:
            raise DataError(
                f"the document has over {self.max_characters:,} characters; split it, or raise"
                " the predictor's `max_characters`"
            )

    def _instances(self, documents: Sequence[Document]) -> list[Instance]:
        fields = [DocumentField(document, has_gold=False) for document in documents]
        for field in fields:
            field.token_indexers, field.passage_tokens = self._indexers, self._passage_tokens
        return [Instance({"documents": field}) for field in fields]


def _text_length(record: JsonDict) -> int:
    """A lower bound that takes no work for each token, so that a refusal is quick."""
    values = (record.get(key) for key in ("text", "sentence", "tokens", "sentences"))
    return max((len(value) for value in values if isinstance(value, (str, list))), default=0)


def _document_of(instance: Instance) -> Document:
    if "documents" in instance.fields:
        return instance["documents"].document
    words: Optional[list[str]] = instance.get("metadata", {}).get("words")
    return Document.from_tokens([words or [token.text for token in instance["tokens"]]])
