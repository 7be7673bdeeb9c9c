"""The DAG, and its launchers."""
