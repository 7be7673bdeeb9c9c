"""Scores a model on labelled text, and compares two models' scores."""
