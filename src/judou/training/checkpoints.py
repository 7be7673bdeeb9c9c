"""The state of an unfinished training, kept where a retry of the same stage finds it."""

import io
from dataclasses import asdict, dataclass
from typing import Any

import torch
from torch import Tensor, nn

from judou import storage
from judou.errors import JudouError
from judou.training.processes import place

_LAST = "last.pt"


@dataclass
class TrainState:
    """How far a training is, and its best dev score so far."""

    step: int = 0
    best_step: int = 0
    best_score: float = float("-inf")


class Checkpoints:
    """Saves and restores a training's latest state and its best weights. Only the first process writes."""

    def __init__(self, folder: str, model: nn.Module, optimizer: torch.optim.Optimizer) -> None:
        self._folder, self._model, self._optimizer = folder, model, optimizer
        self._best: dict[str, Tensor] = {}  # in memory too: another run of the same stage may clear the folder

    def resume(self) -> TrainState:
        """Restore the last checkpoint, and return its state. If it is missing or damaged, training starts anew."""
        try:
            saved = self._read(_LAST)
            state = TrainState(**saved["state"])
            if state.best_score > float("-inf"):
                self._best = self._read(f"best-{state.best_step}.pt")
        except JudouError:  # the store cannot be reached, which says nothing of the checkpoint
            raise
        except Exception:  # torch fails in many ways on a damaged file
            return TrainState()
        self._model.load_state_dict(saved["weights"], strict=False)
        if "optimizer" in saved:
            self._optimizer.load_state_dict(saved["optimizer"])
        return state

    def save_last(self, state: TrainState) -> None:
        """Save all that is needed to go on from this step."""
        saved = {"weights": self._weights(), "optimizer": self._optimizer.state_dict(), "state": asdict(state)}
        self._write(_LAST, saved)

    def save_best(self, step: int) -> None:
        """Save the current weights as the best so far."""
        self._best = {name: value.to("cpu", copy=True) for name, value in self._weights().items()}
        self._write(f"best-{step}.pt", self._best)

    def finish(self, state: TrainState) -> None:
        """Load the best weights. The stage clears the folder, once its output is written."""
        self._model.load_state_dict(self._best, strict=False)
        self._write(_LAST, {"weights": {}, "state": asdict(state)})

    def _weights(self) -> dict[str, Tensor]:
        frozen = {name for name, p in self._model.named_parameters(remove_duplicate=False) if not p.requires_grad}
        return {name: value for name, value in self._model.state_dict().items() if name not in frozen}

    def _write(self, name: str, content: Any) -> None:
        if place().rank:
            return
        torch.save(content, buffer := io.BytesIO())
        storage.write_bytes(f"{self._folder}/{name}", buffer.getbuffer())

    def _read(self, name: str) -> Any:
        content = storage.read_bytes(f"{self._folder}/{name}") or b""
        return torch.load(io.BytesIO(content), map_location="cpu", weights_only=True)
