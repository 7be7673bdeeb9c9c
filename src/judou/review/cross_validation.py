"""Predicts every label again, with a logistic regression that has not seen its sentence."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from judou.review.features import Decisions, Hashes, Indices, look_up
from judou.tasks.sentence import Sentence
from judou.text.folding import fold

FOLDS = 5

_MOST_TRAINING = 500_000  # decisions for each fold's model
_BLOCK = 500_000

Probabilities = NDArray[np.float64]


def cross_validated_labels(sentences: Sequence[Sentence], decisions: Decisions) -> tuple[Indices, Probabilities]:
    """The likeliest label of each decision, and the odds of it against the given one, as a probability."""
    # By the text, so that a sentence's copies cannot vouch for it.
    folds = np.array([crc32(fold("".join(sentence.words)).encode()) % FOLDS for sentence in sentences])
    places = decisions.open_places()
    fold_of = folds[decisions.sentence[places]]
    likeliest, belief = decisions.labels.copy(), np.zeros(len(decisions.labels))
    # A slip seldom gives a rare label. Without this weight, the model would object to nearly every colon.
    commonness = (counts := np.bincount(decisions.labels)) / counts.max()
    for held in range(FOLDS):
        others = [other for other in range(FOLDS) if other != held]
        taught = [_spread(places[fold_of == other], _MOST_TRAINING // len(others)) for other in others]
        labels = decisions.labels[np.concatenate(taught)]
        if len(np.unique(labels)) < 2:
            continue
        # A word list never holds the words of the fold that looks into it, or the model would trust it too far.
        lexicons = [decisions.words((folds != held) & (folds != other)) for other in others]
        features = np.concatenate(list(map(decisions.features, taught, lexicons)))
        seen, times = np.unique(features, return_counts=True)
        known = seen[times >= min(2, times.max())]
        model = LogisticRegression(C=0.5, solver="saga", tol=0.01, random_state=0)  # the default is ten times slower
        model.fit(_one_hot(features, known), labels)
        judged, lexicon = places[fold_of == held], decisions.words(folds != held)
        for block in (judged[start : start + _BLOCK] for start in range(0, len(judged), _BLOCK)):
            chances = model.predict_proba(_one_hot(decisions.features(block, lexicon), known))
            is_given = model.classes_ == decisions.labels[block, None]  # (decisions, classes)
            best, given = chances.max(1) * commonness[decisions.labels[block]], (chances * is_given).sum(1)
            likeliest[block] = model.classes_[chances.argmax(1)]
            belief[block] = np.where(is_given.any(1), best / (best + given), 0)  # it cannot judge a mark it never saw
    return likeliest, belief


def _spread(places: Indices, most: int) -> Indices:
    return places if len(places) <= most else places[np.linspace(0, len(places) - 1, most).astype(int)]


def _one_hot(features: Hashes, known: Hashes) -> csr_array:
    columns, present = look_up(features, known)
    starts = np.concatenate([[0], present.sum(1).cumsum()])
    cells = np.ones(starts[-1]), columns[present].astype(np.int32), starts.astype(np.int32)
    return csr_array(cells, shape=(len(features), len(known)))
