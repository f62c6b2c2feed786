"""Lists every command, without importing any."""

from typing import NamedTuple


class Command(NamedTuple):
    module: str  # It is in this package. Those in plugin/ need torch and AllenNLP.
    summary: str
    example: str = ""


COMMANDS = {
    "setup": Command(
        "setup",
        "Install AllenNLP, whose declared dependencies Python 3.11 and 3.12 cannot meet.",
    ),
    "demo": Command(
        "plugin.demo",
        "Train two small models and tag new text with them, with no download.",
        "--output runs/demo",
    ),
    "fit": Command(
        "plugin.fit",
        "Train a model on your labelled documents. Killed and started again, it goes on.",
        "--train labelled.jsonl --names names.tsv -o runs/mine",
    ),
    "label": Command(
        "label",
        "Give raw text its first labels, from models and name lists. It resumes.",
        "texts/ --model dslim/bert-base-NER --labels PER,ORG -o first.jsonl",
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
    "get-data": Command(
        "get_data",
        "Download a public corpus into the folder NER_DATA (by default, data).",
        "wikigold",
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
    "tag": Command(
        "tag",
        "Tag many documents. Killed and started again, it goes on from where it was.",
        "model.tar.gz news/ more.jsonl.gz -o out.jsonl",
    ),
    "redact": Command(
        "redact",
        "Write copies of documents with their names hidden. A Word file stays a Word file.",
        "runs/mine judgments/ -o redacted/ --key key.jsonl",
    ),
    "restore": Command(
        "restore",
        "Put the names of a key back into an edited copy, or into a summary of it.",
        "key.jsonl summary.docx --document 2 -o named.docx",
    ),
    "review": Command(
        "review",
        "Check in the browser what `redact` will hide, correct it, and write the copies.",
        "base-en matter/ -o redacted/",
    ),
    "export": Command(
        "plugin.export",
        "Write a model as a folder that runs with no torch, sooner and faster.",
        "runs/mine -o shipped",
    ),
    "serve": Command(
        "serve",
        "Serve a model over HTTP, to programs, a browser and Label Studio.",
        "shipped --port 8000",
    ),
    "score": Command(
        "score",
        "Score predictions against gold; with two, test which is better.",
        "test.jsonl predicted.jsonl",
    ),
    "report": Command(
        "report",
        "Write a page that shows what a model finds in some documents, and why.",
        "model.tar.gz dev.jsonl -o report.html",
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
