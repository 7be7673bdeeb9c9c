"""The work of the stage `adapt`, on the tagger that lies in its output."""

from pathlib import Path
from random import Random

import torch

from judou.corpus.sentences import FEWEST_TO_JUDGE, TextSet, can_judge, load_sets
from judou.evaluation.counts import mean_f1
from judou.runtime.segmenter import Segmenter
from judou.settings.schema import Adaptation, MrtFit
from judou.stages.fitting import harness_of
from judou.stages.running import Stage
from judou.stages.score_spans import scored_sentences
from judou.training.encoders import freeze_lowest
from judou.training.loop import accelerator_for
from judou.training.mrt import finetune
from judou.training.self_training import new_words, self_labelled, self_train, with_joined
from judou.training.tagger import Tagger

_NO_DEV = (
    f"The raw text's corpora have under {FEWEST_TO_JUDGE} dev sentences, so the adapted weights were judged mostly on "
    "the training corpora's dev sets. Add some with `judou data add NAME --task segment --append --dev FILE`."
)


def adapt_tagger(
    stage: Stage, raw: list[TextSet], gold: list[TextSet], own_dev: list[TextSet], predictor: Path
) -> None:
    fit, harness = Adaptation(**stage.settings["adaptation"]), harness_of(stage)
    nll = stage.history.of("train_segmenter").settings["segmenter"]
    accelerator = accelerator_for(harness.precision)
    tagger = Tagger.load(stage.output, stage.settings["criterion"]).to(accelerator.device)
    freeze_lowest(tagger.encoder, nll["frozen_layers"])
    dev = [text.dev_sample(nll["dev_size"]) for text in own_dev]
    if not can_judge(dev):
        dev = list({text.name: text for text in [*load_sets(stage.output, "dev"), *dev]}.values())
    model = tagger.as_model()
    assert isinstance(model, Segmenter)
    with torch.no_grad(), accelerator.autocast():
        before, labelled = mean_f1(model, dev), self_labelled(model, raw, fit.budget, Random(harness.seed))

    if fit.method == "mrt":
        scored = scored_sentences(stage, labelled, predictor, tagger.spec.window)
        standing, work = finetune(tagger, scored, dev, MrtFit(**stage.settings["mrt"]), harness), "MRT"
        stage.summary["characters"] = sum(len(sentence.text) for sentence in scored)
    else:
        found = [set() if fit.cohesion is None else new_words(text, gold, fit.cohesion) for text in labelled]
        standing = self_train(tagger, list(map(with_joined, labelled, found)), gold, dev, fit, harness)
        work = f"self-training with {sum(map(len, found)):,} new words"
        stage.summary["characters"] = sum(text.size for text in labelled)

    if kept := fit.always or (can_judge(dev) and standing.best_score > before):
        tagger.save(stage.output)
    stage.run.log_metrics({"dev_f1_before": before, "dev_f1_after": standing.best_score})
    stage.summary |= {
        "headline": f"F1 on {', '.join(text.name for text in dev)} {before:.2f}, {standing.best_score:.2f} after "
        f"{work}: keeps the {'adapted' if kept else 'earlier'} weights",
        "dev_sets": [text.name for text in own_dev],
        "warnings": [] if can_judge(own_dev) else [_NO_DEV],
    }
