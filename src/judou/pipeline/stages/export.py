"""Writes the bundle: ONNX weights checked against torch, in int8 where dev allows."""

from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from judou.data.corrections import context_of, load_corrections
from judou.data.sentences import TextSet, can_judge, load_sets
from judou.evaluation.bootstrap import paired_gains
from judou.evaluation.counts import Counts, counts_by_set, f1_of, pooled
from judou.models.tagger.export import check_against_torch, export_int8, export_onnx, probe_frames
from judou.models.tagger.network import Tagger
from judou.models.tagger.updating import updated_scores
from judou.pipeline.bundling import complete_bundle
from judou.pipeline.context import StageContext
from judou.pipeline.records import BUNDLE
from judou.pipeline.summaries import Summary
from judou.runtime.manifest import NGRAM_SCORES, TOKENIZER, WEIGHTS
from judou.runtime.spec import Spec
from judou.runtime.taggers import assemble, onnx_network

_CONFIDENCE = 0.99


def export(stage: StageContext, corpus: Path, trained: Path) -> Summary:
    """Write a tagger's bundle."""
    model = stage.plan.model
    tagger = Tagger.load(trained, stage.settings.default_criterion if model.task.has_criteria else None)
    spec, bundle = tagger.spec, stage.output / BUNDLE
    bundle.mkdir()
    with TemporaryDirectory(dir=stage.output) as scratch:
        fp32 = Path(scratch, "fp32.onnx")
        export_onnx(tagger, fp32)
        metrics = {"difference_from_torch": check_against_torch(tagger, fp32, probe_frames(tagger))}
        chosen = fp32
        if (tolerance := getattr(stage.settings, model.encoder_block).int8_tolerance) is not None:
            int8, dev = fp32.with_stem("int8"), load_sets(trained, "dev")
            export_int8(tagger, dev, int8, model.mixes_channels)
            counts = {path.stem: _dev_counts(spec, tagger, path, dev) for path in (fp32, int8)}
            metrics |= {f"{name}_dev_f1": fmean(map(f1_of, each)) for name, each in counts.items()}
            chosen = fp32 if can_judge(dev) and loses_too_much(counts["int8"], counts["fp32"], tolerance) else int8
        chosen.rename(bundle / WEIGHTS)
    tagger.tokenizer.save(str(bundle / TOKENIZER), pretty=False)
    if corrections := load_corrections(corpus):  # training may have left some wrong, and rounding may undo others
        parts = spec, tagger.tokenizer, onnx_network(bundle / WEIGHTS)
        if table := updated_scores(*parts, corrections, context_of(corpus), model.sample_size, stage.settings.seed):
            table.save(bundle / NGRAM_SCORES)
    complete_bundle(stage, "tagger", spec, corpus, f"ONNX, {chosen.stem}")

    stage.run.log_metrics(metrics)
    scores = "".join(f"; dev F1 {f1:.2f} in {name[:4]}" for name, f1 in metrics.items() if name.endswith("_f1"))
    size = (bundle / WEIGHTS).stat().st_size / 1e6
    return Summary(headline=f"{chosen.stem}, {size:.0f} MB{scores}")


def loses_too_much(rounded: list[Counts], exact: list[Counts], tolerance: float) -> bool:
    """Whether int8 loses more than the tolerance, and not by chance: rounding flips a few near ties either way."""
    gain, _ = paired_gains(rounded, exact, _CONFIDENCE)
    return gain.value < -tolerance and gain.high < 0


def _dev_counts(spec: Spec, tagger: Tagger, weights: Path, dev: list[TextSet]) -> list[Counts]:
    model = assemble(spec, tagger.tokenizer, onnx_network(weights))
    return list(pooled(counts_by_set(model, dev)).values())
