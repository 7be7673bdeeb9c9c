"""Finds the labels that are most likely wrong."""
