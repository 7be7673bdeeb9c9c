"""Puts the blocks of settings together. Each model's folder has its own, and the values are in `profiles.yaml`."""

from pydantic import Field

from judou.models.fast_punctuator.settings import FastPunctuatorSettings
from judou.models.fast_segmenter.settings import LabelSettings, StudentSettings
from judou.models.punctuator.settings import PunctuatorSettings
from judou.models.segmenter.settings import (
    AdaptationSettings,
    MrtSettings,
    NoiseSettings,
    PredictorSettings,
    SpanSettings,
)
from judou.models.tagger.settings import TaggerSettings
from judou.settings.cluster import Cluster
from judou.settings.notify import Notify
from judou.strict import Strict
from judou.training.settings import Precision


class Floors(Strict):
    """The least dev F1 with which each model may become the champion."""

    segment: float = Field(ge=0, le=100, description="Least dev F1 of a champion `segmenter`.")
    fast: float = Field(ge=0, le=100, description="Least dev F1 of a champion `segmenter-fast`.")
    punctuate: float = Field(ge=0, le=100, description="Least dev F1 of a champion `punctuator`.")
    fast_punctuate: float = Field(ge=0, le=100, description="Least dev F1 of a champion `punctuator-fast`.")


class GateSettings(Strict):
    """How the gate decides on a new version."""

    automatic: bool = Field(description="Promote a version that passes; false leaves that to `judou models promote`.")
    confidence: float = Field(gt=0.5, lt=1, description="The one-sided level of the gate's bounds.")
    margin: float = Field(ge=0, le=100, description="Most dev F1 that a version which mends corrections may lose.")
    floor: Floors


class Settings(Strict):
    """All the settings of a run."""

    profile: str = Field(description="quick, cpu or paper: the values of all that is not set.")
    seed: int = Field(ge=0, lt=2**31, description="Seeds the noise, the samples and the training.")
    precision: Precision = Field(description="fp32, bf16, or auto for bf16 where the GPU or CPU has it.")
    default_criterion: str = Field(description="The segmentation criterion that `cut` follows.")
    keep_overlap: bool = Field(description="Keep training text that also stands in a dev or test set.")
    update: bool = Field(description="Teach the champions the corrections, and train nothing anew.")
    noise: NoiseSettings
    segmenter: TaggerSettings
    predictor: PredictorSettings
    spans: SpanSettings
    mrt: MrtSettings
    adaptation: AdaptationSettings
    label: LabelSettings
    student: StudentSettings
    punctuator: PunctuatorSettings
    fast_punctuator: FastPunctuatorSettings
    gate: GateSettings
    notify: Notify
    cluster: Cluster
