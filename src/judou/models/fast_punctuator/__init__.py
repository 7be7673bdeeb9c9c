"""The fast punctuator: a small recurrent network with no pretrained encoder, which looks only a few words ahead."""

from judou.builtin import PUNCTUATOR
from judou.lineage import FEWEST_SENTENCES
from judou.models.base import Card, ModelKind
from judou.models.cards import SPELLINGS_NOTE
from judou.tasks import TASKS

_VOCABULARY_NOTE = (
    f"`tokenizer.json` and `pairs.npy`: the syllables that {FEWEST_SENTENCES} or more sentences have, and the "
    "commonest pairs of them. There is no number and no address among them."
)

FAST_PUNCTUATOR = ModelKind(
    name="punctuator-fast",
    branch="fast_punctuate",
    task=TASKS["punctuate"],
    encoder_block="",
    card=Card("Fast Vietnamese punctuator", (_VOCABULARY_NOTE, SPELLINGS_NOTE)),
    builtin=PUNCTUATOR,
    sample_size=20_000,
)
