"""Puts a trained ready model into the package: python -m experiments.bases.ship NAME RUN.

Spreading is chosen, and the coverage measured, on the dev data of the run's config.
"""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

import torch
from allennlp.models.archival import get_weights_path

from ner_reasoning import export
from ner_reasoning.files.tarballs import rewritten
from ner_reasoning.fitting.scores import HeldOut, measure_tuning
from ner_reasoning.model_paths import ARCHIVE, BASES, EXPORTED_BASE
from ner_reasoning.modules.token_embedders.pretrained_encoder import encoder_of
from ner_reasoning.predictors.archive import open_archive
from ner_reasoning.predictors.int8_weights import ENCODER, LAYERS
from ner_reasoning.predictors.model_backend import ModelBackend
from ner_reasoning.shipped import shipped

_DOWNLOADED = re.compile(rf"{ENCODER}(transformer\.|vectors$)")
# These name the files that it was trained on, and loading reads none of them.
_OF_TRAINING = ("train_data_path", "validation_data_path")
# The corpora of dev disagree about labels and borders, so a temperature that is chosen on them is
# high, and lifts ordinary words over the threshold of `redact`.
_TEMPERATURE = 1.0


def write_averaged(source: Path, start: Path, share: float, target: Path) -> None:
    """Moves the first pass part of the way back to the weights that it started from, which keeps
    more of what those knew (Wortsman et al. 2022).
    """
    before = torch.load(start, map_location="cpu")
    with rewritten(source, target) as (_, folder):
        weights = torch.load(path := get_weights_path(folder), map_location="cpu")
        for key, weight in weights.items():
            if key.startswith(ENCODER) or ".emission." in key:
                weight.lerp_(before[key], share)
        torch.save(weights, path)


def write_measured(source: Path, threshold: float, target: Path) -> None:
    archive = open_archive(source)
    if encoder := encoder_of(archive.model):
        encoder.open_cache(None)
    instances = archive.dataset_reader.read(archive.config["validation_data_path"].as_dict(True))
    dev = [instance["documents"].document for instance in instances]
    backend = ModelBackend(archive.model.eval(), archive.dataset_reader)
    backend.set_temperature(_TEMPERATURE)
    tuning = measure_tuning([HeldOut(backend, dev)])
    tuning = tuning._replace(hidden_labels=backend.tuning.hidden_labels, threshold=threshold)
    print(tuning)
    with rewritten(source, target) as (config, _):
        for key in _OF_TRAINING:
            del config[key]
        config["model"].pop("initializer", None)
        config["model"]["decoder"]["decoder"]["temperature"] = _TEMPERATURE
        config["model"]["tuning"] = tuning.to_json()


def write_without_encoder(source: Path, target: Path) -> None:
    """Leaves out the weights that are downloaded by name, or else those that the export holds."""
    with rewritten(source, target) as (config, folder):
        embedder = config["model"]["text_field_embedder"]["token_embedders"]["encoder"]
        left_out = re.compile(ENCODER)
        if embedder["type"] != "shaped_encoder":
            embedder["fetched_from"], left_out = embedder["pretrained_file"], _DOWNLOADED
        weights = torch.load(path := get_weights_path(folder), map_location="cpu")
        torch.save({key: value for key, value in weights.items() if not left_out.match(key)}, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=BASES)
    parser.add_argument("run", type=Path, help="the folder that `allennlp train` wrote")
    parser.add_argument("--threshold", type=float, default=0.006, help="that of `redact`")
    parser.add_argument("--start", type=Path, help="the weights that the run started from")
    parser.add_argument("--share", type=float, default=0.3, help="of the way back to them")
    parser.add_argument("--into", type=Path, default=shipped("bases"))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        source, archive = args.run / ARCHIVE, Path(folder, ARCHIVE)
        if args.start:
            write_averaged(source, args.start, args.share, archive)
            source = archive
        write_measured(source, args.threshold, archive)
        if args.name == EXPORTED_BASE:
            shutil.rmtree(args.into / args.name, ignore_errors=True)
            print(export(archive, args.into / args.name, int8=True))
            write_without_encoder(archive, args.into / args.name / LAYERS)
        else:
            write_without_encoder(archive, args.into / f"{args.name}.tar.gz")


if __name__ == "__main__":
    main()
