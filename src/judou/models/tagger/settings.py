"""The settings that both taggers have."""

from typing import Literal

from pydantic import Field

from judou.training.settings import EncoderSettings

Head = Literal["linear", "crf", "bilstm", "bilstm-crf"]


class TaggerSettings(EncoderSettings):
    """An encoder's settings, with those of the head above it and of the int8 export."""

    head_learning_rate: float = Field(gt=0, description="Peak learning rate of the layers above the encoder.")
    int8_tolerance: float | None = Field(
        ge=0, description="Export int8 unless it loses more dev F1 than this, and not by chance; null for fp32."
    )

    @property
    def head_rate(self) -> float:
        return self.head_learning_rate
