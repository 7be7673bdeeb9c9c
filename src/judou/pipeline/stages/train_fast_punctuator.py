"""Trains the fast punctuator on all the prose, and writes its bundle."""

from pathlib import Path

import numpy as np

from judou.data.corrections import context_of, load_corrections
from judou.data.sentences import load_sets
from judou.models.fast_punctuator import training
from judou.models.punctuation.prose import Prose
from judou.models.tagger.updating import updated_scores
from judou.pipeline.bundling import complete_bundle
from judou.pipeline.context import StageContext
from judou.pipeline.records import BUNDLE
from judou.pipeline.summaries import TrainingSummary
from judou.pipeline.training import summarise, train_context
from judou.runtime.manifest import NGRAM_SCORES, PAIRS, TOKENIZER, WEIGHTS
from judou.runtime.punctuate.recurrent import RecurrentNetwork


def train_fast_punctuator(stage: StageContext, corpus: Path) -> TrainingSummary:
    """Write the fast punctuator's bundle."""
    settings, bundle = stage.settings.fast_punctuator, stage.output / BUNDLE
    dev = [text.dev_sample(settings.dev_size) for text in load_sets(corpus, "dev") if text.decides]
    corpora = list(map(Prose.of, load_sets(corpus, "train")))
    trained = training.train_fast_punctuator(corpora, dev, settings, train_context(stage))
    bundle.mkdir()
    (bundle / WEIGHTS).write_bytes(trained.graph)
    np.save(bundle / PAIRS, trained.pairs)
    trained.tokenizer.save(str(bundle / TOKENIZER), pretty=False)
    if corrections := load_corrections(corpus):
        parts = trained.spec, trained.tokenizer, RecurrentNetwork(trained.spec, trained.graph, trained.pairs)
        budget = stage.plan.model.sample_size
        if table := updated_scores(*parts, corrections, context_of(corpus), budget, stage.settings.seed):
            table.save(bundle / NGRAM_SCORES)
    complete_bundle(stage, "recurrent", trained.spec, corpus, "ONNX, rounded to eight bits")
    return summarise(trained.state, "F1")
