"""From characters and words to subword ids, the same in training and in use."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from tokenizers import Tokenizer

from ..text.folding import spellings
from ..text.marks import model_view
from .spec import Unit

MOST_SUBWORDS = 8  # of one word; the first stands for it, so the rest are only context
_MOST_CHARACTERS = 96
_REMEMBERED = 1 << 15


class _Reader:
    """A cached look-up. It is pickled as the call that made it, since a tokenizer's pickle omits some settings."""

    def __init__(self, look_up: Callable[[str], Unit], made_by: tuple[Any, ...]) -> None:
        self._look_up, self._made_by = lru_cache(_REMEMBERED)(look_up), made_by

    def __call__(self, text: str) -> Unit:
        return self._look_up(text[:_MOST_CHARACTERS])

    def __reduce__(self) -> tuple[Any, ...]:
        return self._made_by


def character_reader(tokenizer: Tokenizer, unknown_id: int) -> Callable[[str], Unit]:
    """A function from a character to its one id."""
    return _Reader(partial(_character_unit, tokenizer, unknown_id), (character_reader, (tokenizer, unknown_id)))


def word_reader(tokenizer: Tokenizer, unknown_id: int) -> Callable[[str], Unit]:
    """A function from a word to the ids of its first subwords."""
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # a typed "[SEP]" is text
    return _Reader(partial(_word_unit, tokenizer, unknown_id), (word_reader, (tokenizer, unknown_id)))


def _character_unit(tokenizer: Tokenizer, unknown_id: int, character: str) -> Unit:
    if "\ud800" <= character <= "\udfff":
        return (unknown_id,)
    ids = map(tokenizer.token_to_id, spellings(character))
    return (next((found for found in ids if found is not None), unknown_id),)


def _word_unit(tokenizer: Tokenizer, unknown_id: int, core: str) -> Unit:
    ids = tokenizer.encode(model_view(core), add_special_tokens=False).ids
    return tuple(ids[:MOST_SUBWORDS]) or (unknown_id,)


# By task: what makes the function that reads a sentence's units.
UNIT_READERS = {"segment": character_reader, "punctuate": word_reader}
