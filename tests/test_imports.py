"""What an import loads and registers. Each check needs a process of its own."""

import pkgutil
import subprocess
import sys
import textwrap

import pytest

import ner_reasoning
from tests.helpers import DEMO, ROOT

CORPUS = str(DEMO / "english" / "dev.jsonl")
MODULES = [m.name for m in pkgutil.walk_packages(ner_reasoning.__path__, "ner_reasoning.")]
LIGHT = ("corpus", "evaluation", "lexicon", "decoding", "tagging", "report", "runtime", "serving")


def python(program, *arguments):
    command = [sys.executable, "-c", textwrap.dedent(program), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT)


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_each_module_can_be_the_first_import():
    # AllenNLP takes seconds to import. So its modules are loaded once and set aside, and each
    # child gets them back at the moment that something imports AllenNLP, hooks and all.
    program = """
        import importlib, importlib.util, os, sys, traceback
        import allennlp.commands, allennlp.predictors
        kept = {n: sys.modules.pop(n) for n in list(sys.modules) if n.split(".")[0] == "allennlp"}

        class Restore:
            def find_spec(self, name, path=None, target=None):
                return importlib.util.spec_from_loader(name, self) if name == "allennlp" else None

            def create_module(self, spec):
                return kept["allennlp"]

            def exec_module(self, module):
                sys.modules.update(kept)

        sys.meta_path.insert(0, Restore())
        for name in sys.argv[1:]:
            if not os.fork():
                try:
                    importlib.import_module(name)
                    importlib.import_module("allennlp")
                    sys.modules["allennlp.models"].Model.by_name("entity_tagger")
                    print(name, flush=True)
                except Exception:
                    traceback.print_exc()
                os._exit(0)
            os.wait()
    """
    done = python(program, *MODULES)
    assert done.stdout.split() == MODULES, done.stderr


@pytest.mark.parametrize(
    "imports", ["ner_reasoning, allennlp", "ner_reasoning.modules.decoders.crf"]
)
def test_everything_is_registered_when_allennlp_comes_later(imports):
    done = python(f"""
        import {imports}
        from allennlp.common import Registrable
        print(*(name for registry in Registrable._registry.values() for name in registry))
    """)
    expected = {"ner_documents", "entity_tagger", "typed", "kill_safe", "lexicon_memory"}
    assert expected <= set(done.stdout.split()), done.stderr


def test_the_light_folders_and_reading_load_neither_torch_nor_allennlp():
    program = """
        import importlib, sys, ner_reasoning
        documents = ner_reasoning.read_documents(sys.argv[1])
        for name in sys.argv[2:]:
            importlib.import_module(name)
        print(len(documents), {"torch", "allennlp"} & set(sys.modules))
    """
    done = python(program, CORPUS, *(name for name in MODULES if name.split(".")[1] in LIGHT))
    assert done.stdout == "15 set()\n", done.stderr


BEFORE_SETUP = """
    import atexit, sys, ner_reasoning_launcher
    sys.modules["allennlp"] = None  # as if it were not installed
    atexit.register(lambda: print("torch:", sys.modules.get("torch")))
    sys.exit(ner_reasoning_launcher.main())
"""


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--help"], "check-data"),
        (["check-data", CORPUS], "15 documents"),
        (["convert", CORPUS, "OUT"], "15 documents"),
        (["score", CORPUS, CORPUS], "100.00"),
    ],
)
def test_light_commands_work_before_setup_and_load_no_torch(tmp_path, arguments, expected):
    done = python(BEFORE_SETUP, *(tmp_path / "a.txt" if a == "OUT" else a for a in arguments))
    assert done.returncode == 0, done.stderr
    assert expected in done.stdout and done.stdout.endswith("torch: None\n")


def test_other_commands_say_to_run_setup():
    done = python(BEFORE_SETUP, "demo")
    assert done.returncode == 1 and done.stderr.endswith("Run this once: ner-reasoning setup\n")
