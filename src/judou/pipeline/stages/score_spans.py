"""Scores every span of the sentences for minimum risk training, once: the predictor is frozen from here on."""

from functools import partial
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


def score_spans(stage: StageContext, corpus: Path, predictor: Path) -> Summary:
    """Write the chosen training sentences with the predictor's error on each span."""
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
    chunks = choose_chunks(text, spans.sentences, longest, Random(stage.settings.seed))
    embeddings, scored = predictor.unit_embeddings(), []

    def errors_in(chunk: Chunk) -> SpanErrors:
        with accelerator.autocast():
            return predictor.span_errors(chunk.text, stage.settings.predictor.mask_count, embeddings)

    for chunk, errors in zip(chunks, resumable_map(chunks, partial(map, errors_in), stage.checkpoints), strict=True):
        scored.append(ScoredSentence(chunk.text, chunk.criterion, chunk.tags, errors))
        stage.observe(len(scored), len(chunks), {"sentences": len(scored)})
    return scored
