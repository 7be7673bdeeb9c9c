"""Turns the stages' events into lines for a person: what runs, how far it is, and how long is left."""

import time
from collections.abc import Callable
from typing import Any

_START_SECONDS = 15  # of a stage's process, to import its libraries and load its model
_PACE_SECONDS = 20  # of training, before its pace is trusted


class Progress:
    """Listens to a run's events, and tells the user how far it is."""

    def __init__(
        self, say: Callable[[str], None], work: dict[str, float], reusable: set[str], every_seconds: float = 30
    ) -> None:
        self._say, self._work, self._reusable, self._every = say, work, reusable, every_seconds
        self._waiting: set[str] = set()
        self._first: tuple[float, int] | None = None  # the running stage's first report: its time and step
        self._said = 0.0
        self._has_estimated = False

    def __call__(self, event: dict[str, Any]) -> None:
        match event["kind"]:
            case "planned":
                self._waiting = {name for name, key in event["keys"].items() if key not in self._reusable}
                if reused := len(event["keys"]) - len(self._waiting):
                    self._say(f"{reused} of {len(event['keys'])} stages are unchanged, and reused.")
            case "started":
                self._waiting.discard(event["stage"])
                self._first, self._said = None, time.monotonic()
                if event["stage"] in self._work:
                    self._say(f"{event['stage']}: started")
            case "progress":
                self._advance(event["stage"], event["step"], event["steps"], event["metrics"])
            case "failure" if event["damaged"]:
                self._say(f"The cached output {event['damaged'][0]} is damaged, and is made again.")
            case "finished":
                self._say(f"{event['stage']}: done in {duration(event['seconds'])}: {event['headline']}")

    def _advance(self, stage: str, step: int, steps: int, metrics: dict[str, float]) -> None:
        now = time.monotonic()
        since, first_step = self._first = self._first or (now, step)
        line = f"{stage}: {step:,}/{steps:,}"
        if "dev_score" in metrics:
            self._say(f"{line}, dev {metrics['dev_score']:.2f}")
            return
        if step == first_step:
            return
        seconds_in_all = (now - since) / (step - first_step) * steps
        left = seconds_in_all * (1 - step / steps)
        if not self._has_estimated and now - since > _PACE_SECONDS and "loss" in metrics and self._work.get(stage):
            self._has_estimated = True
            later = sum(self._work.get(name, 0) for name in self._waiting) / self._work[stage] * seconds_in_all
            self._say(
                f"At this pace the run ends in about {duration(left + later + _START_SECONDS * len(self._waiting))}."
            )
        if now - self._said > self._every and step < steps:
            self._said = now
            loss = f", loss {metrics['loss']:.3f}" if "loss" in metrics else ""
            self._say(f"{line}{loss}, {duration(left)} left")


def duration(seconds: float) -> str:
    """A length of time as text, in seconds, minutes or hours."""
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"
