"""The syllables and the pairs that the fast punctuator has rows for."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import regex
from numpy.typing import NDArray
from tokenizers import Regex, Tokenizer, models, normalizers

from judou.lineage import FEWEST_SENTENCES
from judou.models.punctuation.prose import Prose
from judou.runtime.punctuate.recurrent import pair_keys
from judou.runtime.spec import Ids
from judou.text.addresses import address_spans
from judou.text.marks import NUMBER, model_view

UNKNOWN_ID, START_ID, END_ID = range(3)

_CODE = "0a"  # stands for `5g`, `12h30` and the like
_FIRST = ("<unknown>", "<start>", "<end>", NUMBER, _CODE)
_LISTABLE = regex.compile(r"[\p{L}\p{M}]++(?:[-&/'][\p{L}\p{M}]++)*+|(?:\p{L}{1,3}\.)++\p{L}{1,3}")
# Both places of the tone mark are in use.
_TONES = dict(
    zip(
        ["oà", "oá", "oả", "oã", "oạ", "oè", "oé", "oẻ", "oẽ", "oẹ", "uỳ", "uý", "uỷ", "uỹ", "uỵ"],
        ["òa", "óa", "ỏa", "õa", "ọa", "òe", "óe", "ỏe", "õe", "ọe", "ùy", "úy", "ủy", "ũy", "ụy"],
        strict=True,
    )
)
_FEWEST_FOR_A_PAIR = 3


def choose_syllables(corpora: Sequence[Prose], most: int) -> tuple[Tokenizer, list[Ids]]:
    """A tokenizer that gives each syllable one id, and each corpus as those ids."""
    tones = (normalizers.Replace(Regex(f"(?<!q){old}$"), new) for old, new in _TONES.items())
    codes = normalizers.Replace(Regex(rf"^(?!{NUMBER}$).*\d.*$"), _CODE)
    eth = normalizers.Replace("ð", "đ")  # its capital looks like Đ, and older texts have it in that place
    normalizer = normalizers.Sequence([codes, eth, *tones])
    forms = [[normalizer.normalize_str(model_view(core)) for core in prose.cores] for prose in corpora]
    counts = sum((prose.sentence_counts(own) for prose, own in zip(corpora, forms, strict=True)), Counter[str]())
    common = [form for form, count in counts.most_common() if count >= FEWEST_SENTENCES and _is_listable(form)]
    ids = {form: index for index, form in enumerate([*_FIRST, *common[:most]])}
    tokenizer = Tokenizer(models.WordLevel(ids, _FIRST[UNKNOWN_ID]))
    tokenizer.normalizer = normalizer
    tables = (np.array([ids.get(form, UNKNOWN_ID) for form in own], np.int64) for own in forms)
    return tokenizer, [table[prose.words] for table, prose in zip(tables, corpora, strict=True)]


def _is_listable(form: str) -> bool:
    return bool(_LISTABLE.fullmatch(form)) and not any(address_spans(form))


def choose_pairs(texts: Sequence[Ids], most: int) -> NDArray[np.uint32]:
    """The sorted keys of the commonest pairs."""
    keys, counts = np.unique(np.concatenate([pair_keys(ids) for ids in texts]), return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:most]
    return np.sort(keys[commonest[counts[commonest] >= _FEWEST_FOR_A_PAIR]])
