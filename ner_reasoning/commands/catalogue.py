"""Every command, known without importing any."""

from typing import NamedTuple


class Command(NamedTuple):
    summary: str
    example: str = ""
    is_stock: bool = False
    is_light: bool = False  # needs neither torch nor AllenNLP
    takes_exports: bool = False  # needs them only for an archive


_OWN = {
    "setup": Command(
        "Install AllenNLP, whose declared dependencies Python 3.11 and 3.12 cannot meet.",
        is_light=True,
    ),
    "demo": Command(
        "Train two small models and tag new text with them, with no download.", "--output runs/demo"
    ),
    "fit": Command(
        "Train a model on your labelled documents. Killed and started again, it goes on.",
        "--train labelled.jsonl --names names.tsv -o runs/mine",
    ),
    "label": Command(
        "Give raw text its first labels, from models and name lists. It resumes.",
        "texts/ --model dslim/bert-base-NER --labels PER,ORG -o first.jsonl",
    ),
    "select": Command(
        "Choose the documents most worth labelling next, with the model's labels on them.",
        "runs/mine texts/ -n 20 -o next.jsonl",
    ),
    "correct": Command(
        "Save rules that overrule a model into a copy of it.",
        "runs/mine corrections.tsv -o corrected.tar.gz",
    ),
    "get-data": Command(
        "Download a public corpus into the folder NER_DATA (by default, data).",
        "wikigold",
        is_light=True,
    ),
    "check-data": Command(
        "Count what corpora hold, and list what may be wrong with them.",
        "train.jsonl dev.jsonl",
        is_light=True,
    ),
    "convert": Command(
        "Convert a corpus to JSONL, to columns, or for an annotation tool.",
        "brat/ train.jsonl",
        is_light=True,
    ),
    "init-config": Command(
        "Write a training config for your own corpus.", "--train train.jsonl -o my.jsonnet"
    ),
    "predict": Command(
        "Tag a JSONL file, with AllenNLP's flags.", "model.tar.gz in.jsonl --output-file out.jsonl"
    ),
    "tag": Command(
        "Tag many documents. Killed and started again, it goes on from where it was.",
        "model.tar.gz news/ more.jsonl.gz -o out.jsonl",
        takes_exports=True,
    ),
    "export": Command(
        "Write a model as a folder that runs with no torch, sooner and faster.",
        "runs/mine -o shipped",
    ),
    "serve": Command(
        "Serve a model over HTTP, to programs, a browser and Label Studio.",
        "shipped --port 8000",
        takes_exports=True,
    ),
    "score": Command(
        "Score predictions against gold; with two, test which is better.",
        "test.jsonl predicted.jsonl",
        is_light=True,
    ),
    "report": Command(
        "Write a page that shows what a model finds in some documents, and why.",
        "model.tar.gz dev.jsonl -o report.html",
        takes_exports=True,
    ),
    "table": Command(
        "Train configs over seeds and tabulate their scores. Run it again to go on.",
        "a.jsonnet b.jsonnet -s runs/table",
    ),
    "build-vectors": Command(
        "Make character vectors, and vectors for a word list, from a pretrained encoder.",
        "words.txt -o data/vectors",
    ),
}

_STOCK = {
    "train": "train a config",
    "evaluate": "score a model on a corpus",
    "build-vocab": "write a config's vocabulary",
    "cached-path": "cache remote files",
    "checklist": "run a CheckList suite",
    "count-instances": "count a config's training instances",
    "diff": "compare two checkpoints",
    "find-lr": "try a range of learning rates",
    "print-results": "gather the metrics of runs",
    "push-to-hf": "upload a model to the Hugging Face Hub",
    "test-install": "check the installation",
}

COMMANDS = {
    **_OWN,
    **{name: Command(f"AllenNLP's: {job}.", is_stock=True) for name, job in _STOCK.items()},
}
