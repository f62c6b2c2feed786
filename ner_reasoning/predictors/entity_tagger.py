"""The `entity_tagger` predictor: a Tagger behind AllenNLP's interface."""

import codecs
import json
import locale
from typing import Any, Optional

from allennlp.common.util import JsonDict
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.files import without_bom
from ner_reasoning.corpus.writing import json_line
from ner_reasoning.data.reader import NerDocumentsReader
from ner_reasoning.predictors.backend import ModelBackend
from ner_reasoning.tagging.rows import answer_documents, answer_records, parse_line
from ner_reasoning.tagging.settings import Settings
from ner_reasoning.tagging.tagger import Tagger


@Predictor.register("entity_tagger")
class EntityTaggerPredictor(Predictor):
    """One document a line. A line that cannot be read gives an error row, and the run goes on.

    docs/prediction.md describes the `arguments`.
    """

    def __init__(
        self, model: Model, dataset_reader: DatasetReader, frozen: bool = True, **arguments: Any
    ) -> None:
        if isinstance(dataset_reader, NerDocumentsReader):
            dataset_reader = dataset_reader.for_prediction()
        super().__init__(model, dataset_reader, frozen)
        self.tagger = Tagger(
            ModelBackend(model, dataset_reader), Settings.from_arguments(arguments)
        )

    def predict_json(self, inputs: JsonDict) -> JsonDict:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        return answer_records(self.tagger, inputs)

    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        return answer_documents(self.tagger, list(map(_document_of, instances)))

    def load_line(self, line: str) -> JsonDict:
        return parse_line(without_bom(line))  # AllenNLP opens the file itself

    def dump_line(self, outputs: JsonDict) -> str:
        # `allennlp predict` writes in the locale's encoding, and JSON must be UTF-8 or escaped.
        is_utf8 = codecs.lookup(locale.getpreferredencoding(False)).name == "utf-8"
        return json_line(outputs) if is_utf8 else json.dumps(outputs) + "\n"


def _document_of(instance: Instance) -> Document:
    if "documents" in instance.fields:
        return instance["documents"].document
    words: Optional[list[str]] = instance.get("metadata", {}).get("words")
    return Document.from_tokens([words or [token.text for token in instance["tokens"]]])
