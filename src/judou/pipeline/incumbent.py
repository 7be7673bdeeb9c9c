"""The model that a run found in use, which the report sets beside the new one."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random

from mlflow.exceptions import MlflowException

from judou.data.passages import passages_of
from judou.data.sentences import TextSet, load_sets
from judou.errors import JudouError
from judou.evaluation.counts import f1_of, sentence_counts
from judou.evaluation.differences import differences_on
from judou.loading import load_model
from judou.pipeline.context import StageContext
from judou.pipeline.summaries import Changes, IncumbentScores
from judou.registry.contender import Contender, name_of
from judou.registry.tracking import metric_name
from judou.registry.versions import Registry, Version
from judou.runtime.bundle import load_bundle
from judou.runtime.taggers import Model

CORPUS_TAG = "corpus_key"  # while it is the same, so are the sets on which the version was scored

_SHOWN_CHANGES = 12


@dataclass(frozen=True)
class Incumbent:
    """The champion, if there is one. An update of a built-in model is set beside that."""

    stage: StageContext
    registry: Registry
    version: Version | None

    def scores(self, sets: list[TextSet], from_gate: Contender | None = None) -> IncumbentScores | None:
        """The champion is scored again only on sets that neither its own run nor the gate has scored."""
        if self.version is None:
            return None
        if self.version.tags.get(CORPUS_TAG) == self.stage.history.of("validate").key:
            metrics = self.registry.metrics(self.version)
            scores = {text.name: metrics.get(metric_name(f"{text.name}/f1")) for text in sets}
        elif model := self._model:
            known = from_gate.counts() if from_gate and from_gate.name == name_of(self.version) else {}
            scores = {t.name: f1_of(known[t.name] if t.name in known else sentence_counts(model, t)) for t in sets}
        else:
            return None
        return IncumbentScores(version=self.version.number, f1=scores)

    def changes(self, bundle: Path, corpus: Path) -> Changes | None:
        """How a new bundle differs from it, on a sample of the raw text, or if there is none of dev and test."""
        if self._origin is None or self._model is None:
            return None
        kind, raw = self.stage.plan.model, load_sets(corpus, "raw")
        sentences = [each for text in raw or load_sets(corpus, "dev", "test") for each in text.sentences]
        Random(0).shuffle(sentences)
        sample = TextSet("", "raw", sentences=sentences).head(kind.sample_size).sentences
        passages = passages_of(kind.task, sample, " " if raw or kind.task.has_spaces else "")
        differences = differences_on(kind.task, self._model, load_bundle(bundle), passages, _SHOWN_CHANGES)
        return Changes(against=name_of(self._origin), differences=differences)

    @property
    def _origin(self) -> Version | str | None:
        parent = self.stage.history.parent
        return self.version or (parent.reference if parent and parent.is_builtin else None)

    @cached_property
    def _model(self) -> Model | None:
        try:
            return load_model(self._origin.uri if isinstance(self._origin, Version) else str(self._origin))
        except (JudouError, MlflowException, OSError):  # the gate's verdict says so
            return None
