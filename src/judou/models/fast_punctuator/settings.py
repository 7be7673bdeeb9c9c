"""The block `fast_punctuator`."""

from collections.abc import Collection

from pydantic import Field

from judou.errors import JudouError
from judou.training.settings import TrainSettings


class FastPunctuatorSettings(TrainSettings):
    syllables: int = Field(ge=1, le=40_000, description="Most syllables that have a table row.")
    pairs: int = Field(ge=0, description="Most pairs of syllables that have a table row.")
    dropout: float = Field(ge=0, lt=1, description="Share of the pairs that are hidden in training.")
    repeats: int = Field(ge=1, description="Most times that a small corpus is read in an epoch, beside a large one.")
    end_on: list[str] = Field(description="Small corpora, most like your text, to read again as the training ends.")
    mark_biases: list[float] = Field(min_length=1, description="Amounts to take off O's score. Dev picks one.")
    dev_size: int | None = Field(ge=1, description="Most syllables of each dev set scored in training.")

    def check_corpora(self, trained_on: Collection[str]) -> None:
        """Refuse an `end_on` that names any other corpus."""
        if unknown := [name for name in self.end_on if name not in trained_on]:
            raise JudouError(
                f"fast_punctuator.end_on names {unknown[0]}, which is not a corpus with training text. "
                f"Choose from: {', '.join(trained_on)}."
            )
