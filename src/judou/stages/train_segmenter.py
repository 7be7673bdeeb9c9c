"""Trains the BERT-CRF segmenter by negative log-likelihood."""

from pathlib import Path

from judou.corpus.sentences import load_sets
from judou.settings.schema import TaggerFit
from judou.stages.fitting import harness_of, keep_dev_sample, summarise
from judou.stages.running import Stage, cached_stage
from judou.training import segmenter


@cached_stage
def train_segmenter(stage: Stage, corpus: Path) -> None:
    fit = TaggerFit(**stage.settings["segmenter"])
    dev = keep_dev_sample(stage, corpus, fit.dev_size)
    model, standing = segmenter.train_segmenter(load_sets(corpus, "train"), dev, fit, harness_of(stage))
    model.save(stage.output)
    summarise(stage, standing, "F1")
