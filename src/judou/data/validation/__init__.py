"""Checks each file, how the sets agree, and what text they share."""
