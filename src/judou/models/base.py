"""What each model must say about itself."""

from dataclasses import dataclass
from typing import Literal

from judou.tasks.base import Task

# A branch of the DAG ends in one model. Its name prefixes its stages and metrics, and is its key in gate.floor.
Branch = Literal["segment", "fast", "punctuate", "fast_punctuate"]


@dataclass(frozen=True)
class Card:
    """The parts of a bundle's model card that differ between models."""

    title: str
    holds: tuple[str, ...]  # what its files hold of the training text, beside the weights
    encoder_role: str = "Encoder"


@dataclass(frozen=True)
class ModelKind:
    """One of the models that the pipeline trains. Importing it needs no torch."""

    name: str  # in the registry
    branch: Branch
    task: Task
    encoder_block: str  # the block of settings that names its encoder, or its teacher's; empty if there is none
    card: Card
    learns_from_raw_text: bool = False
    has_word_list: bool = False
    builtin: str | None = None  # what an update starts from where its task has no champion
    sample_size: int = 5000  # characters or syllables that it reads in a few seconds
    mixes_channels: bool = False  # before int8 rounding, which takes time; see `smooth_quant`
