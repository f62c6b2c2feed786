"""Saving corrections into a copy of a model."""

import json
import tarfile
from pathlib import Path

from allennlp.models.archival import CONFIG_NAME

from ner_reasoning.corpus.errors import DataError, PathOrStr
from ner_reasoning.corpus.saving import refuse_to_overwrite, replacing
from ner_reasoning.lexicon.corrections import Rules, read_rules
from ner_reasoning.loading import archive_file
from ner_reasoning.predictors.archive import unpacked


def correct(model: PathOrStr, corrections: Rules, output: PathOrStr) -> int:
    """They come after those that the model has. Returns how many the copy has."""
    rules, archive = read_rules(corrections), archive_file(Path(model))
    refuse_to_overwrite(output, [archive, str(corrections)])
    with unpacked(archive) as folder:
        config = json.loads((folder / CONFIG_NAME).read_bytes())
        if config.get("model", {}).get("type") != "entity_tagger":
            raise DataError(f"{model}: only a model of the type entity_tagger holds corrections")
        rules = config["model"]["corrections"] = [*config["model"].get("corrections", []), *rules]
        (folder / CONFIG_NAME).write_text(json.dumps(config, indent=2))
        with replacing(output) as file, tarfile.open(None, "w:gz", file, compresslevel=1) as copy:
            for member in sorted(folder.iterdir()):
                copy.add(member, member.name)
    return len(rules)
