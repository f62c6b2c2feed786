"""The old entry point, until fitting/ calls decoding.calibration itself."""

from typing import Any

from ner_reasoning.decoding.calibration import best_temperature, temperature_losses
from ner_reasoning.models.doubts import as_backend


def fit_temperature(model: Any, batch: Any) -> float:
    best = best_temperature(temperature_losses(as_backend(model, batch), batch.documents))
    for module in model.modules():
        if hasattr(module, "temperature"):
            module.temperature = best
    return best
