"""What the manifest says of a flat network, and what a word's byte means."""

from dataclasses import dataclass

LONGEST_WORD = 4  # characters in a listed word

# A word's byte. The low five bits are its level: 0 if no list has it, and else a logarithm of its count.
LEVEL_MASK = 31
UNCOUNTED, LOWEST_COUNTED = 4, 8
# The bits above say what the training text does with it, if it is common there.
KEPT_WHOLE, SPLIT = 32, 64


@dataclass(frozen=True)
class FlatSpec:
    task: str
    default_criterion: str  # the only one that it has learnt

    @property
    def criteria(self) -> list[str]:
        return [self.default_criterion]


def is_word(byte: int) -> bool:
    """Whether a list or the training text takes it for a word."""
    return bool(byte & (LEVEL_MASK | KEPT_WHOLE))
