"""Draws the scores of `curve.py`: python experiments/plot_curve.py CSV PICTURE.

It needs only matplotlib, which the project does not install.
"""

import csv
import sys
from collections import defaultdict
from statistics import mean

from matplotlib import pyplot


def main(table: str, picture: str) -> None:
    scores: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    with open(table, encoding="utf-8") as rows:
        for name, count, _, f1 in csv.reader(rows):
            scores[name][int(count)].append(float(f1))

    figure, axes = pyplot.subplots(figsize=(6.4, 3.8), layout="constrained")
    for (name, by_count), marker in zip(scores.items(), "os^", strict=True):
        counts = sorted(by_count)
        columns = [by_count[count] for count in counts]
        axes.plot(counts, list(map(mean, columns)), marker=marker, label=name)
        axes.fill_between(counts, list(map(min, columns)), list(map(max, columns)), alpha=0.15)
    axes.set(xscale="log", xlabel="Labelled documents", ylabel="F1 on CoNLL-2003", ylim=(0, 100))
    axes.set_xticks(counts, map(str, counts))
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(picture, dpi=130, metadata={"Software": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
