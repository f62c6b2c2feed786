"""`fit`: from labelled files to a model."""

import argparse
import shlex
from pathlib import Path
from typing import Any

from ner_reasoning.commands.options import keywords
from ner_reasoning.commands.printing import score_table
from ner_reasoning.commands.recipe_options import add_recipe_options
from ner_reasoning.inference.workers import tune_process
from ner_reasoning.workflows.fitting import ARCHIVE, CONFIG, LOG, REPORT, fit_folder

_FEW_ENTITIES = 500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, required=True, help="a folder")
    add_recipe_options(
        parser,
        "balanced (the default): a frozen encoder. fast: no transformer at run time. accurate: a"
        " fine-tuned encoder, for a GPU or for hours",
    )


def run(args: argparse.Namespace) -> None:
    tune_process()
    scores = fit_folder(**keywords(args))
    for part in ("dev", "test"):
        if part in scores:
            print(f"\n{_describe(part, scores[part])}")
    archive = shlex.quote(str(args.output / ARCHIVE))
    print(
        f"\nThe model is {archive}. Beside it are {REPORT}, {CONFIG} and {LOG}."
        f"\nNext: ner-reasoning tag {archive} YOUR_TEXTS -o tagged.jsonl"
    )


def _describe(part: str, scores: dict[str, Any]) -> str:
    f1, entities = scores["overall"]["f1"], scores["overall"]["gold"]
    caution = ", which is few, so the scores are rough" if entities < _FEW_ENTITIES else ""
    lines = [f"On {part}, with {entities:,} entities{caution}:", score_table(scores)]
    if scores["first_pass_f1"] is None:
        lines.append("There is no second pass, since names seldom recur within these documents.")
    else:
        lines.append(f"The second pass added {100 * (f1 - scores['first_pass_f1']):+.2f} F1.")
    if "f1_without_names" in scores:
        gain = 100 * (f1 - scores["f1_without_names"])
        lines.append(f"The name list added {gain:+.2f} F1, against this model with an empty one.")
    if scores["calibration_error"] is not None:
        lines.append(f"Confidences are off by {scores['calibration_error']:.3f} on average.")
    return "\n".join(lines)
