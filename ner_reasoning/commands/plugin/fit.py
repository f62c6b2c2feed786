"""`fit` trains a model on labelled files."""

import argparse
import shlex
from pathlib import Path
from typing import Optional

from ner_reasoning.commands.options import add_device_option, keywords
from ner_reasoning.commands.plugin.recipe_options import add_recipe_options
from ner_reasoning.commands.printing import score_table
from ner_reasoning.evaluation.comparison import Comparison
from ner_reasoning.fitting.fit_options import Options
from ner_reasoning.fitting.pipeline import fit_folder
from ner_reasoning.fitting.run_folder import ARCHIVE, REPORT, private_folder
from ner_reasoning.fitting.scores import SPLITS, Scores, SplitScores, Teaching
from ner_reasoning.inference.tagging.workers import tune_process
from ner_reasoning.text.wording import counted

# With fewer entities than this, one mistake moves a label's score by several points.
_FEW_EXAMPLES = 20
_NOTABLE_DROP = 0.005


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, required=True, help="a folder")
    add_recipe_options(parser, can_improve=True)
    add_device_option(parser)


def run(args: argparse.Namespace) -> None:
    tune_process()
    options = Options.of(**keywords(args, "output", "device", "force"))
    scores = fit_folder(options, args.output, args.device, args.force)
    print(f"\n{_describe_choices(scores, args.from_model)}")
    for split in SPLITS:
        if split in scores:
            print(f"\n{_describe(split, scores[split])}")
    if "dev" not in scores:
        print("\nToo little could be held out, so there is no fair score of your documents.")
    if "teaching" in scores:
        print(f"\n{_describe_teaching(scores['teaching'])}")
    archive, private = shlex.quote(str(args.output / ARCHIVE)), private_folder(args.output)
    print(f"\nThe model is {archive}, which is the one file to pass on.")
    if (private / REPORT).exists():
        print(f"The mistakes are in {private / REPORT}. That folder quotes your documents.")
    print(f"Next: ner-reasoning tag {archive} YOUR_TEXTS -o tagged.jsonl")


def _describe_choices(scores: Scores, continued: Optional[str]) -> str:
    start = (
        f"The model went on from {continued}." if continued else "The model started from no base."
    )
    if base := scores["base"]:
        labels = [own if own == old else f"{own} as {old}" for own, old in base["labels"].items()]
        known = ", ".join(labels) or "none of your labels"
        start = f"The model started from {base['model']}, which had learned {known}."
        start += "\nIt finds only the labels that you marked, so redacting with it hides no others."
    if scores["margin"]:
        start += "\nIt was trained to miss fewer entities, at the cost of some false ones."
    if scores["spread"]:
        start += "\nOnce it finds a name, it marks the name's other mentions too."
    return start


def _describe(split: str, scores: SplitScores) -> str:
    size = scores["documents"]
    unit = "section" if scores.get("by_section") else "document"
    heading = f"On {counted(size, f'{split} {unit}')}:"
    if scores["folds"] > 1:
        heading = f"On your {counted(size, unit)}, each scored by a model that never saw it:"
    lines = [heading, score_table(scores)]
    if scores.get("by_section"):
        lines.append("Sections of one document share its names, so new documents will score lower.")
    elif scores["interval"]:
        low, high = (100 * bound for bound in scores["interval"])
        lines.append(
            f"On as many new documents of this kind, expect an F1 of {low:.0f} to {high:.0f}."
        )
    else:
        lines.append("These documents are too few or too alike to say how it will do on others.")
    lines.append(f"{scores['covered']:.1%} of the entities are wholly covered, under any label.")
    if rare := [name for name, row in scores["labels"].items() if row["gold"] < _FEW_EXAMPLES]:
        lines.append(f"There are too few examples to judge {', '.join(rare)}.")
    if "learning_curve" in scores and scores["interval"]:
        half, whole = (100 * each for each in scores["learning_curve"])
        verdict = "should help" if whole - half >= 1 else "may not help much"
        lines.append(f"Half as many documents give {half:.1f}, not {whole:.1f}: more {verdict}.")
    if scores["is_model_labelled"]:
        lines.append("These are model-labelled, so the scores show agreement and not accuracy.")
    if "old" in scores and (worse := _worse(scores, scores["old"])):
        lines.append(f"Warning: this is worse than the old model on {', '.join(worse)}.")
    if scores["first_pass_f1"] is None:
        lines.append("There is no second pass, since names seldom recur within these documents.")
    else:
        gain = 100 * (scores["last_pass_f1"] - scores["first_pass_f1"])
        lines.append(f"The second pass changed F1 by {gain:+.2f}.")
    if "f1_without_names" in scores:
        alone = 100 * scores["f1_without_names"]
        lines.append(f"With an empty name list, its F1 is {alone:.2f}.")
    if scores["calibration_error"] is not None:
        lines.append(f"Confidences are off by {scores['calibration_error']:.3f} on average.")
    return "\n".join(lines)


def _describe_teaching(teaching: Teaching) -> str:
    lines = [f"On {counted(teaching['documents'], 'held-out document')}, before any export:"]
    for name, model in (("teacher", teaching["teacher"]), ("student", teaching["student"])):
        f1, rate = model["f1"], model["tokens_per_second"]
        score = "no fair F1" if f1 is None else f"an F1 of {100 * f1:.2f}"
        lines.append(f"The {name} has {score}, and tags {rate:,} tokens a second.")
    if not teaching["same_documents"]:
        lines.append("The teacher may have learned those documents, so any F1 is its own run's.")
    return "\n".join(lines)


def _worse(new: Comparison, old: Comparison) -> list[str]:
    pairs = {name: (row, new["labels"].get(name)) for name, row in old["labels"].items()}
    pairs["all labels together"] = old["overall"], new["overall"]
    return [
        name
        for name, (before, after) in pairs.items()
        if after and after["f1"] < before["f1"] - _NOTABLE_DROP
    ]
