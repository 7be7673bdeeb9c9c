"""Parses and validates a task's corpora, and hands on their splits."""

from pathlib import Path

from judou.corpus import validation
from judou.corpus.corpora import find_corpora
from judou.corpus.sentences import save_sets
from judou.stages.running import Stage, cached_stage


@cached_stage
def validate(stage: Stage, data: Path) -> None:
    corpora = find_corpora(data, stage.plan.task)
    valid = validation.validate(corpora, stage.settings["keep_overlap"])
    save_sets(valid.sets, stage.output)
    fate = "kept, as keep_overlap asks" if stage.settings["keep_overlap"] else "dropped"
    warnings = [finding.message for finding in valid.warnings] + [
        f"{name}: {count:,} sentences also stand in a dev or test set, and were {fate}."
        for name, count in valid.overlapping.items()
        if count
    ]
    stage.run.log_metrics({f"{text.name}/size": text.size for text in valid.sets})
    stage.summary |= {
        "headline": f"{len(valid.sets)} sets; warnings: {len(warnings)}",
        "warnings": warnings,
        "corpora": [
            {"name": corpus.name, "trains": corpus.manifest.trains}
            | corpus.manifest.model_dump(include={"source", "terms", "starter"})
            for corpus in corpora
            if any(file.split in ("train", "raw") for file in corpus.manifest.files)
        ],
    }
