"""Minimum risk training of the segmenter (the segmentation paper's section 3.3)."""

from collections.abc import Sequence
from random import Random

import numpy as np
import torch
from torch import Tensor

from judou.data.sentences import TextSet, can_judge
from judou.models.segmenter.mrt.candidates import TagPath, sample
from judou.models.segmenter.mrt.masks import SpanErrors, risk
from judou.models.segmenter.mrt.spans import ScoredSentence
from judou.models.segmenter.settings import MrtSettings, Risk
from judou.models.segmenter.training import framer
from judou.models.tagger.network import Frame, Tagger
from judou.models.tagger.read_ahead import dev_scorer
from judou.training.batches import batches_by_length, padded, sent
from judou.training.checkpoints import TrainState
from judou.training.loop import TrainContext, train
from judou.training.processes import own_part


def risks_of(paths: Sequence[TagPath], errors: SpanErrors, kind: Risk, random: np.random.Generator) -> list[float]:
    """The risk of each candidate segmentation: the paper's, or as a control, those shuffled or all zero."""
    risks = [0.0 if kind == "none" else risk(path, errors) for path in paths]
    return random.permutation(risks).tolist() if kind == "shuffled" else risks


def regularised_risk(log_p: Tensor, risks: Tensor, alpha: float, lambda_: float) -> Tensor:
    """Eq. 5 for one sentence's distinct candidates: Σ Q·q − λ Σ P^α, where Q ∝ P^α."""
    sharpened = alpha * log_p  # (candidates,)
    return (sharpened.softmax(0) * risks).sum() - lambda_ * sharpened.exp().sum()


def mrt_loss(tagger: Tagger, frames: Sequence[Frame], batch: Sequence[ScoredSentence], settings: MrtSettings) -> Tensor:
    """The loss of one batch: the regularised risk of sampled segmentations, plus the labels' weighted NLL."""
    assert tagger.crf is not None
    _, nll_weight = own_part(batch, lambda sentence: len(sentence.text))
    (frames, risk_weight), (batch, _) = own_part(frames, lambda _: 1), own_part(batch, lambda _: 1)
    emissions, filled = tagger.emissions(frames)  # (sentences, characters, tags)
    spec, random = tagger.spec, np.random.default_rng(torch.initial_seed())
    candidates = []
    for scores, sentence in zip(emissions.detach().cpu().double().numpy(), batch, strict=True):
        lattice = spec.lattice(scores[: len(sentence.text)])
        candidates.append(list(dict.fromkeys(sample(lattice, settings.candidates, random))))
    counts = [len(paths) for paths in candidates]
    tags, mask = padded([path for paths in candidates for path in paths], emissions.device)  # (candidates, characters)
    repeated = emissions.repeat_interleave(sent(torch.tensor(counts), emissions.device), 0, output_size=len(tags))
    log_p = tagger.crf(repeated, tags, mask, reduction="none")  # (candidates,)
    risks = [risks_of(paths, each.errors, settings.risk, random) for paths, each in zip(candidates, batch, strict=True)]
    all_risks = sent(torch.tensor([each for own in risks for each in own], dtype=log_p.dtype), emissions.device)
    losses = [
        regularised_risk(own, own_risks, settings.alpha, settings.lambda_)
        for own, own_risks in zip(log_p.split(counts), all_risks.split(counts), strict=True)
    ]
    labels, _ = padded([sentence.tags for sentence in batch], emissions.device)
    likelihood = tagger.crf(emissions, labels, filled, reduction="token_mean")
    return risk_weight * torch.stack(losses).mean() - nll_weight * settings.nll_weight * likelihood


def finetune(
    tagger: Tagger, scored: list[ScoredSentence], dev: list[TextSet], settings: MrtSettings, context: TrainContext
) -> TrainState:
    """Train the segmenter in place by minimum risk, on the scored sentences."""
    frame, random = framer(tagger), Random(context.seed)
    batches = [
        batch
        for _ in range(settings.epochs)
        for batch in batches_by_length(scored, lambda sentence: len(sentence.text), settings.batch_tokens, random)
    ]

    def loss_of(batch: list[ScoredSentence]) -> Tensor:
        return mrt_loss(tagger, [frame(sentence.text, sentence.criterion) for sentence in batch], batch, settings)

    return train(tagger, batches, loss_of, dev_scorer(tagger, dev), settings, context, can_judge(dev))
