"""The `judou` command. Verbs import heavy libraries only when they run."""

import os

# Set before MLflow loads: its news of creating tables is not for users.
os.environ.setdefault("MLFLOW_LOGGING_LEVEL", "ERROR")
