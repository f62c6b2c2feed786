"""Formats the table of scores that several commands print."""

from collections.abc import Mapping
from typing import Any

from tabulate import tabulate


def score_table(scores: Mapping[str, Any]) -> str:
    """Gives a row for each label. With the scores of an `old` model, its F1 stands beside."""
    rows = [
        [name, *(100 * row[key] for key in ("precision", "recall", "f1")), row["gold"]]
        for name, row in _named_rows(scores).items()
    ]
    header = ["", "P", "R", "F1", "gold"]
    if "old" in scores:
        old = _named_rows(scores["old"])
        rows = [[*row, 100 * old[row[0]]["f1"] if row[0] in old else None] for row in rows]
        header.append("old F1")
    # A label stays as it is written, even if it looks like a number.
    return tabulate(rows, header, "plain", ".2f", disable_numparse=[0])


def _named_rows(scores: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    return {**scores["labels"], **{k: scores[k] for k in ("overall", "unseen") if k in scores}}
