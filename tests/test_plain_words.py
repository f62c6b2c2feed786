"""The package's names keep to the rules in docs/development.md."""

import ast
import re
from collections import Counter
from functools import cache

from tests.helpers import ROOT

FILES = sorted((ROOT / "ner_reasoning").rglob("*.py"))


@cache
def nodes():
    return [node for path in FILES for node in ast.walk(ast.parse(path.read_bytes()))]


def repeated(names):
    counts = Counter(names)
    assert len(counts) > 100
    return [name for name, count in counts.items() if count > 1]


def test_the_name_of_a_file_occurs_once():
    assert repeated(path.name for path in FILES if path.name != "__init__.py") == []


def test_the_name_of_a_class_occurs_once():
    classes = [node for node in nodes() if isinstance(node, ast.ClassDef)]
    assert repeated(node.name.lstrip("_") for node in classes) == []


def test_names_say_max_and_min():
    names = {node.id for node in nodes() if isinstance(node, ast.Name)}
    names |= {node.arg for node in nodes() if isinstance(node, ast.arg)}
    names |= {node.name for node in nodes() if isinstance(node, ast.FunctionDef)}
    assert "max_tokens" in names
    assert [name for name in names if re.search(r"(?i)(^|_)(most|least)(_|$)", name)] == []
