"""What both ways of adapting the segmenter to raw text share."""

import shutil
from pathlib import Path
from random import Random

import torch

from judou.data.sentences import FEWEST_TO_JUDGE, TextSet, can_judge, load_sets
from judou.models.segmenter.domains import corpora_to_adapt_to
from judou.models.segmenter.self_training import self_labelled
from judou.models.tagger.network import Tagger
from judou.models.tagger.read_ahead import dev_scorer, frames_read, model_for
from judou.pipeline.context import StageContext
from judou.pipeline.records import RECORD
from judou.pipeline.summaries import AdaptationSummary
from judou.runtime.segment.segmenter import Segmenter
from judou.runtime.taggers import Model
from judou.training.checkpoints import TrainState
from judou.training.devices import accelerator_for
from judou.training.encoders import freeze_lowest

_NO_DEV = (
    f"The raw text's corpora have under {FEWEST_TO_JUDGE} dev sentences, so the adapted weights were judged mostly on "
    "the training corpora's dev sets. Add some with `judou data add NAME --task segment --append --dev FILE`."
)


class Adaptation:
    """Loads the segmenter, has it label the raw text, and in the end lets dev choose the weights."""

    def __init__(self, stage: StageContext, corpus: Path, segmenter: Path) -> None:
        self._stage, self._segmenter, settings = stage, segmenter, stage.settings
        sets = load_sets(corpus, "raw", "dev")
        names = corpora_to_adapt_to([text.corpus for text in sets if text.split == "raw"], settings.adaptation.corpora)
        raw, self._own_dev = ([t for t in sets if t.corpus in names and t.split == split] for split in ("raw", "dev"))
        self.dev = [text.dev_sample(settings.segmenter.dev_size) for text in self._own_dev]
        if not can_judge(self.dev):
            self.dev = list({text.name: text for text in [*load_sets(segmenter, "dev"), *self.dev]}.values())

        accelerator = accelerator_for(settings.precision)
        self.tagger = Tagger.load(segmenter, settings.default_criterion).to(accelerator.device)
        freeze_lowest(self.tagger.encoder, settings.segmenter.frozen_layers)

        def labelled_by(model: Model) -> list[TextSet]:
            assert isinstance(model, Segmenter)
            return self_labelled(model, raw, settings.adaptation.budget, Random(settings.seed))

        with torch.no_grad(), accelerator.autocast():
            self._before = dev_scorer(self.tagger, self.dev)()
            self.labelled = labelled_by(model_for(self.tagger, frames_read(self.tagger, labelled_by)))

    def finish(self, state: TrainState, method: str, characters: int) -> AdaptationSummary:
        """Write the adapted weights if dev prefers them or `adaptation.always` asks, and else the earlier ones."""
        stage, before, after = self._stage, self._before, state.best_score
        shutil.copytree(self._segmenter, stage.output, ignore=shutil.ignore_patterns(RECORD), dirs_exist_ok=True)
        if kept := stage.settings.adaptation.always or (can_judge(self.dev) and after > before):
            self.tagger.save(stage.output)
        stage.run.log_metrics({"dev_f1_before": before, "dev_f1_after": after})
        scores = f"F1 on {', '.join(text.name for text in self.dev)} {before:.2f}, {after:.2f} after {method}"
        return AdaptationSummary(
            headline=f"{scores}: keeps the {'adapted' if kept else 'earlier'} weights",
            warnings=[] if can_judge(self._own_dev) else [_NO_DEV],
            characters=characters,
            dev_sets=[text.name for text in self._own_dev],
        )
