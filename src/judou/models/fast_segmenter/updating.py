"""Teaches an exported fast segmenter corrections and terms.

It edits the word list, and trains only the rows of the corrected pairs of characters. So text that has none of those
words and pairs is cut exactly as before.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from judou.evaluation.corrections import CheckedCorrections
from judou.models.fast_segmenter.editing import is_kept_whole, with_letters, with_pairs, with_words, without_idle_pairs
from judou.models.fast_segmenter.word_lists import Levels
from judou.models.updating.descent import descend
from judou.models.updating.examples import Examples, examples_for
from judou.runtime.segment.flat.engine import flat_engine
from judou.runtime.segment.flat.features import MARGIN, REACH, Indices, keys_of
from judou.runtime.segment.flat.reference import log_odds_of
from judou.runtime.segment.flat.spec import FlatSpec
from judou.runtime.segment.flat.weights import WIDTH, FlatWeights
from judou.runtime.segment.segmenter import Segmenter
from judou.tasks.correction import Correction
from judou.tasks.segment.spans import forbidden_places
from judou.tasks.sentence import Sentence
from judou.text.gaps import FREE, find_gaps

CONTEXT = 200_000  # characters

_STEPS, _RATE, _DECAY = 80, 5.0, 1e-4  # in steps of the rows' integers
_LEAK = 0.1  # of the gradient passes a closed ReLU, which could otherwise never open again
_BLOCK = 1 << 16  # gaps at once
# Log-odds: a wrong answer must end this far on the right side, and a right one may come no nearer to zero than that.
_MARGIN, _KEPT_MARGIN, _INSERT_MARGIN = 2.5, 1.5, 1.0
_INSERT_WEIGHT = 0.3
_CORRECTION, _CONTEXT, _INSERT = range(3)


@dataclass(frozen=True)
class _Line:
    """All examples end to end. The arrays are by character."""

    letters: NDArray[np.uint16]  # with the margins
    signs: NDArray[np.int8]  # of the wanted log-odds after each; 0 if it is unknown, or settled by a rule
    roles: NDArray[np.int64]

    def rows(self, weights: FlatWeights) -> list[Indices]:
        """In blocks that overlap by two: the table rows of each gap, from the one before the text to the one after."""
        features, stop = weights.vocabulary.features(self.letters), MARGIN + len(self.signs)
        return [features.rows(np.arange(at - 1, min(at + _BLOCK, stop) + 1)) for at in range(MARGIN, stop, _BLOCK)]


def updated_weights(
    parent: FlatWeights,
    corrections: Sequence[Correction],
    terms: Sequence[Correction],
    listed: Levels,
    texts: Sequence[Sequence[Sentence]],
    seed: int,
) -> FlatWeights:
    """The parent's weights with the listed words, the terms and the corrections. On `texts` it keeps its answers."""
    parent = with_words(with_letters(parent, "".join(listed)), listed, [])
    model = Segmenter(flat_engine(FlatSpec("segment", ""), parent.to_bytes(), 1))
    corrections, terms = list(map(_learnable, corrections)), list(map(_learnable, terms))
    checked, alone = CheckedCorrections(model, corrections), CheckedCorrections(model, terms)
    flagged = is_kept_whole(parent.vocabulary, [term.sentence.words[0] for term in terms])
    new_terms = [term for index, term in enumerate(terms) if index in alone.wrong or not flagged[index]]
    if not checked.wrong and not new_terms:
        return parent
    examples = examples_for(model, checked, new_terms, texts, CONTEXT, Random(seed))
    examples = replace(examples, inserts=[*examples.inserts, *terms])
    known = with_letters(parent, "".join(word for each in [*corrections, *new_terms] for word in each.sentence.words))
    line = _line_of(examples, known)
    before = np.concatenate([log_odds_of(known, rows) for rows in line.rows(known)])
    pairs = _pairs_to_train(line, examples.phrases, known)
    edited = with_pairs(with_words(known, {}, examples.phrases), pairs)
    return without_idle_pairs(_trained(edited, edited.vocabulary.pair_rows(pairs), line, before), len(known.rows))


def _learnable(correction: Correction) -> Correction:
    """What the text contract forbids would stay wrong, and have every later update train again."""
    forbidden = set(forbidden_places(correction))
    return correction._replace(known=[each and place not in forbidden for place, each in enumerate(correction.known)])


def _line_of(examples: Examples, weights: FlatWeights) -> _Line:
    groups = examples.corrections, examples.context, examples.inserts
    each = [example for group in groups for example in group]
    gaps = find_gaps("".join("".join(example.sentence.words) + " " * REACH for example in each))
    signs = np.array([0 if d is None else 2 * d - 1 for e in each for d in [*e.wanted(), *[None] * REACH]], np.int8)
    sizes = [sum(len(example.known) + REACH for example in group) for group in groups]
    roles = np.repeat([_CORRECTION, _CONTEXT, _INSERT], sizes)
    return _Line(weights.vocabulary.letters(gaps.codes), signs * (gaps.rules == FREE), roles)


def _pairs_to_train(line: _Line, phrases: Sequence[Correction], weights: FlatWeights) -> NDArray[np.uint32]:
    """Those that the network reads at a known gap of a correction, and those inside a phrase."""
    corrected = MARGIN + np.flatnonzero((line.roles == _CORRECTION) & (line.signs != 0))
    around = keys_of(line.letters, 2)[corrected[:, None] + np.arange(-1, 2)]
    letters = weights.vocabulary.letters(find_gaps(" ".join("".join(each.sentence.words) for each in phrases)).codes)
    inside = keys_of(letters, 2)[:-1][(letters[:-1] != 0) & (letters[1:] != 0)]
    return np.setdiff1d(np.append(around, inside), np.uint64(0)).astype(np.uint32)


def _trained(weights: FlatWeights, trained: NDArray[np.int32], line: _Line, before: NDArray[np.float32]) -> FlatWeights:
    """Minimises a hinge loss over the known gaps. Gaps are scored apart, so that sums over the unknown ones."""
    slot_of = np.zeros(len(weights.rows), np.int64)  # 0 for a row that is not trained
    slot_of[trained] = np.arange(1, len(trained) + 1)
    blocks = line.rows(weights)
    rows = np.concatenate([*(block[:-2] for block in blocks), blocks[-1][-2:]])
    slots = slot_of[rows[:, 0]]
    gaps = np.flatnonzero((line.signs != 0) & (slots[:-2] + slots[1:-1] + slots[2:] > 0))
    sums = np.concatenate([weights.rows[part.T].sum(0, np.int16) for part in np.array_split(rows, len(blocks))])
    window, roles, lead = gaps[:, None] + np.arange(3), line.roles[gaps], (line.signs * before)[gaps]
    margins = np.where(roles == _INSERT, _INSERT_MARGIN, np.where(lead > 0, np.minimum(lead, _KEPT_MARGIN), _MARGIN))
    margins = np.where(roles == _CORRECTION, np.maximum(margins, _KEPT_MARGIN / 3), margins)
    fixed, read, signs, wanted = map(torch.from_numpy, (sums[window], slots[window], line.signs[gaps], margins))
    start = torch.from_numpy(np.vstack([np.zeros(WIDTH), weights.rows[trained]])).float()
    is_correction, others = torch.from_numpy(roles == _CORRECTION), np.where(roles == _INSERT, _INSERT_WEIGHT, 1)
    network = _InFloats(weights)

    def shortfall(changes: Tensor, chosen: Tensor) -> Tensor:
        within = (start + changes).clamp(-127, 127) - start
        log_odds = network(fixed[chosen] + torch.nn.functional.embedding(read[chosen], within, padding_idx=0))
        return wanted[chosen] - signs[chosen] * log_odds

    def loss_of(changes: Tensor, weight: float) -> Tensor:
        with torch.no_grad():  # few gaps fall short, and only they need a gradient
            short = torch.cat([part[shortfall(changes, part) > 0] for part in torch.arange(len(gaps)).split(4096)])
        weighed = shortfall(changes, short) * torch.from_numpy(others)[short].masked_fill(is_correction[short], weight)
        return weighed.sum() + _DECAY * changes.square().sum()

    table = weights.rows.copy()
    table[trained] = (start + descend((len(start), WIDTH), loss_of, _STEPS, _RATE))[1:].round().clamp(-127, 127).numpy()
    return replace(weights, rows=table)


class _InFloats:
    """The exported network, from the sums of three neighbouring gaps to the log-odds of the middle one."""

    def __init__(self, weights: FlatWeights) -> None:
        self._hidden, self._bias = torch.tensor(weights.hidden.T).float(), torch.tensor(weights.hidden_bias).float()
        self._output, self._last_bias = (
            torch.tensor(weights.output * weights.scale).float(),
            weights.output_bias * weights.scale,
        )

    def __call__(self, sums: Tensor) -> Tensor:
        halves = sums.flatten(1) / 2 - 0.25  # a shift rounds down
        hidden = _leaking(halves, halves.clamp(0, 127)) @ self._hidden + self._bias
        return _leaking(hidden, hidden.relu()) @ self._output + self._last_bias


def _leaking(given: Tensor, bounded: Tensor) -> Tensor:
    return bounded + _LEAK * (given - given.detach()) if given.requires_grad else bounded
