"""Saving corrections into a copy of a model, which is never loaded."""

import gzip
import io
import json
import tarfile
import zlib
from pathlib import Path

from ner_reasoning.files.saving import claimed, replacing, write_file
from ner_reasoning.inference.runtime.folder import DESCRIPTION, copy_export, is_export, read_export
from ner_reasoning.loading import archive_file
from ner_reasoning.names.rules import Rule, Rules, read_rules
from ner_reasoning.text.errors import DataError, PathOrStr

_CONFIG = "config.json"


def correct(model: PathOrStr, corrections: Rules, output: PathOrStr, *, force: bool = False) -> int:
    """Copy an archive or an export, with these rules after its own. Returns how many it has."""
    rules, source = read_rules(corrections), archive_file(model)
    with claimed(output, "correct", [source, str(corrections)], force):
        if is_export(source):
            return _copy_export(source, rules, Path(output))
        try:
            return _copy_archive(source, rules, Path(output))
        except (OSError, EOFError, tarfile.TarError, zlib.error, json.JSONDecodeError) as error:
            raise DataError(f"{source}: the archive cannot be read: {error}") from None


def _copy_export(source: Path, rules: list[Rule], output: Path) -> int:
    rules = read_rules(read_export(source)["corrections"]) + rules
    copy_export(source, output)
    description = json.loads((source / DESCRIPTION).read_bytes())
    write_file(output / DESCRIPTION, [json.dumps({**description, "corrections": rules})])
    return len(rules)


def _copy_archive(source: Path, rules: list[Rule], output: Path) -> int:
    with gzip.open(source) as stream, tarfile.open(fileobj=stream) as archive:
        members = {member.name: member for member in archive if member.isfile()}
        stored = archive.extractfile(members[_CONFIG]) if _CONFIG in members else None
        config = json.load(stored) if stored else {}
        if config.get("model", {}).get("type") != "entity_tagger":
            raise DataError(f"{source}: only a model of the type entity_tagger holds corrections")
        rules = read_rules(config["model"].get("corrections", [])) + rules
        config["model"]["corrections"] = rules
        content = json.dumps(config, indent=2).encode()
        with replacing(output) as file, tarfile.open("", "w:gz", file, compresslevel=1) as copy:
            for name, member in members.items():
                body = io.BytesIO(content) if name == _CONFIG else archive.extractfile(member)
                # A new header has neither the owner's login nor a time.
                header = tarfile.TarInfo(name)
                header.size = len(content) if name == _CONFIG else member.size
                copy.addfile(header, body)
    return len(rules)
