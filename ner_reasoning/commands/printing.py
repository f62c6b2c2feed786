"""What several commands print."""

from typing import Any

from tabulate import tabulate


def score_table(scores: dict[str, Any]) -> str:
    named = [
        *scores["labels"].items(),
        *((k, scores[k]) for k in ("overall", "unseen") if k in scores),
    ]
    rows = [
        [name, *(100 * row[key] for key in ("precision", "recall", "f1")), row["gold"]]
        for name, row in named
    ]
    # A label stays as it is written, even if it looks like a number.
    return tabulate(rows, ["", "P", "R", "F1", "gold"], "plain", ".2f", disable_numparse=[0])
