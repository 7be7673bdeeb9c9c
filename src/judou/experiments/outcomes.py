"""What is kept of a finished cell. It outlives the stage cache."""

import json
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from judou import storage
from judou.errors import NewerFormat
from judou.pipeline.records import StageHistory
from judou.pipeline.summaries import AdaptationSummary, DataSummary, EvaluationSummary, TrainingSummary
from judou.settings.resolving import nested_keys
from judou.training.encoder_sources import split_encoder

OUTCOME_FORMAT = 1


class Outcome(BaseModel):
    """A finished cell's scores, and what it was trained on."""

    format_version: Literal[1] = 1
    scores: dict[str, dict[str, float]]  # by `corpus/split`, or `corpus/split/view`
    counts: dict[str, str]  # of each sentence, for the bootstrap
    digests: dict[str, str]  # of each set's text
    minutes: float  # of all its stages, reused ones too
    encoder: str
    trained_on: str
    predictor_accuracy: float | None

    @classmethod
    def of(cls, history: StageHistory) -> "Outcome":
        """The outcome of a cell's run."""
        evaluated, seen = history.summary(EvaluationSummary), nested_keys(history.dotted_settings)
        predictor = next((record.summary for record in history.records if "predictor.encoder" in record.settings), None)
        tagger, encoder, trained_on = seen.get(history.records[-1].model.encoder_block), "", ""
        if tagger:  # a student of gold alone has no teacher
            encoder, trained_on = _encoder(tagger), _trained_on(history, tagger["epochs"], tagger["budget"])
        return cls(
            scores={result.name: result.scores for result in evaluated.results},
            counts=evaluated.counts,
            digests=evaluated.digests,
            minutes=sum(record.seconds for record in history.records if record.key) / 60,
            encoder=encoder,
            trained_on=trained_on,
            predictor_accuracy=predictor.dev_score if isinstance(predictor, TrainingSummary) else None,
        )

    @classmethod
    def read(cls, path: Path) -> "Outcome | None":
        """Read a stored outcome. It is None where the file is missing or damaged, so that the cell runs again."""
        try:
            stored = json.loads(path.read_bytes())
            if (version := int(stored["format_version"])) <= OUTCOME_FORMAT:
                return cls.model_validate(stored)
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            return None
        raise NewerFormat(f"{path} has format {version}; this judou reads up to {OUTCOME_FORMAT}. Upgrade judou.")

    def write(self, path: Path) -> None:
        """Store the outcome as JSON."""
        storage.write_bytes(str(path), self.model_dump_json().encode())


def _encoder(tagger: dict[str, Any]) -> str:
    frozen = f" ({tagger['frozen_layers']} frozen)" if tagger["frozen_layers"] else ""
    return f"{Path(split_encoder(tagger['encoder'])[0]).name}: {tagger['layers'] or 'all'} layers{frozen}"


def _trained_on(history: StageHistory, epochs: int, budget: int | None) -> str:
    sets = history.summary(DataSummary).sets
    train = {each.name.removesuffix("/train"): each.size for each in sets if each.name.endswith("/train")}
    epoch, adaptation = min(sum(train.values()), budget or sum(train.values())), history.find(AdaptationSummary)
    adapted = f", then {adaptation.characters / 1000:.0f}K raw" if adaptation else ""
    return f"{' + '.join(train)}: {epochs} × {epoch / 1000:.0f}K{adapted}"
