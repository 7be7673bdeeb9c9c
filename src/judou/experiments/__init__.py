"""Experiments: a grid of settings and seeds, each cell of which is a run of the DAG."""
