"""From characters and words to subword ids, the same in training and in use."""

from collections.abc import Callable
from functools import lru_cache

from tokenizers import Tokenizer

from ..text.folding import spellings
from ..text.marks import model_view
from .spec import Unit

MOST_SUBWORDS = 8  # of one word; the first stands for it, so the rest are only context
_MOST_CHARACTERS = 96
_REMEMBERED = 1 << 15


def character_reader(tokenizer: Tokenizer, unknown_id: int) -> Callable[[str], Unit]:
    @lru_cache(_REMEMBERED)
    def unit(character: str) -> Unit:
        if "\ud800" <= character <= "\udfff":
            return (unknown_id,)
        ids = map(tokenizer.token_to_id, spellings(character))
        return (next((found for found in ids if found is not None), unknown_id),)

    return unit


def word_reader(tokenizer: Tokenizer, unknown_id: int) -> Callable[[str], Unit]:
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # a typed "[SEP]" is text

    @lru_cache(_REMEMBERED)
    def unit(core: str) -> Unit:
        ids = tokenizer.encode(model_view(core), add_special_tokens=False).ids
        return tuple(ids[:MOST_SUBWORDS]) or (unknown_id,)

    return lambda core: unit(core[:_MOST_CHARACTERS])
