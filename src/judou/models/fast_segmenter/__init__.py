"""The fast segmenter: a small student that is distilled from the BERT-CRF segmenter."""

from judou.builtin import SEGMENTER
from judou.lineage import FEWEST_SENTENCES
from judou.models.base import Card, ModelKind
from judou.models.cards import KNOWN_WORDS_NOTE
from judou.tasks import TASKS

_VOCABULARY_NOTE = (
    "`model.bin`: the characters and the pairs that the text has twice or more, and the Chinese words of up to four "
    "characters of the word lists. All digits count as one character, and so do all Latin letters. A word of three or "
    f"four characters is taken from the text only if {FEWEST_SENTENCES} or more sentences have it, and it is no number."
)

FAST_SEGMENTER = ModelKind(
    name="segmenter-fast",
    branch="fast",
    task=TASKS["segment"],
    encoder_block="segmenter",
    card=Card("Fast Chinese word segmenter", (_VOCABULARY_NOTE, KNOWN_WORDS_NOTE), "Its teacher's encoder"),
    learns_from_raw_text=True,
    has_word_list=True,
    builtin=SEGMENTER,
    sample_size=200_000,
)
