"""Trains the punctuator."""

from pathlib import Path

from judou.corpus.sentences import load_sets
from judou.settings.schema import PunctuatorFit
from judou.stages.fitting import harness_of, keep_dev_sample, summarise
from judou.stages.running import Stage, cached_stage
from judou.training import punctuator


@cached_stage
def train_punctuator(stage: Stage, corpus: Path) -> None:
    fit = PunctuatorFit(**stage.settings["punctuator"])
    dev = keep_dev_sample(stage, corpus, fit.dev_size)
    model, standing = punctuator.train_punctuator(load_sets(corpus, "train"), dev, fit, harness_of(stage))
    model.save(stage.output)
    summarise(stage, standing, "F1")
