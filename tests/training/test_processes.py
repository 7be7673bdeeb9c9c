"""The processes' parts of a batch add up to it. `pipeline/test_workers.py` starts real processes."""

from random import Random

import numpy as np
import pytest
import torch

import tiny
from judou.models.punctuator import training as punctuator
from judou.models.segmenter.chunks import chunks_of
from judou.models.segmenter.mrt.loss import mrt_loss
from judou.models.segmenter.mrt.spans import ScoredSentence
from judou.models.segmenter.training import framer, new_segmenter, nll_of
from judou.models.tagger.partial_labels import with_corrections
from judou.tasks.correction import Correction
from judou.training import processes

TEXT = tiny.starter("segment", "train")[0].head(100)


def segmenters_loss(settings, _):
    tagger = new_segmenter(settings.segmenter, ["starter"])
    return tagger, lambda: nll_of(tagger)(chunks_of(TEXT, 9)[:5])


def corrections_loss(settings, _):
    tagger = new_segmenter(settings.segmenter, ["starter"])
    corrections = [
        Correction(each, [place < 2 + n for place in range(each.size)]) for n, each in enumerate(TEXT.sentences)
    ]
    (_, batch, *_), loss_of = with_corrections(tagger, [None], None, corrections, 1000, Random(0))
    return tagger, lambda: loss_of(batch)


def minimum_risk(settings, _):
    tagger, random = new_segmenter(settings.segmenter, ["starter"]), np.random.default_rng(0)
    chunks = [chunk for limit in (1, 2, 3) for chunk in chunks_of(TEXT, limit)[:2]]
    batch = [ScoredSentence(c.text, "starter", c.tags, random.random((len(c.text), 2), np.float32)) for c in chunks]
    frames, mrt = [framer(tagger)(each.text, "starter") for each in batch], settings.mrt
    return tagger, lambda: mrt_loss(tagger, frames, batch, mrt.model_copy(update={"candidates": 200}))  # all of them


def punctuators_loss(settings, monkeypatch):
    monkeypatch.setattr(punctuator, "train", lambda _, batches, loss_of, *__: lambda: loss_of(batches[0]))
    text = [tiny.starter("punctuate", "train")[0].head(150)]
    return punctuator.train_punctuator(text, text, settings.punctuator, punctuator.TrainContext(1, "fp32", "", print))


@pytest.mark.parametrize("count", [2, 7])
@pytest.mark.parametrize("make", [segmenters_loss, corrections_loss, minimum_risk, punctuators_loss])
def test_the_mean_of_the_processes_gradients_is_that_of_the_batch(encoders, monkeypatch, make, count):
    model, loss = make(tiny.settings(encoders("bert")), monkeypatch)
    model.eval()

    def gradient(rank, among):
        monkeypatch.setattr(processes, "place", lambda: processes.Place(rank, among))
        found = torch.autograd.grad(loss(), list(model.parameters()), materialize_grads=True)
        return torch.cat([each.flatten() for each in found])

    whole, parts = gradient(0, 1), torch.stack([gradient(rank, count) for rank in range(count)])
    torch.testing.assert_close(parts.mean(0), whole, atol=1e-5, rtol=1e-4)
    assert not parts[0].allclose(whole, atol=1e-3)
