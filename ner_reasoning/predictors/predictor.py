"""Puts a Tagger behind AllenNLP's interface, as the predictor `entity_tagger`."""

import codecs
import json
import locale
from collections.abc import Mapping
from typing import Any, Optional, Union

from allennlp.common.util import JsonDict
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor, SentenceTaggerPredictor

from ner_reasoning.corpus.writing import json_line
from ner_reasoning.data.reader import NerDocumentsReader
from ner_reasoning.files.encodings import without_bom
from ner_reasoning.inference.tagging.rows import answer_documents, answer_records, parse_line
from ner_reasoning.inference.tagging.settings import Settings
from ner_reasoning.inference.tagging.tagger import Tagger
from ner_reasoning.predictors.stock_backend import backend_of, is_stock_tagger
from ner_reasoning.text.document import Document
from ner_reasoning.text.errors import PathOrStr


@Predictor.register("entity_tagger")
class EntityTaggerPredictor(Predictor):
    """Tags one document a line. A line that cannot be read gives an error row.

    docs/prediction.md describes the arguments. The `others` are the rest of a Tagger's Settings.
    """

    def __init__(
        self,
        model: Model,
        dataset_reader: DatasetReader,
        frozen: bool = True,
        include_tokens: bool = False,
        explain: bool = False,
        max_characters: int = Settings.max_characters,
        extra_lexicon: Optional[PathOrStr] = None,
        known_names: Union[PathOrStr, Mapping[str, str], None] = None,
        force_known_names: bool = False,
        **others: Any,
    ) -> None:
        if isinstance(dataset_reader, NerDocumentsReader):
            dataset_reader = dataset_reader.for_prediction()
        super().__init__(model, dataset_reader, frozen)
        arguments = {
            "include_tokens": include_tokens,
            "explain": explain,
            "max_characters": max_characters,
            "extra_lexicon": extra_lexicon,
            "known_names": known_names,
            "force_known_names": force_known_names,
        }
        settings = Settings.from_arguments(arguments | others)
        self.tagger = Tagger(backend_of(model, dataset_reader), settings)

    def predict_json(self, inputs: JsonDict) -> JsonDict:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        return answer_records(self.tagger, inputs)

    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        return answer_documents(self.tagger, list(map(_document_of, instances)))

    def load_line(self, line: str) -> JsonDict:
        return parse_line(without_bom(line))  # AllenNLP opens the file itself.

    def dump_line(self, outputs: JsonDict) -> str:
        # `allennlp predict` writes in the locale's encoding, and JSON must be UTF-8 or escaped.
        is_utf8 = codecs.lookup(locale.getpreferredencoding(False)).name == "utf-8"
        return json_line(outputs) if is_utf8 else json.dumps(outputs) + "\n"


@Predictor.register("sentence_tagger", constructor="for_reader", exist_ok=True)
class StockTaggerPredictor(SentenceTaggerPredictor):
    """Serves stock taggers by default. One that was trained with our reader needs our splitting."""

    @classmethod
    def for_reader(cls, model: Model, reader: DatasetReader, **arguments: Any) -> Predictor:
        kind = EntityTaggerPredictor if is_stock_tagger(model, reader) else SentenceTaggerPredictor
        return kind(model, reader, **arguments)


def _document_of(instance: Instance) -> Document:
    if "documents" in instance.fields:
        return instance["documents"].document
    words: Optional[list[str]] = instance.get("metadata", {}).get("words")
    return Document.from_tokens([words or [token.text for token in instance["tokens"]]])
