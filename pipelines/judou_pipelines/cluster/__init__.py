"""Runs the DAG on a Kubeflow cluster."""
