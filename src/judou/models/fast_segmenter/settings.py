"""The blocks `label` and `student`."""

from pydantic import Field

from judou.strict import Strict
from judou.training.settings import TrainSettings


class LabelSettings(Strict):
    budget: int | None = Field(ge=0, description="Most characters of raw text that the teacher labels; null takes all.")


class StudentSettings(TrainSettings):
    open_words: bool = Field(description="Start the word list from the open lists that judou carries.")
    ngrams: int = Field(ge=0, le=900_000, description="Most pairs of characters that have a table row.")
    dropout: float = Field(ge=0, lt=1, description="Share of the text's pairs and words that are hidden in training.")
    temperature: float = Field(gt=0, description="Divides the teacher's log-odds, which are too sure.")
    gold_share: float = Field(ge=0, lt=1, description="Gold text is repeated until it is about this share of an epoch.")
    dev_size: int | None = Field(ge=1, description="Most characters of each dev set scored in training.")
