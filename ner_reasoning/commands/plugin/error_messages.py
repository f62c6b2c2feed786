"""Tells the user's faults from the program's, among the errors of AllenNLP and torch."""

from concurrent.futures import BrokenExecutor
from typing import Optional

from allennlp.common.checks import ConfigurationError
from allennlp.common.util import SigTermReceived
from allennlp.data.data_loaders import WorkerError
from torch.multiprocessing import ProcessRaisedException

_DIVERGED = "the loss became NaN or infinite; lower the optimizer's `lr`"
# The trainer, torch and jsonnet give these faults no type, so only their words tell them apart.
_ADVICE = {
    "nan loss encountered": _DIVERGED,
    "type float without overflow": _DIVERGED,
    "inline_container": "a checkpoint cannot be written; the disk may be full. Make room, and add"
    " --recover",
    "external variable: NER_DATA": "the config needs the environment variable NER_DATA, the folder"
    " of corpora and vectors, which is not set",
    "STATIC ERROR": "{error}",
    "RUNTIME ERROR": "{error}",
}


def message_for(error: Exception) -> Optional[str]:
    """Gives a message if the user's input is at fault, and None if the program is."""
    text = str(error).strip()
    if isinstance(error, (ConfigurationError, BrokenExecutor)):
        return text
    if isinstance(error, (WorkerError, ProcessRaisedException)):
        # Only the text of a traceback comes back from another process.
        _, found, cause = text.replace("ConfigurationError", "DataError").rpartition("DataError: ")
        return cause if found else None
    return next((_ADVICE[words].format(error=text) for words in _ADVICE if words in text), None)


def signal_status(error: Optional[BaseException]) -> Optional[int]:
    """Gives the exit status if a signal is behind the error, which torch calls a failed write."""
    if isinstance(error, KeyboardInterrupt):
        return 130
    if isinstance(error, SigTermReceived):
        return 143
    return signal_status(error.__context__) if error else None
