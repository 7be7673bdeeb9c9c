"""Where the user's corrections overrule dev, so that the gate leaves those places out."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from judou.evaluation.corrections import disputes_in
from judou.registry.contender import Contender, LeftOut
from judou.tasks.correction import Correction, PhraseFinder

# How many different words one version may newly overrule: so many, or this share of dev's. Without a limit, a batch
# that splits every word would excuse all the harm that it does.
_MOST_WORDS, _MOST_SHARE = 15, 0.01


class Overruled(NamedTuple):
    """The places to leave out, and what the verdict says of them."""

    left_out: LeftOut
    notes: list[str]


def overruled(phrases: Sequence[Correction], champion: Contender) -> Overruled:
    """The places at which dev labels one of these corrected phrases or terms otherwise. The challenger has no say."""
    if not phrases:
        return Overruled({}, [])
    finder, notes = PhraseFinder(phrases), []
    disputes = [(text.name, each) for text in champion.dev for each in disputes_in(text, finder)]
    is_old = [each.is_followed_by(champion.answer(name, each.sentence)) for name, each in disputes]
    new = {each.phrase.sentence.labelled() for (_, each), old in zip(disputes, is_old, strict=True) if not old}
    words = {word for text in champion.dev for sentence in text.sentences for word in sentence.words}
    if len(new) > (most := max(_MOST_WORDS, int(_MOST_SHARE * len(words)))):
        disputes = list(compress(disputes, is_old))
        notes.append(
            f"The new corrections and terms disagree with dev on {len(new):,} different words, such as {min(new)!r}. "
            f"That is over the limit of {most:,}, so dev's labels count there."
        )
    left_out = {text.name: [set[int]() for _ in text.sentences] for text in champion.dev}
    for name, each in disputes:
        left_out[name][each.sentence].update(each.units)
    if disputes:
        notes.append(f"Places at which a correction overrules dev are left out: {len(disputes):,}.")
    return Overruled(left_out, notes)
