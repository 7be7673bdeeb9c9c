"""The one training loop."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from accelerate import Accelerator
from torch import Tensor, nn

from judou.errors import JudouError
from judou.settings.schema import Fit, Precision, TaggerFit
from judou.training.checkpoints import Checkpoints, Standing

Batch = TypeVar("Batch")

SECONDS_BETWEEN_CHECKPOINTS = 600


@dataclass(frozen=True)
class Harness:
    """What a training gets from the stage that runs it."""

    seed: int
    precision: Precision
    checkpoints: str  # a folder or a URL
    observe: Callable[[int, int, dict[str, float]], None]  # step, steps, metrics


def accelerator_for(precision: Precision) -> Accelerator:
    """CUDA where there is one. `auto` takes bf16 only where the hardware has it: emulated, it is slower than fp32."""
    if cuda := torch.cuda.is_available():
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(True, warn_only=True)
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    elif os.environ.get("JUDOU_NEEDS_GPU"):
        raise JudouError(f"This pod holds a GPU, but torch {torch.__version__} finds none. Use the CUDA image.")
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    bf16 = precision == "bf16" or (precision == "auto" and native)
    return Accelerator(cpu=not cuda, mixed_precision="bf16" if bf16 else "no")


def train(
    model: nn.Module,
    batches: Sequence[Batch],
    loss_of: Callable[[Batch], Tensor],
    dev_score: Callable[[], float],
    fit: Fit,
    harness: Harness,
    dev_decides: bool,
    may_keep_start: bool = False,
) -> Standing:
    """Take one step a batch, and leave the model in eval mode, at its best dev checkpoint or else at the last."""
    accelerator = accelerator_for(harness.precision)
    model.to(accelerator.device)
    optimizer = _adamw(model, fit)
    peak_rates = [group["lr"] for group in optimizer.param_groups]
    checkpoints = Checkpoints(harness.checkpoints, model, optimizer)
    standing = checkpoints.resume()
    steps = len(batches)
    scored_steps = {max(1, round(steps * turn / fit.evaluations)) for turn in range(1, fit.evaluations + 1)}

    def evaluate() -> None:
        model.eval()
        with torch.no_grad(), accelerator.autocast():
            score = dev_score()
        harness.observe(standing.step, steps, {"dev_score": score})
        if score > standing.best_score or not dev_decides:
            standing.best_step, standing.best_score = standing.step, score
            checkpoints.save_best(standing.step)

    if may_keep_start and standing.step == 0:
        evaluate()
    saved = time.monotonic()
    while standing.step < steps:
        torch.manual_seed((harness.seed * 1_000_003 + standing.step) % 2**32)  # so a resumed run has the same dropout
        _train_mode(model)
        for group, peak in zip(optimizer.param_groups, peak_rates, strict=True):
            group["lr"] = peak * rate_factor(standing.step, steps, fit.warmup)
        with accelerator.autocast():
            loss = loss_of(batches[standing.step])
        if not loss.isfinite():
            raise JudouError(f"The loss is {loss.item()} at step {standing.step + 1}. Lower the learning rate.")
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(model.parameters(), fit.clip)
        optimizer.step()
        optimizer.zero_grad()
        standing.step += 1
        harness.observe(standing.step, steps, {"loss": loss.item(), "learning_rate": optimizer.param_groups[0]["lr"]})
        if standing.step in scored_steps:
            evaluate()
        is_due = standing.step in scored_steps or time.monotonic() > saved + SECONDS_BETWEEN_CHECKPOINTS
        if is_due and standing.step < steps:
            checkpoints.save_last(standing)
            saved = time.monotonic()
    checkpoints.finish(standing)
    return standing


def rate_factor(step: int, steps: int, warmup: float) -> float:
    rising = int(steps * warmup)
    return (step + 1) / (rising + 1) if step < rising else (steps - step) / (steps - rising)


def _adamw(model: nn.Module, fit: Fit) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[Any]] = {}
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            in_head = not name.startswith("encoder.")
            rate = fit.head_learning_rate if isinstance(fit, TaggerFit) and in_head else fit.learning_rate
            groups.setdefault((rate, fit.weight_decay if parameter.ndim > 1 else 0), []).append(parameter)
    return torch.optim.AdamW(
        [{"params": group, "lr": rate, "weight_decay": decay} for (rate, decay), group in groups.items()], fused=True
    )


def _train_mode(module: nn.Module) -> None:
    """Frozen parts run without dropout: it costs time there, and they cannot adapt to it."""
    trains = [parameter.requires_grad for parameter in module.parameters()]
    module.train(any(trains) or not trains)
    if any(trains) and not all(trains):
        for child in module.children():
            _train_mode(child)
