"""The fast segmenter: a flat network over a word list, run by a C kernel, with a NumPy reference beside it."""
