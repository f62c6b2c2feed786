import re
import shlex

from benchmarks.__main__ import make_parser
from tests.helpers import ROOT


def test_each_command_in_the_docs_names_a_benchmark_and_its_arguments():
    text = "\n".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    commands = re.findall(r"python -m benchmarks (\w[^`\n]*)", text)
    assert len(commands) > 5
    for name, *arguments in (shlex.split(command, comments=True) for command in commands):
        make_parser(name).parse_args(arguments)


def test_a_parameter_takes_the_type_of_its_annotation():
    flags = ["--int8", "--cores", "2", "--against", "x", "y"]
    args = make_parser("shipping").parse_args(["conll2003", "model", *flags])
    assert (args.int8, args.cores, args.against, args.beside) == (True, 2, ["x", "y"], ())
