"""Follows a page of the docs as its reader would, in the working folder.

In a `console` block, a line that starts with `$ ` is run, and the others are its output. A block
with a `title` is added to the file of that name, and any other `python` block is run.
"""

import json
import re
import shlex
import subprocess
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

from experiments.label_studio_round import gold_regions
from ner_reasoning import read_documents
from tests.chat_server import chat_server, completion, passage_of, quoting
from tests.helpers import EXPORT, cli, command

PROGRAMS = ("ner-reasoning", "allennlp")
OUTPUT_FLAGS = ("-o", "-s", "--output", "--output-file")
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


def lines(block, prompt=""):
    joined = block.replace("\\\n", "").splitlines()
    return [line.removeprefix(prompt) for line in joined if line.startswith(prompt)]


def follow(page):
    names = {"__name__": "example"}
    with ExitStack() as servers:
        reader = Reader(servers)
        for kind, title, block in blocks(page):
            # These ready models download their encoders, so a small model tags in their place.
            block = re.sub(
                r'(tag |redact |redact\("|load\(")base-(en-large|zh)', rf"\1{EXPORT}", block
            )
            if title:
                with open(title, "a", encoding="utf-8") as file:
                    file.write(block)
            elif kind == "console":
                assert block.startswith("$ ")
                for line in lines(block, "$ "):
                    reader.run(line)
            # tests/integrations has the twin of Ray's example, on a real cluster.
            elif kind == "python" and "import ray" not in block:
                exec(block, names)


class Reader:
    """Runs commands, and stands in for the language model and for the person in Label Studio."""

    def __init__(self, servers):
        self._servers, self._port = servers, None

    def run(self, line):
        program, *arguments = shlex.split(line, comments=True)
        if program == "curl":
            line = line.replace(":8000", f":{self._port}") + " --fail --noproxy 127.0.0.1"
        if program not in PROGRAMS:
            subprocess.run(line, shell=True, check=True, stdout=subprocess.DEVNULL)
        elif arguments[0] == "serve":
            self._serve(["0" if argument == "8000" else argument for argument in arguments])
        else:
            self._command(arguments)

    def _command(self, arguments):
        if "--llm" in arguments:
            mock = self._servers.enter_context(chat_server(capitals_as_people))
            arguments[arguments.index("--llm") + 1] = mock.url
        # The reader's own parts have no other test, so they train for as long as the guide says.
        shorter = [] if "my_parts" in arguments else SHORTER.get(arguments[0], [])
        outcome = cli(*arguments, *shorter)
        assert outcome.status == 0, f"{arguments}: {outcome.err}"
        for flag, name in pairwise(arguments):
            assert flag not in OUTPUT_FLAGS or Path(name).stat().st_size, arguments
        if "label-studio" in arguments:
            correct_and_export(arguments[2])

    def _serve(self, arguments):
        server = subprocess.Popen(command(*arguments), stderr=subprocess.PIPE)
        self._servers.enter_context(server)
        self._servers.callback(server.terminate)
        self._port = int(server.stderr.readline().rpartition(b":")[2])


def capitals_as_people(request):
    words = re.findall(r"\b[A-Z]\w+", passage_of(request))
    return completion(quoting(*((word, "PER") for word in words)))


def correct_and_export(name):
    """Gives each task of `tasksN.json` its gold entities, in `roundN.json`."""
    tasks, gold = json.loads(Path(name).read_bytes()), read_documents("wikigold.jsonl")
    for task in tasks:
        regions = gold_regions(task["data"], gold)
        task["annotations"] = [{"result": regions, "lead_time": 1}]
    Path(name.replace("tasks", "round")).write_text(json.dumps(tasks))
