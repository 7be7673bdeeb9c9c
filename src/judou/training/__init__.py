"""The models, their losses, the one training loop and the export to ONNX."""

import os

# Set before the libraries load: users' runs must not call home.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
