"""Writes the bundle: ONNX weights checked against torch, in int8 where dev allows."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from judou.corpus.sentences import TextSet, load_sets
from judou.errors import JudouError
from judou.evaluation.scoring import mean_f1
from judou.runtime.bundle import TOKENIZER, WEIGHTS, assemble, onnx_network
from judou.runtime.spec import Spec
from judou.stages.documents import BUNDLE
from judou.stages.running import Stage, cached_stage
from judou.stages.sealing import seal_bundle
from judou.training.export import check_against_torch, export_int8, export_onnx, probe_frames
from judou.training.tagger import Tagger


@cached_stage
def export(stage: Stage, corpus: Path, tagger_folder: Path) -> None:
    tagger = Tagger.load(tagger_folder)
    spec = replace(tagger.spec, default_criterion=stage.settings["criterion"])
    if spec.criteria and spec.default_criterion not in spec.criteria:
        learnt = ", ".join(spec.criteria)
        raise JudouError(f"No corpus teaches the default_criterion {spec.default_criterion!r}. Set it to: {learnt}.")
    bundle = stage.output / BUNDLE
    bundle.mkdir()
    with TemporaryDirectory(dir=stage.output) as scratch:
        fp32 = Path(scratch, "fp32.onnx")
        export_onnx(tagger, fp32)
        metrics = {"difference_from_torch": check_against_torch(tagger, fp32, probe_frames(tagger))}
        chosen = fp32
        if (tolerance := stage.settings["int8_tolerance"]) is not None:
            int8, dev = fp32.with_stem("int8"), load_sets(tagger_folder, "dev")
            export_int8(tagger, dev, int8)
            metrics |= {f"{path.stem}_dev_f1": _dev_f1(spec, tagger, path, dev) for path in (fp32, int8)}
            chosen = int8 if metrics["int8_dev_f1"] >= metrics["fp32_dev_f1"] - tolerance else fp32
        chosen.rename(bundle / WEIGHTS)
    tagger.tokenizer.save(str(bundle / TOKENIZER), pretty=False)
    seal_bundle(stage, spec, corpus, chosen.stem)

    stage.run.log_metrics(metrics)
    scores = "".join(f"; dev F1 {f1:.2f} in {name[:4]}" for name, f1 in metrics.items() if name.endswith("_f1"))
    size = (bundle / WEIGHTS).stat().st_size / 1e6
    stage.summary |= metrics | {"headline": f"{chosen.stem}, {size:.0f} MB{scores}"}


def _dev_f1(spec: Spec, tagger: Tagger, weights: Path, dev: list[TextSet]) -> float:
    return mean_f1(assemble(spec, tagger.tokenizer, onnx_network(weights)), dev)
