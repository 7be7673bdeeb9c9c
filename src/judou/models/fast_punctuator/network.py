"""The fast punctuator's network: an LSTM reads the text so far, and convolutions look a few words ahead."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from judou.runtime.punctuate.recurrent import LOOKAHEAD
from judou.text.casing import CASES
from judou.text.marks import LABELS

WORD_WIDTH, PAIR_WIDTH, MEMORY, WIDTH, HIDDEN = 64, 48, 128, 96, 128
LARGEST = 8.0  # of an activation, so that the exported sums stay exact

_STEPS = (1, 1, 2, 3)  # how far ahead each layer looks
assert sum(_STEPS) == LOOKAHEAD

Rounding = Callable[[Tensor], Tensor]


def _unrounded(values: Tensor) -> Tensor:
    return values


class Reader(nn.Module):
    """Scores each mark and each case for each word. Time is the first dimension throughout."""

    def __init__(self, syllables: int, pairs: int) -> None:
        super().__init__()
        self.words, self.pairs = nn.Embedding(syllables, WORD_WIDTH), nn.Embedding(pairs + 1, PAIR_WIDTH)
        nn.init.normal_(self.words.weight, std=0.1)
        nn.init.zeros_(self.pairs.weight)
        self.lstm = nn.LSTM(WORD_WIDTH + PAIR_WIDTH, MEMORY)
        self.merge = nn.Linear(WORD_WIDTH + PAIR_WIDTH + MEMORY, WIDTH)
        self.widen = nn.ModuleList(nn.Linear(2 * WIDTH, HIDDEN) for _ in _STEPS)
        self.narrow = nn.ModuleList(nn.Linear(HIDDEN, WIDTH) for _ in _STEPS)
        self.output = nn.Linear(WIDTH, len(LABELS) + CASES)

    def forward(self, words: Tensor, pairs: Tensor) -> Tensor:
        """(time, batch) ids to (time - LOOKAHEAD, batch, scores)."""
        rows = torch.cat([self.words(words), self.pairs(pairs)], -1)
        return self.look_ahead(self.read(rows, None)[0])

    def read(
        self, rows: Tensor, memory: tuple[Tensor, Tensor] | None, rounded: Rounding = _unrounded
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """What is known at each word from the text so far, and the LSTM's memory at the end."""
        # Under autocast, cuDNN's LSTM takes fp16 with no loss scaling, and oneDNN's fails on a CPU without bf16.
        with torch.autocast(rows.device.type, enabled=False):
            states, after = self.lstm(rows, memory)
        return rounded(_bounded(self.merge(torch.cat([rows, rounded(states)], -1)))), after

    def look_ahead(self, known: Tensor, rounded: Rounding = _unrounded) -> Tensor:
        """The scores of all but the last LOOKAHEAD words."""
        for step, widen, narrow in zip(_STEPS, self.widen, self.narrow, strict=True):
            hidden = nn.functional.hardtanh(widen(torch.cat([known[:-step], known[step:]], -1)), 0, LARGEST)
            known = rounded(_bounded(known[:-step] + narrow(rounded(hidden))))
        return self.output(known)


def _bounded(values: Tensor) -> Tensor:
    return nn.functional.hardtanh(values, -LARGEST, LARGEST)
