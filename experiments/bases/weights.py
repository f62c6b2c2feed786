"""Saves the weights for a config to start from: python -m experiments.bases.weights MODEL FILE."""

import argparse

import torch

from ner_reasoning.predictors.archive import open_archive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("file")
    args = parser.parse_args()
    torch.save(open_archive(args.model).model.state_dict(), args.file)


if __name__ == "__main__":
    main()
