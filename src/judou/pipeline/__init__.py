"""The table of stages, their plans and their cache. Nothing here knows KFP."""

import gc

# Each stage is a new process, and a fifth of its libraries' import would go on searching their objects for cycles.
gc.set_threshold(10_000)
