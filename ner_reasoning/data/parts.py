"""The names that fitting/ still imports. They are in splits.py now."""

from ner_reasoning.data.splits import DEV_FRACTION, DEV_SEED  # noqa: F401
from ner_reasoning.data.splits import read_split as read_part  # noqa: F401
