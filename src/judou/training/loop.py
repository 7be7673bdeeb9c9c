"""The one training loop."""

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
from judou.training.settings import Precision, TrainSettings

Batch = TypeVar("Batch")

SECONDS_BETWEEN_CHECKPOINTS = 600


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
    """
    accelerator = accelerator_for(context.precision)
    model.to(accelerator.device)
    optimizer = (make_optimizer or _adamw)(model, settings)
    checkpoints = Checkpoints(context.checkpoints, model, optimizer)
    state = checkpoints.resume()
    steps = len(batches)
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
    saved = time.monotonic()
    while state.step < steps:
        torch.manual_seed((context.seed * 1_000_003 + state.step) % 2**32)  # so a resumed run has the same dropout
        _train_mode(model)
        with accelerator.autocast():
            loss = loss_of(batches[state.step])
        if not loss.isfinite():
            raise JudouError(f"The loss is {loss.item()} at step {state.step + 1}. Lower the learning rate.")
        accelerator.backward(loss)
        accelerator.clip_grad_norm_(model.parameters(), settings.clip)
        optimizer.step()
        optimizer.zero_grad()
        state.step += 1
        context.observe(state.step, steps, {"loss": loss.item(), "learning_rate": optimizer.param_groups[0]["lr"]})
        schedule.step()
        if state.step in scored_steps:
            evaluate()
        is_due = state.step in scored_steps or time.monotonic() > saved + SECONDS_BETWEEN_CHECKPOINTS
        if is_due and state.step < steps:
            checkpoints.save_last(state)
            saved = time.monotonic()
    checkpoints.finish(state)
    return state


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
