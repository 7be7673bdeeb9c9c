"""Scores every span of the sentences for minimum risk training, once: the predictor is frozen from here on."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from judou.data.sentences import TextSet, load_sets
from judou.models.segmenter.chunks import Chunk
from judou.models.segmenter.mrt.masks import SpanErrors
from judou.models.segmenter.mrt.predictor import Predictor
from judou.models.segmenter.mrt.spans import ScoredSentence, choose_chunks, save_scored
from judou.pipeline.context import StageContext
from judou.pipeline.resuming import resumable_map
from judou.pipeline.summaries import Summary
from judou.training.devices import accelerator_for
from judou.training.processes import place, shared_map

_SHARE = 16  # sentences that each of several processes scores before they exchange the results


def score_spans(stage: StageContext, corpus: Path, predictor: Path) -> Summary:
    """Write the chosen training sentences, or this shard's turns of them, with the predictor's error on each span."""
    scored = scored_sentences(stage, load_sets(corpus, "train"), predictor)
    save_scored(scored, stage.output)
    return Summary(headline=f"all spans of {len(scored):,} sentences")


def scored_sentences(
    stage: StageContext, text: list[TextSet], predictor_folder: Path, window: int | None = None
) -> list[ScoredSentence]:
    """Choose sentences of the text, no longer than `window`, and score their spans. The work can be resumed."""
    spans, accelerator = stage.settings.spans, accelerator_for(stage.settings.precision)
    predictor = Predictor.load(predictor_folder).to(accelerator.device).eval()
    longest = min(spans.max_length, predictor.spec.window, window or spans.max_length)
    (index, count), (rank, processes) = stage.shard, place()
    chunks = choose_chunks(text, spans.sentences, longest, Random(stage.settings.seed))[index::count]
    embeddings, scored = predictor.unit_embeddings(), []

    def errors_in(some: Sequence[Chunk]) -> list[SpanErrors]:
        with accelerator.autocast():
            return [predictor.span_errors(each.text, stage.settings.predictor.mask_count, embeddings) for each in some]

    def work(rest: Sequence[Chunk]) -> Iterator[SpanErrors]:
        size = 1 if processes == 1 else _SHARE * processes
        for first in range(0, len(rest), size):
            yield from shared_map(errors_in, rest[first : first + size])

    for chunk, errors in zip(chunks, resumable_map(chunks, work, stage.checkpoints, saves=not rank), strict=True):
        scored.append(ScoredSentence(chunk.text, chunk.criterion, chunk.tags, errors))
        stage.observe(len(scored), len(chunks), {"sentences": len(scored)})
    return scored
