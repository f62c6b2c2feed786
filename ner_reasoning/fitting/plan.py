"""What is to be trained, on which documents, and the config that says so."""

import hashlib
import json
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pooch

from ner_reasoning.corpus.document import Document
from ner_reasoning.corpus.options import OPTIONS
from ner_reasoning.corpus.saving import write_file
from ner_reasoning.corpus.writing import jsonl_lines
from ner_reasoning.shipped import shipped

Parts = Mapping[str, list[Document]]  # train, dev and perhaps test, split into tokens


def count_tokens(documents: list[Document]) -> int:
    return sum(len(sentence) for document in documents for sentence in document.sentences or [])


@dataclass(frozen=True)
class Plan:
    arguments: dict[str, Any]  # of the recipe
    parts: Parts
    split: Callable[[Document], Document]  # as the reader will
    gold_texts: list[str]  # of the user's train and dev, whole, and labelled by no model
    files: list[str]  # all that training reads
    replaced: dict[str, Any] = field(default_factory=dict)  # of the recipe's top-level keys

    def summary(self) -> str:
        entities = sum(len(document.entities) for document in self.parts["train"])
        return f"{count_tokens(self.parts['train']):,} tokens with {entities:,} entities"

    def with_parts(self, parts: Parts, folder: Path) -> "Plan":
        """On documents that no file of the user's holds as they are, and so saved in `folder`."""
        reading = {k: v for k, v in self.arguments["reading"].items() if k not in OPTIONS}
        arguments = {**self.arguments, "reading": reading, "tokens": count_tokens(parts["train"])}
        arguments.pop("dev_section_tokens", None)
        for part, documents in parts.items():
            lines = list(jsonl_lines(documents))
            # Named for the content, so that it never replaces the data of another run.
            name = hashlib.sha256("".join(lines).encode()).hexdigest()[:12]
            arguments[part] = str(folder.absolute() / f"{part}.{name}.jsonl")
            if not Path(arguments[part]).exists():
                write_file(arguments[part], lines)
        return replace(self, arguments=arguments, parts=parts)

    def config(self) -> str:
        """Jsonnet that needs no other file."""
        recipe = shipped("training_config/recipe.libsonnet").read_text(encoding="utf-8")
        arguments = "".join(f"  {key}={_json(value)},\n" for key, value in self.arguments.items())
        replaced = f" + {_json(self.replaced, indent=2)}" if self.replaced else ""
        return (
            f"// For {self.summary()}. The files' checksum is {checksum(self.files)}.\n"
            f"local configure(recipe) = recipe(\n{arguments}){replaced};\n\n"
            f"configure(\n{textwrap.indent(recipe, '  ')})\n"
        )


def checksum(files: list[str]) -> str:
    return hashlib.sha256("".join(map(pooch.file_hash, files)).encode()).hexdigest()[:12]


def _json(value: Any, **settings: Any) -> str:
    return json.dumps(value, ensure_ascii=False, **settings)
