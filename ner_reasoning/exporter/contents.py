"""Lists the kinds of a user's text that can be read in an export."""

from pathlib import Path

from ner_reasoning.inference.runtime.folder import read_export


def readable_text(folder: Path) -> list[str]:
    """Gives a phrase for each kind of text that the export holds, such as "corrections (12)"."""
    description = read_export(folder)
    inputs = description["inputs"]
    memories = [described for described in inputs if "embedding" in described]
    tables = [described.get("embedding", described) for described in inputs]
    kinds = {
        "names of the name list": [name for d in inputs for name in d.get("names", ())],
        "corrections": description["corrections"],
        "words of the word list": {word for memory in memories for word in memory["words"]},
        "words of the training text and of any vectors": {
            word for table in tables for word in table.get("words", ()) if word[:2] != "@@"
        },
        "abbreviations": description["splitter"].get("abbreviations", ()),
        "labels": {label for decoder in description["decoders"] for label in decoder["labels"]},
    }
    return [f"{kind} ({len(items):,})" for kind, items in kinds.items() if items]
