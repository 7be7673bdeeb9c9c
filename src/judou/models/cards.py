"""What a model card says of the files that several kinds of bundle have."""

from judou.lineage import FEWEST_SENTENCES

TOKENIZER_NOTE = "`tokenizer.json`: the encoder's own vocabulary, with nothing added."
KNOWN_WORDS_NOTE = (
    "`known_words.npy`: hashes of training words, which can be found by guessing. It has no number and no address, and "
    f"a word of three or more characters only if {FEWEST_SENTENCES} or more sentences have it."
)
PROFILE_NOTE = "`profile.json`: counts and shares from the dev text, by corpus, for `judou drift`. It has no word."
CORRECTIONS_NOTE = (
    "It holds the terms, the corrected words, and runs of up to four characters or syllables of the corrections."
)
SPELLINGS_NOTE = f"`bundle.json`: spellings such as `iPhone`, if {FEWEST_SENTENCES} or more sentences have them."
