"""Runs the fast segmenter in the C kernel, or in NumPy where the kernel is not built."""

import warnings
from functools import partial
from typing import Any

from ..engine import Engine, Reader
from ..user_words import LEAST_ODDS, UserWords, folding_table
from .spec import FlatSpec, is_word

try:
    from . import _kernel
except ImportError:
    _kernel = None  # type: ignore[assignment]

_NO_KERNEL = (
    "judou's C kernel is not built for this platform, so the fast segmenter uses NumPy. Its words are the same, but it "
    "is far slower. Install a C compiler, and then judou again."
)


class KernelEngine:
    """The whole way from `str` to `list[str]` in C."""

    batch_characters = 1 << 15

    def __init__(self, spec: FlatSpec, content: bytes, threads: int, may_use_avx2: bool = True) -> None:
        self.criteria, self.default_criterion, self.threads = spec.criteria, spec.default_criterion, threads
        self._spec, self._content = spec, content
        self._model = _kernel.read_model(content, may_use_avx2)

    def __reduce__(self) -> tuple[Any, ...]:
        return flat_engine, (self._spec, self._content, self.threads)

    def reader(self, criterion: str, words: UserWords) -> Reader:
        dictionary = _kernel.read_dictionary(words, folding_table().tobytes(), LEAST_ODDS) if words else None
        return Reader(
            cut=partial(_kernel.cut, self._model, dictionary),
            cut_batch=partial(_kernel.cut_batch, self._model, dictionary),
            spans=partial(_kernel.spans, self._model, dictionary),
        )

    def lists(self, word: str) -> bool:
        return is_word(_kernel.word_byte(self._model, word))


def flat_engine(spec: FlatSpec, content: bytes, threads: int) -> Engine:
    """The fastest engine at hand for the content of a `model.bin`."""
    if _kernel is not None:
        return KernelEngine(spec, content, threads)
    from .reference import reference_engine

    warnings.warn(_NO_KERNEL, RuntimeWarning, stacklevel=1)
    return reference_engine(spec, content, threads)
