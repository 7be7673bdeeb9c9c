"""The segmenter as a teacher: its odds of a boundary after each character, for many texts at once."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from accelerate import Accelerator
from numpy.typing import NDArray
from tokenizers import Tokenizer

from judou.models.fast_segmenter.soft_labels import CERTAIN
from judou.runtime.batching import ordered_map, usable_cores
from judou.runtime.lattice import Scores
from judou.runtime.manifest import NGRAM_SCORES, read_manifest
from judou.runtime.ngram_scores import NgramScores, run_keys
from judou.runtime.spec import Ids, Spec
from judou.runtime.taggers import tagger_parts
from judou.runtime.units import character_reader
from judou.text.bmes import CLOSING, B, E, M, S
from judou.text.gaps import CUT, JOIN, find_gaps
from judou.text.windows import overlapping_windows

Frames = Sequence[tuple[Ids, Ids]]


@dataclass(frozen=True)
class Teacher:
    """Gives the log-odds that the runtime would give for each text by itself."""

    spec: Spec
    tokenizer: Tokenizer
    read: Callable[[Frames], Iterable[NDArray[np.float32]]]  # each window's scores

    @classmethod
    def exported(cls, bundle: Path) -> "Teacher":
        """For a CPU: the bundle's own weights, which are mostly int8, with one window on each core."""
        spec, tokenizer, network = tagger_parts(bundle, threads=1)
        return cls(spec, tokenizer, lambda frames: ordered_map(lambda f: network(*f), iter(frames), usable_cores()))

    @classmethod
    def in_batches(cls, bundle: Path, trained: Path, accelerator: Accelerator) -> "Teacher":
        """For a GPU: the weights that the bundle was exported from, with what it has learnt from the corrections."""
        from judou.models.tagger.network import Tagger  # a CPU is spared the import of transformers
        from judou.models.tagger.read_ahead import scores_of

        manifest = read_manifest(bundle)
        tagger = Tagger.load(trained).to(accelerator.device)
        table = NgramScores.load(bundle / NGRAM_SCORES) if NGRAM_SCORES in manifest["files"] else None

        def read(frames: Frames) -> Iterable[NDArray[np.float32]]:
            with accelerator.autocast():
                pairs = zip(scores_of(tagger, frames), frames, strict=True)
            return (table.added_to(scores, run_keys(*frame)) if table else scores for scores, frame in pairs)

        return cls(Spec(**manifest["spec"]), tagger.tokenizer, read)

    def log_odds(self, texts: Sequence[str]) -> NDArray[np.float16]:
        """Of a boundary after each character of texts that have no white space, end to end."""
        spec, unit = self.spec, character_reader(self.tokenizer, self.spec.unknown_id)
        frames, kept = [], []
        for text in texts:
            units = list(map(unit, text))
            for start, stop, keep_start, keep_stop in overlapping_windows(map(len, units), spec.window):
                frames.append(spec.frame(units[start:stop], spec.default_criterion))
                kept.append(slice(keep_start - start, keep_stop - start))
        rows = [scores[part] for scores, part in zip(self.read(frames), kept, strict=True)]
        emissions, lengths = np.concatenate(rows, dtype=np.float64), np.array(list(map(len, texts)))
        rules = np.delete(find_gaps(" ".join(texts)).rules, (lengths[:-1] + 1).cumsum() - 1)
        emissions[np.ix_(rules == CUT, (B, M))] = -np.inf
        emissions[np.ix_(rules == JOIN, CLOSING)] = -np.inf
        paths = _path_sums(spec, emissions, lengths)
        log_odds = np.logaddexp(paths[:, E], paths[:, S]) - np.logaddexp(paths[:, B], paths[:, M])
        return log_odds.clip(-CERTAIN, CERTAIN).astype(np.float16)


def _path_sums(spec: Spec, emissions: Scores, lengths: NDArray[np.int64]) -> Scores:
    """(characters, tags): `alpha + beta` of each text's lattice. All texts take each step together."""
    transitions, firsts, lasts = np.array(spec.transitions), lengths.cumsum() - lengths, lengths.cumsum() - 1
    alpha, beta = emissions.copy(), np.empty_like(emissions)
    alpha[firsts] += spec.start
    beta[lasts] = spec.end
    for step in range(1, lengths.max()):
        ahead, back = firsts[lengths > step] + step, lasts[lengths > step] - step + 1
        alpha[ahead] += np.logaddexp.reduce(alpha[ahead - 1, :, None] + transitions, 1)
        beta[back - 1] = np.logaddexp.reduce(transitions + emissions[back, None] + beta[back, None], 2)
    return alpha + beta
