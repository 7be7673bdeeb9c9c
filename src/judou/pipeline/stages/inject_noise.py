"""The segmentation paper's noisy labels."""

from pathlib import Path

from judou.data.corrections import load_corrections, save_corrections
from judou.data.noise import with_noise
from judou.data.sentences import load_sets, save_sets
from judou.pipeline.context import StageContext
from judou.pipeline.summaries import Summary


def inject_noise(stage: StageContext, corpus: Path) -> Summary:
    """Give a share of the training sentences random tags. Dev and the corrections are handed on untouched."""
    noisy = [with_noise(text, stage.settings.noise.rate, stage.settings.seed) for text in load_sets(corpus, "train")]
    save_sets([*(text for text, _ in noisy), *load_sets(corpus, "dev")], stage.output)
    save_corrections(load_corrections(corpus), stage.output)
    changed, total = sum(count for _, count in noisy), sum(len(text.sentences) for text, _ in noisy)
    stage.run.log_metrics({"noisy_sentences": changed})
    return Summary(headline=f"{changed:,} of {total:,} sentences get random tags")
