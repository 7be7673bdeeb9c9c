"""Counts in messages."""


def counted(number: int, noun: str) -> str:
    """As in `1 sentence` and `1,200 sentences`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"
