"""`fit`: from labelled files to a model."""

import argparse
import json
import shlex
from pathlib import Path
from typing import Any

from ner_reasoning.commands.options import keywords
from ner_reasoning.commands.plugin.recipe_options import add_recipe_options
from ner_reasoning.commands.printing import score_table
from ner_reasoning.fitting.folder import ARCHIVE, CONFIG, LOG, REPORT, SCORES, TEACHER
from ner_reasoning.fitting.options import Options
from ner_reasoning.fitting.pipeline import fit_folder
from ner_reasoning.tagging.workers import tune_process

_FEW_ENTITIES = 500
_NOTABLE_DROP = 0.005


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, required=True, help="a folder")
    add_recipe_options(
        parser,
        "balanced (the default): a frozen encoder. fast: no transformer at run time. accurate: a"
        " fine-tuned encoder, for a GPU or for hours",
    )
    add = parser.add_argument_group("improving a model").add_argument
    files: dict[str, Any] = {"nargs": "+", "action": "extend"}
    add("--from", dest="from_model", metavar="MODEL", help="go on from it; new labels are added")
    add(
        "--partial",
        metavar="FILE",
        help="more to train on, silent on labels that it lacks",
        **files,
    )
    add(
        "--unlabelled", metavar="TEXTS", help="a teacher labels these for a `fast` student", **files
    )


def run(args: argparse.Namespace) -> None:
    tune_process()
    scores = fit_folder(Options.of(**keywords(args, "output")), args.output)
    for split in ("dev", "test"):
        if split in scores:
            print(f"\n{_describe(split, scores[split])}")
    if args.unlabelled:
        teacher = json.loads((args.output / TEACHER / SCORES).read_bytes())["dev"]["overall"]["f1"]
        print(f"\nThe teacher, in {args.output / TEACHER}, has {100 * teacher:.2f} on dev.")
    archive = shlex.quote(str(args.output / ARCHIVE))
    print(
        f"\nThe model is {archive}. Beside it are {REPORT}, {CONFIG} and {LOG}."
        f"\nNext: ner-reasoning tag {archive} YOUR_TEXTS -o tagged.jsonl"
    )


def _describe(split: str, scores: dict[str, Any]) -> str:
    f1, entities = scores["overall"]["f1"], scores["overall"]["gold"]
    caution = ", which is few, so the scores are rough" if entities < _FEW_ENTITIES else ""
    lines = [f"On {split}, with {entities:,} entities{caution}:", score_table(scores)]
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
        gain = 100 * (f1 - scores["f1_without_names"])
        lines.append(f"The name list changed F1 by {gain:+.2f}, against an empty one.")
    if scores["calibration_error"] is not None:
        lines.append(f"Confidences are off by {scores['calibration_error']:.3f} on average.")
    return "\n".join(lines)


def _worse(new: dict[str, Any], old: dict[str, Any]) -> list[str]:
    pairs = {name: (row, new["labels"].get(name)) for name, row in old["labels"].items()}
    pairs["all labels together"] = old["overall"], new["overall"]
    return [
        name
        for name, (before, after) in pairs.items()
        if after and after["f1"] < before["f1"] - _NOTABLE_DROP
    ]
