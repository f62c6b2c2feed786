"""Times a new process up to its first result.

PROGRAM is the `ner-reasoning` of the environment to measure.
"""

import resource
import subprocess
import time
from statistics import median


def run(program: str, model: str) -> None:
    seconds = []
    for _ in range(5):
        started = time.perf_counter()
        line = b'{"text": "Anna Berg moved to Oslo."}'
        subprocess.run([program, "tag", model, "-"], input=line, check=True, capture_output=True)
        seconds.append(time.perf_counter() - started)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"{median(seconds):.2f} s, {megabytes:,.0f} MB")
