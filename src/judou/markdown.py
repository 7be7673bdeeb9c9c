"""Markdown tables, aligned so that they read as well in a terminal."""

from collections.abc import Sequence

from tabulate import tabulate


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    """A table whose columns after the text ones hold numbers, and align to the right."""
    alignments = ["left" if index < text_columns else "right" for index in range(len(header))]
    return tabulate(rows, header, "pipe", disable_numparse=True, colalign=alignments if rows else None)
