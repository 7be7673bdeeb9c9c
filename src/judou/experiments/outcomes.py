"""What is kept of a finished cell. It outlives the stage cache."""

import json
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from judou import storage
from judou.errors import NewerFormat
from judou.stages.documents import History
from judou.training.sources import split_encoder

OUTCOME_FORMAT = 1


class Outcome(BaseModel):
    format_version: Literal[1] = 1
    scores: dict[str, dict[str, float]]  # by `corpus/split`, or `corpus/split/view`
    counts: dict[str, str]  # of each sentence, for the bootstrap
    digests: dict[str, str]  # of each set's text
    minutes: float  # of all its stages, reused ones too
    encoder: str
    trained_on: str
    predictor_accuracy: float | None

    @classmethod
    def of(cls, history: History) -> "Outcome":
        evaluated = [record for record in history.records if record.stage == "evaluate"][-1]
        tagger = "segmenter" if evaluated.task == "segment" else "punctuator"
        fit = history.of(f"train_{tagger}").settings[tagger]
        sizes = {each["name"]: each["size"] for each in history.of("validate").summary["sets"]}
        train = {name.removesuffix("/train"): size for name, size in sizes.items() if name.endswith("/train")}
        epoch = min(sum(train.values()), fit["budget"] or sum(train.values()))
        frozen = f" ({fit['frozen_layers']} frozen)" if fit["frozen_layers"] else ""
        raw = history.of("adapt").summary.get("characters") if tagger == "segmenter" else None
        adapted = f", then {raw / 1000:.0f}K raw" if raw else ""
        return cls(
            scores={result["name"]: result["scores"] for result in evaluated.summary["results"]},
            counts=evaluated.summary["counts"],
            digests=evaluated.summary["digests"],
            minutes=sum(record.seconds for record in history.records if record.key) / 60,
            encoder=f"{Path(split_encoder(fit['encoder'])[0]).name}: {fit['layers'] or 'all'} layers{frozen}",
            trained_on=f"{' + '.join(train)}: {fit['epochs']} × {epoch / 1000:.0f}K{adapted}",
            predictor_accuracy=history.of("train_predictor").summary["dev_score"] if tagger == "segmenter" else None,
        )

    @classmethod
    def read(cls, path: Path) -> "Outcome | None":
        """None where it is missing or damaged, so that the cell runs again."""
        try:
            stored = json.loads(path.read_bytes())
            if (version := int(stored["format_version"])) <= OUTCOME_FORMAT:
                return cls.model_validate(stored)
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            return None
        raise NewerFormat(f"{path} has format {version}; this judou reads up to {OUTCOME_FORMAT}. Upgrade judou.")

    def write(self, path: Path) -> None:
        storage.write_bytes(str(path), self.model_dump_json().encode())
