"""Trains the masked language model with word-aware masks."""

from pathlib import Path

from judou.corpus.sentences import load_sets
from judou.settings.schema import PredictorFit
from judou.stages.fitting import harness_of, keep_dev_sample, summarise
from judou.stages.running import Stage, cached_stage
from judou.training import predictor


@cached_stage
def train_predictor(stage: Stage, corpus: Path) -> None:
    fit = PredictorFit(**stage.settings["predictor"])
    dev = keep_dev_sample(stage, corpus, fit.dev_size)
    model, standing = predictor.train_predictor(load_sets(corpus, "train"), dev, fit, harness_of(stage))
    model.save(stage.output)
    summarise(stage, standing, "accuracy")
