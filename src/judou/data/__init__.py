"""Corpora: their formats, splits and validation, the catalogue and the DVC store."""

import os

# Set before the libraries load: users' runs must not call home.
os.environ.setdefault("DVC_NO_ANALYTICS", "1")
os.environ.setdefault("GX_ANALYTICS_ENABLED", "false")
