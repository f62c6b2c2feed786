"""Holds the encoders that run on the fused LSTM kernel."""

from ner_reasoning.modules.seq2seq_encoders import fused_bilstm, tag_lstm  # noqa: F401
