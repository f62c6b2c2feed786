"""`label` gives raw text its first labels."""

import argparse

from ner_reasoning.commands.options import (
    TEXTS,
    add_force_option,
    add_model_options,
    add_splitting_options,
    add_text_options,
    keywords,
    label_map,
    positive,
)
from ner_reasoning.labelling.first_labels import label
from ner_reasoning.labelling.llm.client import KEY_VARIABLE
from ner_reasoning.text.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("texts", metavar="TEXTS", nargs="+", help=TEXTS)
    add("-o", "--output", metavar="OUT", required=True, help="JSONL to train on")
    add("--model", action="append", help="one of ours, or a Hugging Face token classifier")
    add("--names", metavar="FILE", help="a name, a tab and a label on each line")
    add("--labels", type=label_map, help="the labels to keep or rename: ORG,PERSON=PER")
    add_splitting_options(add)
    add = parser.add_argument_group("a language model, to which the texts are sent").add_argument
    add("--llm", metavar="URL", help=f"an OpenAI-compatible server; its key is in {KEY_VARIABLE}")
    add("--llm-model", metavar="NAME", help="the model's name on that server")
    add("--describe", metavar="FILE", help="a label, a colon and a sentence on each line")
    add("--examples", metavar="FILE", nargs="+", action="extend", help="gold documents to show it")
    add("--llm-requests", metavar="N", type=positive, default=4, help="how many run side by side")
    add_force_option(parser)
    add_model_options(parser)
    add_text_options(parser)


def run(args: argparse.Namespace) -> int:
    counts = label(**keywords(args))
    print(
        f"{args.output}: {counted(counts['documents'], 'model-labelled document')},"
        f" {counted(counts['entities'], 'entity', 'entities')},"
        f" {counted(counts['failed'], 'failed line')}"
    )
    if args.llm:
        print(
            f"Of the language model's {counted(counts['quotes'], 'quote')},"
            f" {counted(counts['lost'], 'was', 'were')} left out, for not being in the text or"
            " having no described label."
        )
    skip = " --skip-bad-records" if counts["failed"] else ""
    print(f"To correct: ner-reasoning convert {args.output} tasks.json{skip} --to label-studio")
    print(f"Or train at once: ner-reasoning fit --train {args.output}{skip} -o runs/first")
    return int(counts["failed"] > 0)
