"""Scores every span of the sentences for minimum risk training, once: the predictor is frozen from here on."""

from functools import partial
from pathlib import Path
from random import Random

from judou.corpus.sentences import TextSet, load_sets
from judou.settings.schema import Spans
from judou.stages.resuming import resumed
from judou.stages.running import Stage, cached_stage
from judou.training.loop import accelerator_for
from judou.training.masks import SpanErrors
from judou.training.pieces import Piece
from judou.training.predictor import Predictor
from judou.training.spans import Scored, choose_pieces, save_scored


@cached_stage
def score_spans(stage: Stage, corpus: Path, predictor_folder: Path) -> None:
    if "spans" not in stage.settings:
        stage.summary["headline"] = "none, since mrt.keep is nll"
        return
    scored = scored_sentences(stage, load_sets(corpus, "train"), predictor_folder)
    save_scored(scored, stage.output)
    stage.summary["headline"] = f"all spans of {len(scored):,} sentences"


def scored_sentences(
    stage: Stage, text: list[TextSet], predictor_folder: Path, window: int | None = None
) -> list[Scored]:
    spans = Spans(**stage.settings["spans"])
    mask_count = stage.history.of("train_predictor").settings["predictor"]["mask_count"]
    accelerator = accelerator_for(stage.settings["precision"])
    predictor = Predictor.load(predictor_folder).to(accelerator.device).eval()
    longest = min(spans.max_length, predictor.spec.window, window or spans.max_length)
    pieces = choose_pieces(text, spans.sentences, longest, Random(stage.settings["seed"]))
    embeddings, scored = predictor.unit_embeddings(), []

    def errors_in(piece: Piece) -> SpanErrors:
        with accelerator.autocast():
            return predictor.span_errors(piece.text, mask_count, embeddings)

    for piece, errors in zip(pieces, resumed(pieces, partial(map, errors_in), stage.checkpoints), strict=True):
        scored.append(Scored(piece.text, piece.criterion, piece.tags, errors))
        stage.observe(len(scored), len(pieces), {"sentences": len(scored)})
    return scored
