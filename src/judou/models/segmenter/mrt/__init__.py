"""Minimum risk training, rewarded by a masked language model."""
