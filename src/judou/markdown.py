"""Markdown tables, aligned so that they read as well in a terminal."""

from collections.abc import Sequence

from rich.cells import cell_len


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    """The columns after the text ones hold numbers, and align to the right."""
    widths = [max(3, *map(cell_len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * width if index < text_columns else "-" * (width - 1) + ":" for index, width in enumerate(widths)]

    def cell(index: int, text: str) -> str:
        gap = " " * (widths[index] - cell_len(text))
        return text + gap if index < text_columns else gap + text

    return "\n".join(f"| {' | '.join(cell(*each) for each in enumerate(row))} |" for row in [header, rule, *rows])
