"""Text handling that needs no model: folding, boundaries, marks and windows."""
