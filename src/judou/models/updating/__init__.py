"""What all models share when they learn corrections: the examples, and the descent."""
