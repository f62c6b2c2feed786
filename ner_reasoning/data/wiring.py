"""Refuses a config whose model cannot take what `ner_documents` gives it.

AllenNLP builds the two apart, and a stock model would fail obscurely, or score wrongly.
"""

import inspect
import json
from pathlib import Path
from typing import Optional

from allennlp.common.checks import ConfigurationError
from allennlp.models import Model


def check_model(serialization_dir: Optional[str], unit: str) -> None:
    """Checks the model of the run's config, which is saved before anything is built."""
    if serialization_dir is None or not (path := Path(serialization_dir, "config.json")).exists():
        return
    settings = json.loads(path.read_bytes()).get("model")
    if not isinstance(settings, dict) or settings.get("type") not in Model.list_available():
        return
    name = settings["type"]
    takes = inspect.signature(Model.resolve_class_name(name)[0].forward).parameters
    if unit == "document" and "tokens" in takes and "documents" not in takes:
        raise ConfigurationError(
            f"the model {name} takes sentences, but the reader ner_documents gives documents: set"
            " its `unit` to 'sentence'"
        )
    if (encoding := settings.get("label_encoding")) not in (None, "BIOUL"):
        raise ConfigurationError(
            f"the reader ner_documents gives BIOUL tags, which the model {name} would score wrongly"
            f" as {encoding}: set its `label_encoding` to 'BIOUL'"
        )
