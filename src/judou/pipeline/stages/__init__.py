"""A function for each node of the DAG. It reads its input folders, fills its output folder and returns a summary."""

import atexit
import gc

# Each stage is a process. Searching its libraries' objects for cycles as it exits would take a second or more.
atexit.register(gc.freeze)
