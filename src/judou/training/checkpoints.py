"""The state of an unfinished training, kept where a retry of the same stage finds it."""

import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn


@dataclass
class Standing:
    step: int = 0
    best_step: int = 0
    best_score: float = float("-inf")


class Checkpoints:
    def __init__(self, folder: Path, model: nn.Module, optimizer: torch.optim.Optimizer) -> None:
        self._folder, self._model, self._optimizer = folder, model, optimizer
        folder.mkdir(parents=True, exist_ok=True)

    def resume(self) -> Standing:
        if not (self._folder / "last.pt").exists():
            return Standing()
        state = self._read("last.pt")
        self._model.load_state_dict(state["weights"], strict=False)
        self._optimizer.load_state_dict(state["optimizer"])
        return Standing(**state["standing"])

    def save_last(self, standing: Standing) -> None:
        state = {"weights": self._weights(), "optimizer": self._optimizer.state_dict(), "standing": asdict(standing)}
        self._write("last.pt", state)

    def save_best(self, step: int) -> None:
        self._write(f"best-{step}.pt", self._weights())

    def finish(self, standing: Standing) -> None:
        """Load the best weights, and free the disk."""
        self._model.load_state_dict(self._read(f"best-{standing.best_step}.pt"), strict=False)
        shutil.rmtree(self._folder)

    def _weights(self) -> dict[str, Tensor]:
        frozen = {name for name, p in self._model.named_parameters(remove_duplicate=False) if not p.requires_grad}
        return {name: value for name, value in self._model.state_dict().items() if name not in frozen}

    def _write(self, name: str, content: Any) -> None:
        torch.save(content, self._folder / "draft")
        (self._folder / "draft").replace(self._folder / name)

    def _read(self, name: str) -> Any:
        return torch.load(self._folder / name, map_location="cpu", weights_only=True)
