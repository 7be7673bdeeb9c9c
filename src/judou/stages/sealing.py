"""Completes a bundle whose weights are written: the known words, the model card and the lineage."""

from importlib.metadata import version
from pathlib import Path

from judou.corpus.sentences import load_sets
from judou.evaluation.known_words import save_known_words
from judou.lineage import public_stage
from judou.runtime.bundle import write_manifest
from judou.runtime.spec import Spec
from judou.runtime.student_cutter import StudentSpec
from judou.stages.documents import BUNDLE, Plan
from judou.stages.model_card import write_model_card
from judou.stages.running import Stage


def seal_bundle(stage: Stage, spec: Spec | StudentSpec, corpus: Path, weights: str) -> None:
    bundle = stage.output / BUNDLE
    if spec.task == "segment":
        save_known_words(load_sets(corpus, "train"), bundle)
    write_model_card(bundle, stage.plan.branch, spec, stage.history, weights)
    write_manifest(bundle, spec, _lineage(stage))


def _lineage(stage: Stage) -> dict[str, object]:
    """No summaries: their warnings quote the corpus, and a bundle may travel where the corpus may not."""
    shown = {*Plan.model_fields, "run_id"}
    stages = [record.model_dump(include=shown) for record in stage.history.records]
    stages.append(stage.plan.model_dump() | {"run_id": stage.run.id})
    return {"judou": version("judou"), "stages": list(map(public_stage, stages))}
