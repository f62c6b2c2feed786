"""What an import loads and registers. Each check needs a process of its own."""

import ast
import configparser
import graphlib
import importlib
import pkgutil
import subprocess
import sys
import textwrap

import pytest
from setuptools import find_packages

from tests import processes
from tests.helpers import DEMO, ROOT

CORPUS = str(DEMO / "english" / "dev.jsonl")


def python(program, *arguments):
    command = [sys.executable, "-c", textwrap.dedent(program), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT)


def imported_on_loading(node):
    """The modules that a file names outside its functions and its `if` statements."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from ((node.module, alias.name) for alias in node.names)
    elif not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.If)):
        for child in ast.iter_child_nodes(node):
            yield from imported_on_loading(child)


def packages_of(module):
    return {module[:place] for place, character in enumerate(module) if character == "."}


def test_no_imports_go_in_a_circle_so_each_module_can_be_the_first():
    files = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (ROOT / "ner_reasoning").rglob("*.py")
    }
    needs = {module: set() for module in files}
    for module, path in files.items():
        for name in imported_on_loading(ast.parse(path.read_bytes())):
            if isinstance(name, tuple):  # `from a import b` needs the module a.b, or else a.
                name = ".".join(name) if ".".join(name) in files else name[0]
            # A module's own packages have begun to load before it does.
            needs[module] |= {name} | packages_of(name) - packages_of(module) - {module}
    assert "ner_reasoning.text.document" in needs["ner_reasoning"]
    graphlib.TopologicalSorter(needs).prepare()


def names_registered_by(module):
    from allennlp.common import Registrable

    importlib.import_module(module)
    return {name for registry in Registrable._registry.values() for name in registry}


def test_everything_is_registered_by_the_import_that_allennlp_makes_of_a_plugin():
    expected = {"ner_documents", "entity_tagger", "typed", "kill_safe", "lexicon_memory"}
    assert expected <= processes.call(names_registered_by, "ner_reasoning")


def test_all_of_the_runtimes_wheel_imports_with_no_torch_and_no_extra():
    (setup := configparser.ConfigParser()).read(ROOT / "runtime" / "setup.cfg")
    find = {key: value.split() for key, value in setup["options.packages.find"].items()}
    modules = [
        f"{package}.{module.name}"
        for package in find_packages(ROOT, find["exclude"], find["include"])
        for module in pkgutil.iter_modules([str(ROOT.joinpath(*package.split(".")))])
        if not module.ispkg
    ]
    program = """
        import importlib, sys
        absent = ["allennlp", "onnx", "ray", "spacy", "torch", "transformers"]
        sys.modules.update(dict.fromkeys(absent))
        for name in sys.argv[1:]:
            importlib.import_module(name)
    """
    done = python(program, *modules)
    assert "ner_reasoning.commands.tag" in modules and done.returncode == 0, done.stderr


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


def test_each_public_name_is_in_the_module_that_is_named_for_it():
    package = importlib.import_module("ner_reasoning")
    assert [getattr(package, name).__name__ for name in package.__all__] == package.__all__
