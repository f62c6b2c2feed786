"""setup.cfg has the rest. It cannot both find packages and add folders from beside them."""

from setuptools import find_packages, setup

BESIDE = ["ner_reasoning.fixtures.demo", "ner_reasoning.training_config"]

setup(packages=find_packages(include=["ner_reasoning*"]) + BESIDE)
