"""Lists every command, without importing any."""

from typing import NamedTuple


class Command(NamedTuple):
    module: str  # It is in this package. Those in plugin/ need torch and AllenNLP.
    summary: str
    example: str = ""


COMMANDS = {
    "redact": Command(
        "redact",
        "Write copies of documents with their names hidden. Each keeps its kind of file.",
        "base-en matter/ -o redacted/ --key key.jsonl",
    ),
    "review": Command(
        "review",
        "Check in the browser what `redact` will hide, correct it, and write the copies.",
        "base-en matter/ -o redacted/",
    ),
    "restore": Command(
        "restore",
        "Put the names of a key back into an edited copy, or into a summary of it.",
        "key.jsonl summary.docx --document 2 -o named.docx",
    ),
    "tag": Command(
        "tag",
        "Find the names in documents, or index them. If it is killed, it resumes.",
        "base-en matter/ --to entities -o index.xlsx",
    ),
    "serve": Command(
        "serve",
        "Serve a model over HTTP, to programs, a browser and Label Studio.",
        "base-en --port 8000",
    ),
    "fit": Command(
        "plugin.fit",
        "Train a model on your labelled documents. If it is killed, it resumes.",
        "--train labelled.jsonl --names names.tsv -o runs/mine",
    ),
    "report": Command(
        "report",
        "Write a page that shows what a model finds in some documents, and why.",
        "runs/mine dev.jsonl -o report.html",
    ),
    "export": Command(
        "plugin.export",
        "Write a model as a folder that runs with no torch, sooner and faster.",
        "runs/mine -o shipped",
    ),
    "label": Command(
        "label",
        "Give raw text its first labels, from models, name lists or a language model.",
        "texts/ --model base-en --labels PER,ORG -o first.jsonl",
    ),
    "select": Command(
        "select",
        "Choose the sentences most worth labelling next, with the model's labels on them.",
        "runs/mine texts/ -n 20 -o next.jsonl",
    ),
    "correct": Command(
        "correct",
        "Save rules that overrule a model into a copy of it.",
        "runs/mine corrections.tsv -o corrected.tar.gz",
    ),
    "check-data": Command(
        "check_data",
        "Count what corpora hold, and list what may be wrong with them.",
        "train.jsonl dev.jsonl",
    ),
    "convert": Command(
        "convert",
        "Convert a corpus to JSONL, to columns, or for an annotation tool.",
        "brat/ train.jsonl",
    ),
    "score": Command(
        "score",
        "Score predictions against gold; with two, test which is better.",
        "test.jsonl predicted.jsonl",
    ),
    "get-data": Command(
        "get_data",
        "Download a public corpus into the folder NER_DATA (by default, data).",
        "wikigold",
    ),
    "setup": Command(
        "setup",
        "Install AllenNLP, whose declared dependencies Python 3.11 and 3.12 cannot meet.",
    ),
    "demo": Command(
        "plugin.demo",
        "Train two small models and tag new text with them, with no download.",
        "--output runs/demo",
    ),
    "init-config": Command(
        "plugin.init_config",
        "Write a training config for your own corpus.",
        "--train train.jsonl -o my.jsonnet",
    ),
    "train": Command("plugin.stock", "Train a config, as AllenNLP does."),
    "evaluate": Command("plugin.stock", "Score an archive on a corpus, as AllenNLP does."),
    "predict": Command(
        "plugin.predict",
        "Tag a JSONL file, with AllenNLP's flags.",
        "model.tar.gz in.jsonl --output-file out.jsonl",
    ),
    "table": Command(
        "plugin.table",
        "Train configs over seeds and tabulate their scores. Run it again to go on.",
        "a.jsonnet b.jsonnet -s runs/table",
    ),
    "build-vectors": Command(
        "plugin.build_vectors",
        "Make character vectors, and vectors for a word list, from a pretrained encoder.",
        "words.txt -o data/vectors",
    ),
}
