"""The blocks `label` and `student`."""

from pydantic import Field

from judou.strict import Strict
from judou.training.settings import TrainSettings


class LabelSettings(Strict):
    budget: int | None = Field(ge=0, description="Most characters of raw text that the teacher labels; null takes all.")


class StudentSettings(TrainSettings):
    order: int = Field(ge=1, le=6, description="Characters in the longest n-gram that has a table row.")
    ngrams: int = Field(ge=0, description="Most rows for each length of n-gram.")
    embedding: int = Field(ge=1, description="Numbers in a row.")
    width: int = Field(ge=1, description="Channels of each convolution.")
    layers: int = Field(ge=1, description="Convolutions, each over three positions.")
    dropout: float = Field(ge=0, lt=1, description="Share of the n-grams that are hidden in training.")
    temperature: float = Field(gt=0, description="Divides the teacher's log-odds, which are too sure.")
    gold_share: float = Field(ge=0, lt=1, description="Gold text is repeated until it is about this share of an epoch.")
    dev_size: int | None = Field(ge=1, description="Most characters of each dev set scored in training.")
