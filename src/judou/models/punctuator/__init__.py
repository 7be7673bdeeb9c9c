"""The punctuator: an encoder that labels each syllable with the mark after it."""

from judou.models.base import Card, ModelKind
from judou.models.cards import SPELLINGS_NOTE, TOKENIZER_NOTE
from judou.tasks import TASKS

PUNCTUATOR = ModelKind(
    name="punctuator",
    branch="punctuate",
    task=TASKS["punctuate"],
    encoder_block="punctuator",
    card=Card("Vietnamese punctuator", (TOKENIZER_NOTE, SPELLINGS_NOTE)),
    mixes_channels=True,
)
