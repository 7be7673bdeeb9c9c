"""What all models share: the one training loop, checkpoints, batches and encoders."""

import os

# Set before the libraries load: users' runs must not call home.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
# On a GPU, transformers may else swap in kernels from the hub, which no cache key knows of.
os.environ.setdefault("USE_HUB_KERNELS", "NO")
