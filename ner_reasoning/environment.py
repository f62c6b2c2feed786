"""Sets what our libraries must find in the environment before they are imported."""

import atexit
import os
import shutil
import tempfile

_NO_TELEMETRY = {
    "ORT_DISABLE_TELEMETRY": "1",  # onnxruntime's own function for this stops nothing.
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
    "WANDB_ERROR_REPORTING": "false",  # The classic stack's AllenNLP imports wandb.
}


def prepare_environment() -> None:
    """Turns telemetry off, and does without a home folder if need be. The user's settings stay."""
    for name, value in _NO_TELEMETRY.items():
        os.environ.setdefault(name, value)
    # AllenNLP makes its cache whenever it opens a file, even a local one.
    home = os.path.expanduser("~")
    has_cache = "ALLENNLP_CACHE_ROOT" in os.environ or os.path.isdir(f"{home}/.allennlp/cache")
    if not (has_cache or os.access(home, os.W_OK)):
        os.environ["ALLENNLP_CACHE_ROOT"] = folder = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
