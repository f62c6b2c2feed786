"""Saves corrections into a copy of a model, which is never loaded."""

import json
from pathlib import Path

from ner_reasoning.files.saving import check_output, write_file
from ner_reasoning.files.tarballs import rewritten
from ner_reasoning.inference.runtime.folder import DESCRIPTION, copy_export, is_export, read_export
from ner_reasoning.model_paths import archive_file, refuse_hugging_face
from ner_reasoning.names.rules import Rule, Rules, read_rules
from ner_reasoning.text.errors import DataError, PathOrStr


def correct(model: PathOrStr, corrections: Rules, output: PathOrStr, *, force: bool = False) -> int:
    """Copies an archive or an export, with these rules after its own. Returns how many it has."""
    refuse_hugging_face(model)
    rules, source = read_rules(corrections), archive_file(model)
    check_output(output, [source, str(corrections)], force)
    if is_export(source):
        return _copy_export(source, rules, Path(output))
    return _copy_archive(source, rules, Path(output))


def _copy_export(source: Path, rules: list[Rule], output: Path) -> int:
    rules = read_rules(read_export(source)["corrections"]) + rules
    copy_export(source, output)
    description = json.loads((source / DESCRIPTION).read_bytes())
    write_file(output / DESCRIPTION, [json.dumps({**description, "corrections": rules})])
    return len(rules)


def _copy_archive(source: Path, rules: list[Rule], output: Path) -> int:
    with rewritten(source, output) as (config, _):
        model = config["model"]
        if not isinstance(model, dict) or model.get("type") != "entity_tagger":
            raise DataError(f"{source}: only a model of the type entity_tagger holds corrections")
        model["corrections"] = read_rules(model.get("corrections", [])) + rules
    return len(model["corrections"])
