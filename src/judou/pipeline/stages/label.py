"""The exported teacher labels raw text for the fast segmenter."""

from functools import partial
from pathlib import Path
from random import Random

from judou.data.sentences import load_sets
from judou.models.fast_segmenter.soft_labels import SoftLabels, teachers_log_odds, texts_to_label
from judou.pipeline.context import StageContext
from judou.pipeline.records import BUNDLE
from judou.pipeline.resuming import resumable_map
from judou.pipeline.summaries import Summary
from judou.runtime.batching import ordered_map, usable_cores
from judou.runtime.segment.crf_decoder import CrfDecoder
from judou.runtime.taggers import tagger_parts

_ENOUGH = 1_000_000  # characters
_MORE_TEXT = (
    "More raw text would bring segmenter-fast nearer to its teacher, by showing it words that the gold text lacks. "
    "Use `judou data add NAME --task segment --raw FILE`, or `judou data fetch ctb6 sxu --as raw`."
)


def label(stage: StageContext, corpus: Path, teacher: Path) -> Summary:
    """Write the teacher's odds of a boundary after each character."""
    decoder = CrfDecoder(*tagger_parts(teacher / BUNDLE, threads=1))
    # Text labelled by another criterion is raw text to this one.
    sets = [
        t for t in load_sets(corpus, "raw", "train") if t.split == "raw" or t.criterion != decoder.default_criterion
    ]
    texts = texts_to_label(sets, stage.settings.label.budget, Random(stage.settings.seed))
    labels = []
    odds_of = partial(teachers_log_odds, decoder)
    results = resumable_map(texts, lambda rest: ordered_map(odds_of, iter(rest), usable_cores()), stage.checkpoints)
    for labelled_text in zip(texts, results, strict=True):
        labels.append(labelled_text)
        stage.observe(len(labels), len(texts), {"sentences": len(labels)})
    SoftLabels.of(labels).save(stage.output)
    labelled, available = sum(map(len, texts)), sum(text.size for text in sets)
    stage.run.log_metrics({"characters": labelled})
    headline = f"the teacher labels {labelled:,} of {available:,} raw characters" if sets else "there is no raw text"
    return Summary(headline=headline, warnings=[_MORE_TEXT] if available < _ENOUGH else [])
