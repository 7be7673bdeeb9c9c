"""Teaches an exported tagger corrections.

Its network stays as it is, and scores are trained for the runs of units around the corrected places. So it needs only
the bundle, and text that has none of those runs gets exactly the same answers as before.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from judou.evaluation.corrections import CheckedCorrections
from judou.models.tagger.crf import fixed_crf, partial_nll
from judou.models.tagger.partial_labels import PartialLabels
from judou.models.updating.descent import descend
from judou.models.updating.examples import examples_for
from judou.runtime.ngram_scores import CorrectedNetwork, Keys, NgramScores, run_keys
from judou.runtime.spec import Network, Spec
from judou.runtime.taggers import assemble
from judou.runtime.units import UNIT_READERS
from judou.tasks import task_named
from judou.tasks.correction import Correction
from judou.tasks.sentence import Sentence
from judou.training.batches import batches_by_length

_STEPS, _RATE, _DECAY = 40, 0.6, 0.003
_BATCH = 8000  # units
# Negative log-likelihoods: what a correction and an insert must reach, and how much other text may lose.
_CORRECTED, _INSERTED, _SLACK = 0.1, 0.4, 0.2
_INSERT_WEIGHT = 0.3
_NEGLIGIBLE = 0.05


class _Text(NamedTuple):
    correction: Correction
    keys: Keys  # (units, runs)
    emissions: Tensor  # (units, tags), as the parent decodes them
    limit: float | None  # of its loss; None for about what it has now
    weight: float | None  # None for the corrections'


def updated_scores(
    spec: Spec,
    tokenizer: Tokenizer,
    network: Network,
    corrections: Sequence[Correction],
    texts: Sequence[Sequence[Sentence]],
    budget: int,
    seed: int,
) -> NgramScores | None:
    """The network's table of scores with the corrections learnt, or None if it gets them all right as it is.

    It keeps its other answers on `budget` units of the texts.
    """
    model, random = assemble(spec, tokenizer, network), Random(seed)
    checked = CheckedCorrections(model, corrections)
    if not checked.wrong:
        return None
    examples, unit = (
        examples_for(model, checked, [], texts, budget, random),
        UNIT_READERS[spec.task](tokenizer, spec.unknown_id),
    )

    def keys_of(correction: Correction) -> Keys:
        return run_keys(*spec.frame(list(map(unit, correction.sentence.units())), spec.default_criterion))

    def read(correction: Correction, limit: float | None, weight: float | None) -> _Text:
        emissions = spec.emissions(network, list(map(unit, correction.sentence.units())), spec.default_criterion)
        emissions = emissions[:, : len(spec.start)]  # not the cases
        emissions[:, 0] -= spec.mark_bias
        return _Text(correction, keys_of(correction), torch.from_numpy(emissions).float(), limit, weight)

    trained = np.unique(
        np.concatenate(
            [keys_of(each)[each.known, -1] for each in corrections]
            + [keys_of(each)[_near_mistakes(each, answer)].ravel() for each, answer in checked.pairs]
        )
    )
    every = [read(each, _CORRECTED, None) for each in corrections]
    for group, limit, weight in ((examples.context, None, 1), (examples.inserts, _INSERTED, _INSERT_WEIGHT)):
        every += [read(each, limit, weight) for each in group if np.isin(keys_of(each), trained).any()]
    scores = _trained(spec, trained, batches_by_length(every, lambda text: len(text.keys), _BATCH, random))
    kept = np.abs(scores).max(1) > _NEGLIGIBLE
    table = NgramScores(trained[kept], scores[kept]) if kept.any() else None
    if table and isinstance(network, CorrectedNetwork):
        keys = np.union1d(table.keys, network.table.keys)
        return NgramScores(keys, table.of(keys) + network.table.of(keys))
    return table


def _near_mistakes(correction: Correction, answer: Sentence) -> list[bool]:
    """The known gaps in and beside each stretch that the answer has wrong. Elsewhere only the widest run is trained."""
    near = [False] * len(correction.known)
    for start, stop in correction.applied_to(answer).differences(answer):
        first = max(start - 1, 0) if task_named(answer.task).tags_mark_words else start
        near[first:stop] = correction.known[first:stop]
    return near


def _trained(spec: Spec, trained: Keys, batches: list[list[_Text]]) -> np.ndarray:
    """(keys, tags). A text's loss is the negative log-likelihood of the paths that agree with it, above a limit."""
    crf, decisions = fixed_crf(spec), torch.tensor(task_named(spec.task).tag_decisions)
    prepared = []
    for batch in batches:
        emissions = pad_sequence([text.emissions for text in batch], batch_first=True)
        slots = pad_sequence([torch.from_numpy(_slots(trained, text.keys)) for text in batch], batch_first=True)
        labels = PartialLabels.of([text.correction for text in batch], emissions.device)
        now = partial_nll(crf, emissions, *labels).tolist()
        limits = [nll + _SLACK if text.limit is None else text.limit for text, nll in zip(batch, now, strict=True)]
        prepared.append((batch, emissions, slots, labels, torch.tensor(limits)))

    def loss_of(scores: Tensor, weight: float) -> Tensor:
        loss = _DECAY * scores.square().sum()
        for batch, emissions, slots, labels, limits in prepared:
            added = torch.nn.functional.embedding(slots, scores, padding_idx=0).sum(2)[..., decisions]
            excess = (partial_nll(crf, emissions + added, *labels) - limits).relu()
            loss = loss + excess @ torch.tensor([float(text.weight or weight) for text in batch])
        return loss

    return descend((len(trained) + 1, int(decisions.max()) + 1), loss_of, _STEPS, _RATE)[1:, decisions].numpy()


def _slots(trained: Keys, keys: Keys) -> np.ndarray:
    """Each key's place among the trained ones, from 1, or 0."""
    places = trained.searchsorted(keys).clip(max=len(trained) - 1)
    return (places + 1) * (trained[places] == keys)
