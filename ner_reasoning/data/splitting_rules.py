"""Records the version of the splitting rules that a model was trained with. Its vocabulary has it,
since the config of an old archive and that of a new model may well be the same.
"""

import json
from pathlib import Path
from typing import Optional

from allennlp.data import Vocabulary

from ner_reasoning.text.splitting import LATEST_RULES

SPLITTING = "splitting_labels"


def rules_of(vocab: Vocabulary) -> int:
    if SPLITTING not in vocab.get_namespaces():
        return 1  # The model is older than the versions.
    return max(map(int, vocab.get_token_to_index_vocabulary(SPLITTING)))


def rules_of_folder(serialization_dir: Optional[str]) -> int:
    """Gives the version of an unpacked archive, of a config's saved vocabulary, or the latest."""
    if serialization_dir is None:
        return LATEST_RULES
    config, saved = Path(serialization_dir, "config.json"), Path(serialization_dir, "vocabulary")
    if saved.is_dir():
        numbers = saved / f"{SPLITTING}.txt"
        return max(map(int, numbers.read_text().split())) if numbers.exists() else 1
    vocabulary = json.loads(config.read_bytes()).get("vocabulary") if config.exists() else None
    if isinstance(vocabulary, dict) and "directory" in vocabulary:
        return rules_of(Vocabulary.from_files(vocabulary["directory"]))
    return LATEST_RULES
