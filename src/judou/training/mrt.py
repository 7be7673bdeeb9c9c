"""Minimum risk training of the segmenter (the segmentation paper's section 3.3)."""

from collections.abc import Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor

from judou.corpus.sentences import TextSet, can_judge
from judou.evaluation.counts import mean_f1
from judou.settings.schema import MrtFit, Risk
from judou.training.batches import batches_by_length, padded
from judou.training.candidates import TagPath, sample
from judou.training.checkpoints import Standing
from judou.training.loop import Harness, train
from judou.training.masks import SpanErrors, risk
from judou.training.segmenter import framer
from judou.training.spans import Scored
from judou.training.tagger import Frame, Tagger


def risks_of(paths: Sequence[TagPath], errors: SpanErrors, kind: Risk, random: np.random.Generator) -> list[float]:
    """The paper's risks, or one of their controls."""
    risks = [0.0 if kind == "none" else risk(path, errors) for path in paths]
    return random.permutation(risks).tolist() if kind == "shuffled" else risks


def regularised_risk(log_p: Tensor, risks: Tensor, alpha: float, lambda_: float) -> Tensor:
    """Eq. 5 for one sentence's distinct candidates: Σ Q·q − λ Σ P^α, where Q ∝ P^α."""
    sharpened = alpha * log_p  # (candidates,)
    return (sharpened.softmax(0) * risks).sum() - lambda_ * sharpened.exp().sum()


def mrt_loss(tagger: Tagger, frames: Sequence[Frame], batch: Sequence[Scored], fit: MrtFit) -> Tensor:
    assert tagger.crf is not None
    emissions, filled = tagger.emissions(frames)  # (sentences, characters, tags)
    spec, random = tagger.spec, np.random.default_rng(torch.initial_seed())
    candidates = []
    for scores, sentence in zip(emissions.detach().cpu().double().numpy(), batch, strict=True):
        lattice = spec.lattice(scores[: len(sentence.text)])
        candidates.append(list(dict.fromkeys(sample(lattice, fit.candidates, random))))
    counts = [len(paths) for paths in candidates]
    tags, mask = padded([path for paths in candidates for path in paths], emissions.device)  # (candidates, characters)
    repeated = emissions.repeat_interleave(torch.tensor(counts, device=emissions.device), dim=0)
    log_p = tagger.crf(repeated, tags, mask, reduction="none")  # (candidates,)
    risks = [risks_of(paths, each.errors, fit.risk, random) for paths, each in zip(candidates, batch, strict=True)]
    losses = [
        regularised_risk(own, own.new_tensor(own_risks), fit.alpha, fit.lambda_)
        for own, own_risks in zip(log_p.split(counts), risks, strict=True)
    ]
    labels, _ = padded([sentence.tags for sentence in batch], emissions.device)
    return torch.stack(losses).mean() - fit.nll_weight * tagger.crf(emissions, labels, filled, reduction="token_mean")


def finetune(tagger: Tagger, scored: list[Scored], dev: list[TextSet], fit: MrtFit, harness: Harness) -> Standing:
    frame, random = framer(tagger), Random(harness.seed)
    batches = [
        batch
        for _ in range(fit.epochs)
        for batch in batches_by_length(scored, lambda sentence: len(sentence.text), fit.batch_tokens, random)
    ]

    def loss_of(batch: list[Scored]) -> Tensor:
        return mrt_loss(tagger, [frame(sentence.text, sentence.criterion) for sentence in batch], batch, fit)

    return train(tagger, batches, loss_of, lambda: mean_f1(tagger.as_model(), dev), fit, harness, can_judge(dev))
