"""Scores of a model on labelled text, and the report of a run."""
