"""The settings that every training has, and those of every pretrained encoder."""

from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from judou.strict import Strict

Precision = Literal["auto", "fp32", "bf16"]


class TrainSettings(Strict):
    """The settings of the training loop and its optimiser."""

    epochs: int = Field(ge=1, description="Passes over the training text.")
    learning_rate: float = Field(gt=0, description="AdamW's peak learning rate.")
    batch_tokens: int = Field(ge=1, description="Subwords in a batch, padding included.")
    warmup: float = Field(ge=0, lt=1, description="Share of the steps in which the rate rises; it then falls to 0.")
    weight_decay: float = Field(ge=0, description="AdamW's weight decay, on matrices only.")
    clip: float = Field(gt=0, description="Largest gradient norm.")
    evaluations: int = Field(ge=1, description="How many times dev is scored. The best checkpoint is kept.")

    @property
    def head_rate(self) -> float:
        """The peak learning rate of the layers outside the pretrained encoder."""
        return self.learning_rate


class EncoderSettings(TrainSettings):
    """The settings of a training that starts from a pretrained encoder."""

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
