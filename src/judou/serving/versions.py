"""Loads one version of a model, and tries it before it meets a request."""

from dataclasses import dataclass
from time import perf_counter

from judou.errors import JudouError
from judou.evaluation.profiles import load_profile
from judou.evaluation.surveys import Surveyor
from judou.runtime.bundle import load_bundle
from judou.serving.predictors import Dictionaries, Predict, Predictor, predictor_of
from judou.serving.sources import Source
from judou.serving.watching import Watch
from judou.tasks import task_of

_COST_OF_A_THREAD = 50e-6  # seconds, to hand work over and take its result back


@dataclass(frozen=True)
class LoadedVersion:
    """What answers a request. The request holds it to the end, so a swap cannot come between answer and label."""

    name: str  # under which the model is served
    version: str
    predictor: Predictor
    is_instant: bool  # it answers a sentence sooner than a thread could be given the work
    watch: Watch

    def label(self) -> dict[str, str]:
        """What each reply says of its maker."""
        return {"model_name": self.name, "model_version": self.version}


def load_version(name: str, dictionaries: Dictionaries, source: Source) -> LoadedVersion:
    """Verify, load and try a bundle."""
    with source.folder() as folder:
        model = load_bundle(folder, threads=1)  # the cores are shared among requests
        watch = Watch(Surveyor(model, folder), load_profile(folder))
    task, plain = task_of(model), predictor_of(model, Dictionaries()).with_options({})
    if fault := task.contract_fault(model, plain):
        raise JudouError(f"The model {name} breaks the text contract: {fault}. Serve another version.")
    seconds = min(_seconds_for(plain, task.sample) for _ in range(5))
    return LoadedVersion(name, source.version, predictor_of(model, dictionaries), seconds < _COST_OF_A_THREAD, watch)


def _seconds_for(predict: Predict, text: str) -> float:
    started = perf_counter()
    predict([text])
    return perf_counter() - started
