def read_model(content: bytes, may_use_avx2: bool = True, /) -> object:
    """The model of a `model.bin`. A damaged one is a ValueError."""

def read_dictionary(forced_by_entry: dict[str, bool], folded: bytes, least_odds: tuple[float, ...], /) -> object:
    """A user's dictionary, from the parts of a `UserWords`."""

def cut(model: object, dictionary: object, text: str, /) -> list[str]:
    """The text's words. `dictionary` may be None."""

def cut_batch(model: object, dictionary: object, texts: list[str], /) -> list[list[str]]:
    """Each text's words. Other threads run while the texts are scored."""

def spans(model: object, dictionary: object, text: str, /) -> list[tuple[int, int, float]]:
    """Each word's start, end and confidence."""

def word_byte(model: object, word: str, /) -> int:
    """What the word list says of a word of two to four characters, or 0."""
