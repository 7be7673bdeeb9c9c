"""Runs exported bundles: the fast segmenter in C, and the others with numpy, onnxruntime and tokenizers.

A registered model carries this package, `text` and `errors` under another name, so their imports are relative.
"""

import os

# Set before the libraries load: users' runs must not call home.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
