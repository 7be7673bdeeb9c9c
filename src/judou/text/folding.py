"""The normalised view of text that a model sees. Results are always slices of the original."""

import unicodedata

# Marks that BERT's Chinese vocabulary lacks, and what it has in their place.
_LOOKALIKES = {"“": "「", "”": "」", "‘": "『", "’": "』", "—": "─", "―": "─", "–": "-", "…": "⋯"}


def fold(text: str) -> str:
    """The text in one width and in lower case. It uses NFKC, in two steps that are several times faster on Chinese."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text)).lower()


def spellings(character: str) -> list[str]:
    """What to look a character up as, best first. Each is one character, so positions never shift."""
    folded = fold(character)
    nearest = [_LOOKALIKES.get(folded[0] if len(folded) == 1 else character, character)]
    return ([folded] if len(folded) == 1 else []) + nearest + [unicodedata.normalize("NFD", folded)[0]]
