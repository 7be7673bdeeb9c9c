"""Restores the marks of Vietnamese text."""
