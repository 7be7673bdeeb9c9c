"""The BERT-CRF segmenter: trained by negative log-likelihood, then by minimum risk, and perhaps adapted."""

from judou.models.base import Card, ModelKind
from judou.models.cards import KNOWN_WORDS_NOTE, TOKENIZER_NOTE
from judou.tasks import TASKS

SEGMENTER = ModelKind(
    name="segmenter",
    branch="segment",
    task=TASKS["segment"],
    encoder_block="segmenter",
    card=Card("Chinese word segmenter", (TOKENIZER_NOTE, KNOWN_WORDS_NOTE)),
)
