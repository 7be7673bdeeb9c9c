"""Adapts the segmenter to the raw text of another domain, if the settings ask for that."""

import shutil
from pathlib import Path

from judou.corpus.domains import corpora_to_adapt_to
from judou.corpus.sentences import load_sets
from judou.stages.documents import RECORD
from judou.stages.running import Stage, cached_stage


@cached_stage
def adapt(stage: Stage, corpus: Path, noisy: Path, tagger: Path, predictor: Path) -> None:
    shutil.copytree(tagger, stage.output, ignore=shutil.ignore_patterns(RECORD), dirs_exist_ok=True)
    if "adaptation" not in stage.settings:
        stage.summary["headline"] = "adaptation is off"
        return
    from judou.stages.adapting import adapt_tagger  # a run with no adaptation is spared torch's import

    sets = load_sets(corpus, "raw", "dev")
    names = corpora_to_adapt_to([t.corpus for t in sets if t.split == "raw"], stage.settings["adaptation"]["corpora"])
    raw, dev = ([text for text in sets if text.corpus in names and text.split == split] for split in ("raw", "dev"))
    adapt_tagger(stage, raw, load_sets(noisy, "train"), dev, predictor)
