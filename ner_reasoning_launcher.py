"""The entry points. They stand outside the package, which cannot be imported without AllenNLP."""

import argparse
import importlib.util
import subprocess
import sys
from functools import cache
from typing import Any

ALLENNLP = ["allennlp==2.10.1", "allennlp-models==2.10.1"]
SETUP_HELP = "Install AllenNLP, whose declared dependencies Python 3.11 and 3.12 cannot meet."
NEEDS_SETUP = "AllenNLP is not installed yet. Run this once: ner-reasoning setup"


def is_installed(module: str) -> bool:
    return importlib.util.find_spec(module) is not None


def setup() -> int:
    if not (is_installed("allennlp") and is_installed("allennlp_models")):
        if not is_installed("pip"):
            print(
                f"This environment has no pip. Run: uv pip install --no-deps {' '.join(ALLENNLP)}"
            )
            return 1
        status = subprocess.call([sys.executable, "-m", "pip", "install", "--no-deps", *ALLENNLP])
        if status:
            return status
    print("AllenNLP is installed. Try: ner-reasoning demo")
    return 0


def main() -> int:
    if sys.argv[1:2] == ["setup"]:
        argparse.ArgumentParser("ner-reasoning setup", description=SETUP_HELP).parse_args(
            sys.argv[2:]
        )
        return setup()
    if not is_installed("allennlp"):
        print(f"ner-reasoning: {NEEDS_SETUP}", file=sys.stderr)
        return 1
    from ner_reasoning.commands.main import main as run_command

    return run_command(sys.argv[1:])


@cache
def _register_with_spacy() -> Any:
    from spacy.language import Language

    @Language.factory("ner_reasoning", default_config={"cuda_device": -1}, assigns=["doc.ents"])
    def make_component(nlp: Language, name: str, archive: str, cuda_device: int) -> Any:
        from ner_reasoning.integrations.spacy_component import SpacyComponent

        return SpacyComponent(name, archive, cuda_device)

    return make_component


def __getattr__(name: str) -> Any:
    # spaCy asks for this on every `spacy.blank()`. Nobody else should pay for importing spaCy.
    if name == "spacy_factory":
        return _register_with_spacy()
    raise AttributeError(name)


if __name__ == "__main__":
    sys.exit(main())
