"""Cuts Chinese text into words."""
