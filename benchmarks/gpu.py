"""Checks a GPU: its driver, its attention, and that each stage which uses it repeats its result in fp32 and in bf16.

It runs the real stages on the starter data, with a random encoder of BERT's size, and gives their speed. It downloads
nothing, and ends with status 1 if a check fails.
"""

import os
import subprocess
import sys
import time
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest.mock import patch

from synthetic import BASE, TINY, in_new_process, planned, random_lines, run, save_encoder

from judou.errors import JudouError
from judou.markdown import markdown_table

BLOCKS = ("segmenter", "predictor", "mrt", "adaptation", "student", "punctuator", "fast_punctuator")
SHARED = [*(f"{block}.evaluations=1" for block in BLOCKS), "segmenter.int8_tolerance=null"]
SHARED += ["mrt.keep=mrt", "adaptation.always=true", "student.open_words=false"]  # so that outputs hold new weights
FULL = ["profile=paper", "spans.sentences=600", "spans.max_length=64", "mrt.epochs=10", "student.epochs=2"]
SMALL = [
    *(f"{block}.epochs=1" for block in BLOCKS),
    *(
        f"{block}.{each}"
        for block in ("segmenter", "predictor", "punctuator")
        for each in ("budget=2000", "dev_size=1")
    ),
    *("adaptation.budget=1000", "label.budget=null", "student.batch_tokens=8000", "punctuator.frozen_layers=0"),
    *("predictor.frozen_layers=0", "fast_punctuator.batch_tokens=4000", "fast_punctuator.dev_size=1"),
]


class Outcome(NamedTuple):
    """What one run of one stage gave."""

    files: dict[str, str]  # the digest of each, but for those that name the run
    pace: str
    gigabytes: float  # of the GPU's memory, in this process


def driver_line() -> str:
    """The CUDA image needs a recent driver and GPU. `has_gpu` raises the error that a pod would give."""
    import torch

    from judou.training.devices import has_gpu

    if not has_gpu():
        return f"driver and GPU: not checked, since torch {torch.__version__} runs on the CPU"
    query = ["nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"]
    driver, (major, minor) = subprocess.check_output(query, text=True).split()[0], torch.cuda.get_device_capability()
    found = f"{torch.cuda.device_count()} × {torch.cuda.get_device_name()} of compute capability {major}.{minor}"
    return f"driver and GPU: driver {driver} and {found} suit torch {torch.__version__}, CUDA {torch.version.cuda}"


def attention_repeats() -> bool:
    """One long row is where CUDA splits the keys among blocks, which add their gradients in any order."""
    import torch

    from judou.training.devices import accelerator_for

    device, differing = accelerator_for("fp32").device, 0
    length = 2048 if device.type == "cuda" else 128
    for kind in (torch.float32, torch.bfloat16):
        for mask in (None, torch.arange(length, device=device).expand(1, 1, length, -1) < length - 8):
            inputs = torch.randn(3, 1, 2, length, 64, device=device, dtype=kind, requires_grad=True)
            outputs = (torch.nn.functional.scaled_dot_product_attention(*inputs, mask) for _ in range(10))
            first, *others = (torch.autograd.grad(each.square().sum(), inputs)[0] for each in outputs)
            differing += sum(not first.equal(other) for other in others)
    return not differing and not torch.is_deterministic_algorithms_warn_only_enabled()


def prepare(folder: Path, tiny: bool) -> None:
    from judou.workspace.adding import Addition, add_corpus
    from judou.workspace.setting_up import init_workspace

    save_encoder(folder / "encoder", TINY if tiny else BASE)
    (folder / "raw.txt").write_text("\n".join(random_lines(80_000 if tiny else 1_000_000)), "utf-8")
    add_corpus(init_workspace(folder / "workspace"), Addition("random", "segment", {"raw": folder / "raw.txt"}))


def run_all(folder: Path, assignments: list[str], gpus: int) -> dict[str, Outcome]:
    """Run each stage that gets a GPU, and those that it needs."""
    import torch

    from judou.pipeline.context import StageContext
    from judou.pipeline.graph import STAGES
    from judou.pipeline.workers import GPUS_VARIABLE

    os.environ[GPUS_VARIABLE] = str(gpus)
    plans, outcomes, workspace = {}, {}, folder / "workspace"
    for method in ("mrt", "self-training"):  # a run has only one of them
        plans |= planned(workspace, folder / "encoder", [*assignments, f"adaptation.method={method}"])
    needed = {stage.name for stage in STAGES if stage.heavy and stage.name in plans}
    for stage in reversed(STAGES):
        needed.update(plans[stage.name][1].values() if stage.name in needed else ())
    reports: list[tuple[float, int, str]] = []

    def observe(_: Any, step: int, steps: int, metrics: dict[str, float]) -> None:
        reports.extend((time.perf_counter(), step, name) for name in metrics.keys() & {"loss", "sentences"})

    with TemporaryDirectory(dir=folder) as outputs, patch.object(StageContext, "observe", observe):
        for stage in (stage for stage in STAGES if stage.name in needed):
            reports.clear()
            if cuda := torch.cuda.is_available():
                torch.cuda.empty_cache()
                torch.cuda.reset_peak_memory_stats()
            files = run(workspace, Path(outputs), stage.name, *plans[stage.name])["files"]
            files.pop("bundle/bundle.json", None)
            if stage.heavy:
                outcomes[stage.name] = Outcome(files, _pace(reports), cuda and torch.cuda.max_memory_allocated() / 1e9)
    return outcomes


def _pace(reports: list[tuple[float, int, str]]) -> str:
    """From the end of the first burst of reports, and so without loading, warming up and scoring dev."""
    start, first, _ = next(each for each in reversed(reports) if each[0] < reports[0][0] + 0.001)
    end, last, name = reports[-1]
    return f"{(last - first) / (end - start):,.1f} {'steps' if name == 'loss' else name}/s" if last > first else "-"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda", help="cpu only tries this script")
    parser.add_argument("--gpus", type=int, default=1, help="as cluster.gpus")
    parser.add_argument("--tiny", action="store_true", help="a tiny encoder, and little text")
    parser.add_argument("--precision", nargs="+", choices=["fp32", "bf16"], default=["fp32", "bf16"])
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="as punctuator.head=bilstm-crf")
    arguments, rows = parser.parse_args(), []
    os.environ.update({"JUDOU_NEEDS_GPU": "1"} if arguments.device == "cuda" else {"CUDA_VISIBLE_DEVICES": ""})
    print(in_new_process(driver_line), flush=True)
    repeats = in_new_process(attention_repeats)
    print(f"attention: its gradients {'are the same' if repeats else 'DIFFER'} in ten backward passes", flush=True)
    with TemporaryDirectory() as scratch:
        in_new_process(prepare, Path(scratch), arguments.tiny)
        for precision in arguments.precision:
            settings = [*SHARED, *(SMALL if arguments.tiny else FULL), f"precision={precision}", *arguments.set]
            first, second = (in_new_process(run_all, Path(scratch), settings, arguments.gpus) for _ in range(2))
            for name, (files, pace, gigabytes) in second.items():
                repeats &= (same := files == first[name].files)
                rows.append([name, precision, "yes" if same else "NO", pace, f"{gigabytes:.1f}" if gigabytes else "-"])
    print(markdown_table(["stage", "precision", "same output twice", "speed", "GPU GB"], rows, text_columns=3))
    sys.exit(not repeats)


if __name__ == "__main__":
    try:
        main()
    except JudouError as error:
        sys.exit(str(error))
