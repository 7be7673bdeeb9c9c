"""The blocks `predictor`, `noise`, `spans`, `mrt` and `adaptation`. The block `segmenter` is a tagger's."""

from typing import Literal

from pydantic import Field

from judou.strict import Strict
from judou.training.settings import EncoderSettings, TrainSettings

Risk = Literal["predictor", "shuffled", "none"]


class PredictorSettings(EncoderSettings):
    """The masked language model whose errors are the risks of minimum risk training."""

    mask_count: int = Field(ge=1, description="Most characters masked at once.")
    seed: int | None = Field(ge=0, lt=2**31, description="In place of `seed`, here and in span scoring.")


class NoiseSettings(Strict):
    """The random tags that the segmentation paper puts into the training text."""

    rate: float = Field(ge=0, le=1, description="Share of training sentences that get random tags.")
    seed: int | None = Field(ge=0, lt=2**31, description="In place of `seed`, for the noise.")


class SpanSettings(Strict):
    """Which sentences the predictor scores for minimum risk training."""

    sentences: int | None = Field(ge=1, description="Sentences scored for minimum risk training; null takes all.")
    max_length: int = Field(ge=2, description="Their greatest length in characters. Cost grows with its square.")


class MrtSettings(TrainSettings):
    """Minimum risk training of the segmenter."""

    candidates: int = Field(ge=2, description="Segmentations weighed for each sentence.")
    risk: Risk = Field(description="The predictor's errors; or, as controls, those shuffled, or none.")
    alpha: float = Field(gt=0, description="α, the sharpness of the candidates' distribution.")
    lambda_: float = Field(alias="lambda", ge=0, description="λ, the weight of the regulariser.")
    nll_weight: float = Field(ge=0, description="The weight of the labels' negative log-likelihood in the loss.")
    keep: Literal["better", "mrt", "nll"] = Field(description="The weights to go on with: dev's better, mrt or nll.")


class AdaptationSettings(TrainSettings):
    """How the segmenter adapts to the raw text of another domain."""

    method: Literal["none", "self-training", "mrt"] = Field(
        description="How the segmenter learns from raw text: none, self-training, or mrt, by `spans` and `mrt`."
    )
    corpora: list[str] = Field(description="The corpora whose raw text it adapts to; all of them if empty.")
    budget: int | None = Field(ge=1, description="Most characters of that text; null takes all.")
    cohesion: float | None = Field(
        gt=0, le=1, description="Self-training joins neighbours whose Dice coefficient reaches this; null joins none."
    )
    always: bool = Field(description="Keep the adapted weights even where those corpora's dev sets prefer the others.")
