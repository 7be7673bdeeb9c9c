"""Loads one version of a model, and tries it before it meets a request."""

from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

from judou.errors import JudouError
from judou.runtime.bundle import load_bundle
from judou.runtime.manifest import MANIFEST, file_digest
from judou.serving.predictors import Dictionaries, Predict, Predictor, predictor_of
from judou.tasks import task_of

_COST_OF_A_THREAD = 50e-6  # seconds, to hand work over and take its result back


@dataclass(frozen=True)
class LoadedVersion:
    """What answers a request. The request holds it to the end, so a swap cannot come between answer and label."""

    name: str  # under which the model is served
    version: str
    predictor: Predictor
    is_instant: bool  # it answers a sentence sooner than a thread could be given the work

    def label(self) -> dict[str, str]:
        """What each reply says of its maker."""
        return {"model_name": self.name, "model_version": self.version}


def load_version(name: str, folder: Path, number: int | None, dictionaries: Dictionaries) -> LoadedVersion:
    """Verify, load and try a bundle. One with no number in the registry is known by its manifest's digest."""
    model = load_bundle(folder, threads=1)  # the cores are shared among requests
    task, plain = task_of(model), predictor_of(model, Dictionaries()).with_options({})
    if fault := task.contract_fault(model, plain):
        raise JudouError(f"The model {name} breaks the text contract: {fault}. Serve another version.")
    version = file_digest(folder / MANIFEST)[:12] if number is None else str(number)
    seconds = min(_seconds_for(plain, task.sample) for _ in range(5))
    return LoadedVersion(name, version, predictor_of(model, dictionaries), seconds < _COST_OF_A_THREAD)


def _seconds_for(predict: Predict, text: str) -> float:
    started = perf_counter()
    predict([text])
    return perf_counter() - started
