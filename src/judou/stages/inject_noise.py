"""Gives a share of the training sentences random tags. Dev is handed on untouched."""

from pathlib import Path

from judou.corpus.noise import with_noise
from judou.corpus.sentences import load_sets, save_sets
from judou.stages.running import Stage, cached_stage


@cached_stage
def inject_noise(stage: Stage, corpus: Path) -> None:
    noisy = [with_noise(text, stage.settings["rate"], stage.settings["seed"]) for text in load_sets(corpus, "train")]
    save_sets([*(text for text, _ in noisy), *load_sets(corpus, "dev")], stage.output)
    changed, total = sum(count for _, count in noisy), sum(len(text.sentences) for text, _ in noisy)
    stage.run.log_metrics({"noisy_sentences": changed})
    stage.summary["headline"] = f"{changed:,} of {total:,} sentences get random tags"
