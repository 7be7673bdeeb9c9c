"""Every setting, its type and its meaning. The values are in `profiles.yaml`."""

from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from judou.settings.cluster import Cluster
from judou.settings.strict import Strict

Task = Literal["segment", "punctuate"]
TASKS: tuple[Task, ...] = ("segment", "punctuate")
UNITS: dict[Task, str] = {"segment": "characters", "punctuate": "syllables"}
# A branch of the DAG ends in one registered model.
Branch = Literal["segment", "fast", "punctuate"]
TASK_OF: dict[Branch, Task] = {"segment": "segment", "fast": "segment", "punctuate": "punctuate"}
MODEL_NAMES: dict[Branch, str] = {"segment": "segmenter", "fast": "segmenter-fast", "punctuate": "punctuator"}
Head = Literal["linear", "crf", "bilstm", "bilstm-crf"]
Risk = Literal["predictor", "shuffled", "none"]
Precision = Literal["auto", "fp32", "bf16"]


class Fit(Strict):
    epochs: int = Field(ge=1, description="Passes over the training text.")
    learning_rate: float = Field(gt=0, description="AdamW's peak learning rate.")
    batch_tokens: int = Field(ge=1, description="Subwords in a batch, padding included.")
    warmup: float = Field(ge=0, lt=1, description="Share of the steps in which the rate rises; it then falls to 0.")
    weight_decay: float = Field(ge=0, description="AdamW's weight decay, on matrices only.")
    clip: float = Field(gt=0, description="Largest gradient norm.")
    evaluations: int = Field(ge=1, description="How many times dev is scored. The best checkpoint is kept.")


class EncoderFit(Fit):
    encoder: str = Field(min_length=1, description="A Hugging Face name, `name@revision`, or a local folder.")
    pretrained: bool = Field(description="Start from the encoder's weights; false takes only its shape and tokenizer.")
    layers: int | None = Field(ge=1, description="Keep only this many of the lowest layers; null keeps all.")
    frozen_layers: int = Field(ge=0, description="Lowest layers that are not trained. Above 0, nor are the embeddings.")
    window: int = Field(ge=16, description="Subwords that the model reads at once.")
    budget: int | None = Field(ge=1, description="Most characters or syllables in an epoch; null takes all.")
    dev_size: int | None = Field(ge=1, description="Most characters or syllables of each dev set scored in training.")

    @field_validator("frozen_layers")
    @classmethod
    def _are_pretrained(cls, layers: int, others: ValidationInfo) -> int:
        if layers and others.data.get("pretrained") is False:
            raise ValueError("without `pretrained`, frozen layers would stay random; set it to 0")
        return layers


class TaggerFit(EncoderFit):
    head_learning_rate: float = Field(gt=0, description="Peak learning rate of the layers above the encoder.")
    int8_tolerance: float | None = Field(
        ge=0, description="Export int8 unless it loses more dev F1 than this, and not by chance; null for fp32."
    )


class PunctuatorFit(TaggerFit):
    head: Head = Field(description="linear, crf, bilstm or bilstm-crf.")
    mark_biases: list[float] = Field(min_length=1, description="Amounts to take off O's score. Dev picks one.")


class PredictorFit(EncoderFit):
    mask_count: int = Field(ge=1, description="Most characters masked at once.")
    seed: int | None = Field(ge=0, lt=2**31, description="In place of `seed`, here and in span scoring.")


class Noise(Strict):
    rate: float = Field(ge=0, le=1, description="Share of training sentences that get random tags.")
    seed: int | None = Field(ge=0, lt=2**31, description="In place of `seed`, for the noise.")


class Spans(Strict):
    sentences: int | None = Field(ge=1, description="Sentences scored for minimum risk training; null takes all.")
    max_length: int = Field(ge=2, description="Their greatest length in characters. Cost grows with its square.")


class MrtFit(Fit):
    candidates: int = Field(ge=2, description="Segmentations weighed for each sentence.")
    search: Literal["sample"] = Field(description="How the CRF yields them. Only sample; registered recipes name it.")
    risk: Risk = Field(description="The predictor's errors; or, as controls, those shuffled, or none.")
    alpha: float = Field(gt=0, description="α, the sharpness of the candidates' distribution.")
    lambda_: float = Field(alias="lambda", ge=0, description="λ, the weight of the regulariser.")
    nll_weight: float = Field(ge=0, description="The weight of the labels' negative log-likelihood in the loss.")
    keep: Literal["better", "mrt", "nll"] = Field(description="The weights to go on with: dev's better, mrt or nll.")


class Adaptation(Fit):
    method: Literal["none", "self-training", "mrt"] = Field(
        description="How the segmenter learns from raw text: none, self-training, or mrt, by `spans` and `mrt`."
    )
    corpora: list[str] = Field(description="The corpora whose raw text it adapts to; all of them if empty.")
    budget: int | None = Field(ge=1, description="Most characters of that text; null takes all.")
    cohesion: float | None = Field(
        gt=0, le=1, description="Self-training joins neighbours whose Dice coefficient reaches this; null joins none."
    )
    always: bool = Field(description="Keep the adapted weights even where those corpora's dev sets prefer the others.")


class Label(Strict):
    budget: int | None = Field(ge=0, description="Most characters of raw text that the teacher labels; null takes all.")


class StudentFit(Fit):
    order: int = Field(ge=1, le=6, description="Characters in the longest n-gram that has a table row.")
    ngrams: int = Field(ge=0, description="Most rows for each length of n-gram.")
    embedding: int = Field(ge=1, description="Numbers in a row.")
    width: int = Field(ge=1, description="Channels of each convolution.")
    layers: int = Field(ge=1, description="Convolutions, each over three positions.")
    dropout: float = Field(ge=0, lt=1, description="Share of the n-grams that are hidden in training.")
    temperature: float = Field(gt=0, description="Divides the teacher's log-odds, which are too sure.")
    gold_share: float = Field(ge=0, lt=1, description="Gold text is repeated until it is about this share of an epoch.")
    dev_size: int | None = Field(ge=1, description="Most characters of each dev set scored in training.")


class Floors(Strict):
    segment: float = Field(ge=0, le=100, description="Least dev F1 of a champion `segmenter`.")
    fast: float = Field(ge=0, le=100, description="Least dev F1 of a champion `segmenter-fast`.")
    punctuate: float = Field(ge=0, le=100, description="Least dev F1 of a champion `punctuator`.")


class GateRules(Strict):
    automatic: bool = Field(description="Promote a version that passes; false leaves that to `judou models promote`.")
    confidence: float = Field(gt=0.5, lt=1, description="The one-sided level of the paired bootstrap.")
    floor: Floors


class Settings(Strict):
    profile: str = Field(description="quick, cpu or paper: the values of all that is not set.")
    seed: int = Field(ge=0, lt=2**31, description="Seeds the noise, the samples and the training.")
    precision: Precision = Field(description="fp32, bf16, or auto for bf16 where the GPU or CPU has it.")
    default_criterion: str = Field(description="The segmentation criterion that `cut` follows.")
    keep_overlap: bool = Field(description="Keep training text that also stands in a dev or test set.")
    noise: Noise
    segmenter: TaggerFit
    predictor: PredictorFit
    spans: Spans
    mrt: MrtFit
    adaptation: Adaptation
    label: Label
    student: StudentFit
    punctuator: PunctuatorFit
    gate: GateRules
    cluster: Cluster
