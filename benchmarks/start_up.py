"""How soon the light commands answer: python -m benchmarks.start_up CORPUS."""

import subprocess
import sys
import time
from statistics import median

_ROUNDS = 3


def main(corpus: str) -> None:
    commands = {
        "import allennlp.models": ["-c", "import allennlp.models"],
        "--help": ["-m", "ner_reasoning_launcher", "--help"],
        "check-data": ["-m", "ner_reasoning_launcher", "check-data", corpus],
    }
    seconds: dict[str, list[float]] = {name: [] for name in commands}
    for name in [*commands] * _ROUNDS:
        started = time.perf_counter()
        subprocess.run([sys.executable, *commands[name]], check=True, capture_output=True)
        seconds[name].append(time.perf_counter() - started)
    base = median(seconds["import allennlp.models"])
    for name, own in seconds.items():
        print(f"{name}: {median(own):.2f} s, {median(own) / base:.3f} of AllenNLP's import")


if __name__ == "__main__":
    main(*sys.argv[1:])
