"""Telling the user's faults from the program's."""

from typing import Optional

from ner_reasoning.registration import NEEDS_SETUP

# By name, since a light command must not import AllenNLP or torch to know their errors.
_FROM_ANOTHER_PROCESS = {"WorkerError", "ProcessRaisedException"}
_KNOWN = {"DataError", "ConfigurationError", "OSError", "BrokenProcessPool"}


def message_for(error: BaseException) -> Optional[str]:
    """What to tell the user if their input is at fault; None if this is a fault of the program."""
    text, kinds = str(error).strip(), {kind.__name__ for kind in type(error).__mro__}
    if kinds & _FROM_ANOTHER_PROCESS:
        # Only its traceback's text came back.
        _, found, cause = text.replace("ConfigurationError", "DataError").rpartition("DataError: ")
        return cause if found else None
    if isinstance(error, RuntimeError) and "undefined external variable: " in text:
        name = text.split("undefined external variable: ")[1].split()[0]
        hint = ", the folder of corpora and vectors" if name == "NER_DATA" else ""
        return f"the config needs the environment variable {name}{hint}, which is not set"
    if isinstance(error, ModuleNotFoundError) and error.name == "allennlp":
        return NEEDS_SETUP
    is_jsonnet = isinstance(error, RuntimeError) and text.startswith(("STATIC ERR", "RUNTIME ERR"))
    is_mistyped = isinstance(error, TypeError) and text.startswith("Expected ")
    is_bad_override = isinstance(error, ValueError) and text.startswith("overrides ")
    return text if kinds & _KNOWN or is_jsonnet or is_mistyped or is_bad_override else None
