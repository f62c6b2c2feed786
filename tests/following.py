"""Follows a page of the docs as its reader would, in the working folder.

In a `console` block, a line that starts with `$ ` is run, and the others are its output. A block
with a `title` is added to the file of that name, and any other `python` block is run. Its output is
the indented text that follows it.
"""

import io
import json
import re
import shlex
import subprocess
import textwrap
from contextlib import ExitStack, redirect_stdout
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ner_reasoning import read_documents
from ner_reasoning.corpus.formats.label_studio_tasks import label_studio_region
from tests.helpers import EXPORT, command, run_cli

PROGRAMS = ("ner-reasoning", "allennlp")
OUTPUT_FLAGS = ("-o", "-s", "--output", "--output-file")
LARGE_MODELS = "base-en-large|base-zh"
# A command goes on after a backslash, and its output lasts until the next prompt.
COMMAND_AND_OUTPUT = r"^(\$ (?:.*\\\n)*.*\n)((?:(?!\$ ).*\n)*)"
# Other tests show that models learn. Here each trains only for long enough to find something.
EPOCHS = 2
SHORTER = {
    "fit": ["--epochs", EPOCHS],
    "train": ["--overrides", json.dumps({"trainer.num_epochs": EPOCHS})],
}


def blocks(page):
    """The kind, the title and the text of each fenced block, in order."""
    pattern = r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```'
    return re.findall(pattern, page.read_text(encoding="utf-8"), re.M | re.S)


class Step(NamedTuple):
    """A command or a `python` block, with the output that the page shows and the real one."""

    block: str
    typed: str
    shown: str
    printed: str

    def is_as_shown(self):
        """A page may leave out the whole output, or any lines where it has a line of `...`."""
        parts = re.split(r"^\.\.\.\n", _without_confidences(self.shown), flags=re.M)
        pattern = r"(?:.*\n)*".join(map(re.escape, parts))
        return not self.shown or bool(re.fullmatch(pattern, _without_confidences(self.printed)))


def _without_confidences(output):
    # Their digits differ between processors, whose int8 kernels round differently.
    return re.sub(r'(?<="confidence": )[\d.e-]+|\b0\.\d{3,}', "CONFIDENCE", output)


def rewrite(page, step):
    text = page.read_text(encoding="utf-8")
    text = text.replace(step.typed + step.shown, step.typed + step.printed, 1)
    page.write_text(text, encoding="utf-8")


def follow(page):
    """Runs the page's examples, and gives their steps."""
    names, steps = {"__name__": "example"}, []
    with ExitStack() as servers:
        reader = Reader(servers)
        for kind, title, block in blocks(page):
            if title:
                with open(title, "a", encoding="utf-8") as file:
                    file.write(block)
            elif kind == "console":
                assert block.startswith("$ ")
                for typed, shown in re.findall(COMMAND_AND_OUTPUT, block, re.M):
                    line = typed.removeprefix("$ ").replace("\\\n", "").strip()
                    steps.append(Step(block, typed, shown, reader.run(with_stand_ins(line))))
            # tests/integrations has the twin of Ray's example, on a real cluster.
            elif kind == "python" and "import ray" not in block:
                steps.append(run_python(page, block, names))
    return steps


def run_python(page, block, names):
    with redirect_stdout(io.StringIO()) as screen:
        exec(with_stand_ins(block), names)
    typed = f"{block}```\n\n"
    after = page.read_text(encoding="utf-8").partition(typed)[2]
    shown = re.match(r"(?: {4}.*\n)*", after)[0]
    return Step(block, typed, shown, textwrap.indent(screen.getvalue(), " " * 4))


def with_stand_ins(code):
    """A small model tags in place of the ready models that download their encoders."""
    return re.sub(rf'(tag |redact |redact\("|load\(")(?:{LARGE_MODELS})', rf"\1{EXPORT}", code)


class Reader:
    """Runs commands, and stands in for the person in Label Studio."""

    def __init__(self, servers):
        self._servers, self._port = servers, None

    def run(self, line):
        """Gives what the command prints on the screen."""
        program, *arguments = shlex.split(line, comments=True)
        if program == "curl":
            line = line.replace(":8000", f":{self._port}") + " --fail --noproxy 127.0.0.1"
        if program not in PROGRAMS:
            return subprocess.check_output(line, shell=True, encoding="utf-8")
        if arguments[0] == "serve":
            return self._serve(["0" if argument == "8000" else argument for argument in arguments])
        return self._command(arguments)

    def _command(self, arguments):
        # The reader's own parts have no other test, so they train for as long as the guide says.
        shorter = [] if "my_parts" in arguments else SHORTER.get(arguments[0], [])
        screen = io.StringIO()
        status = run_cli([*arguments, *shorter], screen, screen)
        assert status == 0, f"{arguments}: {screen.getvalue()}"
        for flag, name in pairwise(arguments):
            assert flag not in OUTPUT_FLAGS or Path(name).stat().st_size, arguments
        if "label-studio" in arguments:
            correct_and_export(arguments[2])
        return screen.getvalue()

    def _serve(self, arguments):
        server = subprocess.Popen(command(*arguments), stderr=subprocess.PIPE, encoding="utf-8")
        self._servers.enter_context(server)
        self._servers.callback(server.terminate)
        first_line = server.stderr.readline()
        self._port = int(first_line.rpartition(":")[2])
        return first_line.replace(f":{self._port}", ":8000")


def gold_regions(task, gold):
    """Gives the gold entities of a task's text, which may be an excerpt of a document."""
    text, before = task["text"], task.get("context_before", "")
    whole = next(document for document in gold if before + text in document.text)
    start = whole.text.index(before + text) + len(before)
    inside = [
        {**entity.to_json(), "start": entity.start - start, "end": entity.end - start}
        for entity in whole.entities
        if start <= entity.start and entity.end <= start + len(text)
    ]
    return [label_studio_region(number, entity) for number, entity in enumerate(inside)]


def correct_and_export(name):
    """Gives each task of `tasksN.json` its gold entities, in `roundN.json`."""
    tasks, gold = json.loads(Path(name).read_bytes()), read_documents("wikigold.jsonl")
    for task in tasks:
        regions = gold_regions(task["data"], gold)
        task["annotations"] = [{"result": regions, "lead_time": 1}]
    Path(name.replace("tasks", "round")).write_text(json.dumps(tasks))
