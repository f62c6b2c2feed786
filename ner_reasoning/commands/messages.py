"""Telling the user's faults from the program's."""

import traceback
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
    if isinstance(error, RuntimeError) and "inline_container" in text:  # torch's zip writer
        return "a checkpoint cannot be written; the disk may be full. Make room, and add --recover"
    if text == "nan loss encountered" or text.endswith("type float without overflow"):
        return "the loss became NaN or infinite; lower the optimizer's `lr`"
    is_jsonnet = isinstance(error, RuntimeError) and text.startswith(("STATIC ERR", "RUNTIME ERR"))
    is_mistyped = isinstance(error, TypeError) and text.startswith("Expected ")
    is_bad_override = isinstance(error, ValueError) and text.startswith("overrides ")
    if kinds & _KNOWN or is_jsonnet or is_mistyped or is_bad_override:
        return text
    part = _part_being_built(error)
    return part and f"the config's settings for {part} are at fault: {text or type(error).__name__}"


def was_interrupted(error: Optional[BaseException]) -> Optional[int]:
    """The exit status, if a signal is behind the error: torch turns one into a failed write."""
    while error is not None:
        if status := {"KeyboardInterrupt": 130, "SigTermReceived": 143}.get(type(error).__name__):
            return status
        error = error.__context__
    return None


def _part_being_built(error: BaseException) -> Optional[str]:
    """The class that AllenNLP was making from a config, which torch or it then refused."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    parts = [own.f_locals.get("cls") for own in frames if own.f_code.co_name == "from_params"]
    return getattr(parts[-1], "__name__", None) if parts else None
