"""Turns a trained model into the description that inference/runtime/ runs."""
