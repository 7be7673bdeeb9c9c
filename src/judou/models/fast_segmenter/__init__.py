"""The fast segmenter: a small student that is distilled from the BERT-CRF segmenter."""

from judou.lineage import FEWEST_SENTENCES
from judou.models.base import Card, ModelKind
from judou.models.cards import KNOWN_WORDS_NOTE
from judou.tasks import TASKS

_NGRAMS_NOTE = (
    "`ngrams.npz`: the characters, and hashes of the pairs, that the text has twice or more. All digits count as one "
    f"character, and so do all Latin letters. A longer n-gram needs {FEWEST_SENTENCES} sentences that have it."
)

FAST_SEGMENTER = ModelKind(
    name="segmenter-fast",
    branch="fast",
    task=TASKS["segment"],
    encoder_block="segmenter",
    card=Card("Fast Chinese word segmenter", (_NGRAMS_NOTE, KNOWN_WORDS_NOTE), "Its teacher's encoder"),
    learns_from_raw_text=True,
    is_default=False,
)
