"""How often the fast punctuator reads each corpus, and in which order."""

from collections.abc import Mapping

import numpy as np

from judou.models.fast_punctuator.settings import FastPunctuatorSettings
from judou.runtime.spec import Ids

LENGTH = 96  # words of an example, which starts where a sentence does

_BALANCE = 0.4  # a corpus is repeated by this power of how much smaller it is than the largest
_LAST_READINGS = 8  # of each corpus to end on
_MIXED_SHARE = 0.2  # those readings are mixed into this last share of the other examples


def batches_of(
    corpora: Mapping[str, range], edges: Ids, settings: FastPunctuatorSettings, random: np.random.Generator
) -> list[Ids]:
    """Where each step's examples start. The corpora are stretches of one text, whose sentences start at `edges`."""
    settings.check_corpora(corpora)

    def readings(counts: Mapping[str, int]) -> Ids:
        """Each reading of a corpus cuts it elsewhere."""
        wanted = [
            np.arange(words.start - random.integers(LENGTH), words.stop, LENGTH).clip(words.start)
            for name, words in corpora.items()
            for _ in range(counts.get(name, 0))
        ]
        return edges[edges.searchsorted(np.concatenate(wanted), "right") - 1]

    largest = max(map(len, corpora.values()))
    repeats = {name: min(round((largest / len(own)) ** _BALANCE), settings.repeats) for name, own in corpora.items()}
    repeats |= dict.fromkeys(settings.end_on, 1)  # text that is known by heart would teach nothing at the end
    starts = np.concatenate([random.permutation(readings(repeats)) for _ in range(settings.epochs)])
    if settings.end_on:
        before, ending = np.split(starts, [round(len(starts) * (1 - _MIXED_SHARE))])
        last = readings(dict.fromkeys(settings.end_on, _LAST_READINGS))
        starts = np.append(before, random.permutation(np.append(ending, last)))
    return np.array_split(starts, min(len(starts), -(-len(starts) * LENGTH // settings.batch_tokens)))
