"""The one training loop."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from transformers.optimization import get_linear_schedule_with_warmup

from judou.errors import JudouError
from judou.training.checkpoints import Checkpoints, TrainState
from judou.training.devices import accelerator_for
from judou.training.processes import from_all, place
from judou.training.settings import Precision, TrainSettings

Batch = TypeVar("Batch")

SECONDS_BETWEEN_CHECKPOINTS = 600
STEPS_BETWEEN_REPORTS = {"cpu": 1, "cuda": 20}  # reading a loss waits until the GPU has caught up


@dataclass(frozen=True)
class TrainContext:
    """What a training gets from the stage that runs it."""

    seed: int
    precision: Precision
    checkpoints: str  # a folder or a URL
    observe: Callable[[int, int, dict[str, float]], None]  # step, steps, metrics


def train(
    model: nn.Module,
    batches: Sequence[Batch],
    loss_of: Callable[[Batch], Tensor],
    dev_score: Callable[[], float],
    settings: TrainSettings,
    context: TrainContext,
    dev_decides: bool,
    may_keep_start: bool = False,
    make_optimizer: Callable[[Any, Any], torch.optim.Optimizer] | None = None,
) -> TrainState:
    """Train the model, one step for each batch, and score dev as often as the settings ask.

    The model is left in eval mode: at its best dev checkpoint if `dev_decides`, and else at the last step. With
    `may_keep_start`, the weights that it starts from compete too. The optimiser is AdamW, unless another is made.
    With several processes, `loss_of` takes its `own_part` of a batch, and `dev_score` must give all the same score.
    """
    accelerator = accelerator_for(context.precision)
    model.to(accelerator.device)
    optimizer = (make_optimizer or _adamw)(model, settings)
    checkpoints = Checkpoints(context.checkpoints, model, optimizer)
    state = checkpoints.resume()
    steps = len(batches)
    if len(set(from_all((state.step, steps)))) > 1:
        raise JudouError("The workers found different checkpoints, as when two runs share a stage. Run it again.")
    scored_steps = {max(1, round(steps * turn / settings.evaluations)) for turn in range(1, settings.evaluations + 1)}

    def evaluate() -> None:
        model.eval()
        with torch.no_grad(), accelerator.autocast():
            score = dev_score()
        context.observe(state.step, steps, {"dev_score": score})
        if score > state.best_score or not dev_decides:
            state.best_step, state.best_score = state.step, score
            checkpoints.save_best(state.step)

    if may_keep_start and state.step == 0:
        evaluate()
    # Counted from 1, so that neither the first step nor the last has a rate of 0.
    warmup_steps = int(steps * settings.warmup)
    schedule = get_linear_schedule_with_warmup(optimizer, warmup_steps + 1, steps + 1, last_epoch=state.step)
    saved, losses, rates = time.monotonic(), list[Tensor](), list[float]()
    loss_at: nn.Module = _StepLoss(model, lambda step: loss_of(batches[step]))
    if place().processes > 1:
        loss_at = accelerator.prepare_model(loss_at)
    _train_mode(model)
    while state.step < steps:
        # So a resumed run has the same dropout, and each process has its own.
        torch.manual_seed((context.seed * 1_000_003 + state.step + place().rank * steps) % 2**32)
        with accelerator.autocast():
            loss = loss_at(state.step)
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(model.parameters(), settings.clip)
        optimizer.step()
        optimizer.zero_grad()
        state.step += 1
        losses.append(loss.detach())
        rates.append(optimizer.param_groups[0]["lr"])
        schedule.step()
        if len(losses) < STEPS_BETWEEN_REPORTS[accelerator.device.type] and state.step not in scored_steps:
            continue
        # Weights are scored or saved only after this, so none that a bad loss has spoilt.
        _report(accelerator.reduce(torch.stack(losses), "mean").tolist(), rates, state.step, steps, context)
        losses, rates = [], []
        if state.step in scored_steps:
            evaluate()
            _train_mode(model)
        is_due = state.step in scored_steps or time.monotonic() > saved + SECONDS_BETWEEN_CHECKPOINTS
        if is_due and state.step < steps:
            checkpoints.save_last(state)
            saved = time.monotonic()
    model.eval()
    checkpoints.finish(state)
    return state


class _StepLoss(nn.Module):
    """DDP shares the gradients only of what passes through its module's `forward`."""

    def __init__(self, model: nn.Module, loss_at: Callable[[int], Tensor]) -> None:
        super().__init__()
        self.model, self._loss_at = model, loss_at

    def forward(self, step: int) -> Tensor:
        return self._loss_at(step)


def _report(losses: list[float], rates: list[float], last_step: int, steps: int, context: TrainContext) -> None:
    for step, (loss, rate) in enumerate(zip(losses, rates, strict=True), last_step - len(losses) + 1):
        if not math.isfinite(loss):
            raise JudouError(f"The loss is {loss} at step {step}. Lower the learning rate.")
        context.observe(step, steps, {"loss": loss, "learning_rate": rate})


def _adamw(model: nn.Module, settings: TrainSettings) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[Any]] = {}
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            rate = settings.learning_rate if name.startswith("encoder.") else settings.head_rate
            groups.setdefault((rate, settings.weight_decay if parameter.ndim > 1 else 0), []).append(parameter)
    rated = [
        {"params": group, "lr": rate, "initial_lr": rate, "weight_decay": decay}
        for (rate, decay), group in groups.items()
    ]
    return torch.optim.AdamW(rated, fused=True)


def _train_mode(module: nn.Module) -> None:
    """Frozen parts run without dropout: it costs time there, and they cannot adapt to it."""
    trains = [parameter.requires_grad for parameter in module.parameters()]
    module.train(any(trains) or not trains)
    if any(trains) and not all(trains):
        for child in module.children():
            _train_mode(child)
